"""Random games of Operators across the option grid, with every position checked.

    python -m experiments.operators_random [--games 100000]

Fails if a token is lost, a track leaves 0 to 10, an action is never legal, or 0.1% reach a cap.
"""

import argparse
from dataclasses import dataclass
from typing import Any

import numpy as np

from ot_agents.rollouts.episodes import CHUNK, episode_batch
from ot_envs.core.spec import NONE
from ot_envs.engine.config import configure
from ot_envs.engine.kernels import Records
from ot_envs.engine.players import Lineup
from ot_envs.games.operators.data.options import BLUE, MAX_TEAM, RED
from ot_envs.games.operators.data.tokens import FIRST_GEAR, TOKENS
from ot_envs.games.operators.rules.actions import ACTIONS

from .option_grids import OPTION_GRIDS

GRID = OPTION_GRIDS["operators"]
MOST_CAPPED = 0.001


@dataclass
class Survey:
    never_legal: set[str]
    games: int = 0
    decisions: int = 0
    capped: int = 0


def check_states(states: Records, setup: Any) -> None:
    """Tokens are conserved and the tracks hold, in every state of an array."""
    teams = states["teams"]
    members, bags = teams["members"], np.diff(teams["bag"]["totals"][..., :TOKENS], prepend=0)
    for track in ("life", "armor", "money"):
        assert ((members[track] >= 0) & (members[track] <= 10)).all()
    assert not ((members["life"] == 0) & (members["armor"] + members["money"] > 0)).any()
    assert not (members["developed"] & ~members["abilities"]).any()

    assert (bags >= 0).all()
    assert (bags.sum(-1) == teams["in_bag"]).all()
    owned = bags.copy()
    for index in range(teams["drawn"].max()):
        games, sides = np.nonzero(index < teams["drawn"])
        owned[games, sides, teams["row"]["token"][games, sides, index]] += 1
    by_kind = np.eye(FIRST_GEAR, dtype=np.float32)[setup.kinds]
    assert (bags @ by_kind == teams["kinds"]).all()
    assert (owned @ by_kind == teams["owned"]).all()

    # Each piece of gear is in one place at most, and only the trashed tokens are in none.
    on_boards = states["boards"][:, None] >> np.arange(TOKENS - FIRST_GEAR) & 1
    gear = owned[..., FIRST_GEAR:].sum(1) + on_boards
    starting, hostages = owned[..., : FIRST_GEAR - 1], owned[..., FIRST_GEAR - 1]
    assert (gear <= 1).all()
    assert (starting <= setup.starting_bag[:-1]).all()
    accounted = gear.sum(1) + starting.sum((1, 2)) + teams["trashed"].sum(1)
    assert (accounted == 2 * 15 + 6 * teams["joined"].sum(1)).all()
    assert (hostages == teams["hostages"]).all()
    turned = setup.hostage_cards - states["hostage_cards"]
    assert (turned @ np.arange(turned.shape[1]) == hostages.sum(1)).all()
    assert (teams["cards"].sum(1) == states["combats"]).all()

    # While a combat lasts, each living character is in a pair, and each pair has two sides.
    paired, places = teams["paired"][states["draws"] > 0], np.arange(MAX_TEAM)
    assert ((paired[:, RED] == NONE) == (paired[:, BLUE] == NONE)).all()
    in_a_pair = (paired[..., None] == places).any(-2)
    assert (in_a_pair | (members["life"][states["draws"] > 0] == 0)).all()


def survey(games_each: int) -> Survey:
    found = Survey(set(ACTIONS.names))
    for seed, options in enumerate(GRID):
        config = configure("operators", options)
        lineup = Lineup(config, range(len(config.seats)), "random")
        for first in range(0, games_each, CHUNK):
            batch = episode_batch(config, seed, "eval", first, min(CHUNK, games_each - first))
            batch.deal()
            # Picking rows as raw bytes is many times faster than picking records.
            raw = batch.slots.view(np.uint8).reshape(len(batch.slots), -1)
            rows = batch.rows
            while len(rows):
                slots = raw[rows].view(batch.slots.dtype)[:, 0]
                check_states(slots["state"], config.setups[0])
                found.never_legal -= {ACTIONS.names[a] for a in slots["legal"].any(0).nonzero()[0]}
                rows = lineup.waiting(batch, rows)
                assert batch.advance(rows, lineup.choose(batch, rows)) == 0
                found.decisions += len(rows)
            found.games += len(batch.slots)
            found.capped += np.count_nonzero(batch.states["capped"])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    found = survey(-(-parser.parse_args().games // len(GRID)))
    print(f"{found.games:,} games, {found.decisions:,} decisions: every invariant held")
    print(f"reached a cap: {found.capped} ({found.capped / found.games:.3%})")
    print(f"actions never legal: {', '.join(sorted(found.never_legal)) or 'none'}")
    if found.never_legal or found.capped >= MOST_CAPPED * found.games:
        raise SystemExit("MISSED")


if __name__ == "__main__":
    main()
