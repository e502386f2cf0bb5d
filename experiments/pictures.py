"""Rebuild the README's GIF and the picture on each game's page, from games that players play.

python -m experiments.pictures
"""

from pathlib import Path

from PIL import Image

from ot_agents.play.opening import Wishes, new_session
from ot_agents.records.gif import write_gif
from ot_agents.records.replay import record_of
from ot_envs.engine.config import configure

DOCS = Path(__file__).parents[1] / "docs"

# For each page: the game, its seed and options, the seat, and what its text shows at the moment.
PAGES = {
    "hvt": ("hvt-duel", 3, {"difficulty": "easy"}, "hvt", ["Wounded", "heal or deploy"]),
    "operators": (
        "operators",
        1,
        {"mission": "capture_the_point", "team_size": 5, "mode": "elite"},
        "red",
        [": out", "earlier", "press on"],
    ),
    "phobos": ("phobos", 5, {}, "team", ["Nexus in", "Card:", "OPFOR:", "crashed"]),
    "tactics": (
        "tactics",
        4,
        {"scenario": "recovery"},
        "squad",
        ["round 3", ": movement"],
    ),
}
DEMO_SEED = 20  # a close win, with wounds, a medic and a loss


def positions(name, seed, options, player):
    session = new_session(configure(name, options), Wishes("all", seed=seed))
    while not session.is_over:
        yield session.game
        session.play(session.game.ask(player))
    yield session.game


def main():
    for page, (name, seed, options, seat, signs) in PAGES.items():
        played = positions(name, seed, options, "scripted")
        game = next(g for g in played if all(sign in g.describe(seat) for sign in signs))
        Image.fromarray(game.picture(seat)).save(DOCS / "games" / f"{page}.png", optimize=True)
    *_, game = positions("hvt", DEMO_SEED, {}, "optimal")
    record = record_of(game)
    write_gif(record, range(len(record.moves) + 1), None, DOCS / "demo.gif", force=True)


if __name__ == "__main__":
    main()
