"""A vector env under random play, beside release 0.1.0, whose observations were narrower."""

from typing import Any

from ot_envs.engine.config import configure
from ot_envs.registry import RELEASED_WIDTHS, find_game

from ...pages import markdown
from ..ours import OPTIONS
from ..release import both
from ..timing import pin, ratio

ROUNDS, STEPS = 9, {"hvt": 600, "operators": 200, "phobos": 200, "tactics": 60}


def measure(brief: bool) -> dict[str, Any]:
    pin(1)
    result = {}
    with both(brief) as workers:
        for name, steps in ({"hvt": 1} if brief else STEPS).items():
            game = find_game(name)
            options = OPTIONS.get(name, {}) | ({} if game.solo else {"seat": "all"})
            job = {"env_id": game.id, "options": options, "steps": steps}
            # The first two compile, and spread the games over their stages.
            rounds = [
                [round(run("batch", **job)) for run in workers.values()] for _ in range(2 + ROUNDS)
            ]
            result[name] = dict(zip(workers, zip(*rounds[2:], strict=True), strict=True))
            result[name]["features"] = len(configure(name).features)
    return result


def table(result: dict[str, Any]) -> str:
    rows = (
        [
            f"`{name}`",
            f"{game['features']:,}",
            str(RELEASED_WIDTHS[name][0]),
            f"{ratio(game['now'], game['release']):.2f}",
        ]
        for name, game in result.items()
    )
    return markdown(["game", "features", "0.1.0's features", "times 0.1.0's speed"], rows)
