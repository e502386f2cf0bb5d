"""Random games of Operators across the option grid, with every position checked.

    python -m experiments.operators_random [--games 100000]

Fails if a token is lost, a track leaves 0 to 10, an action is never legal, or 0.1% reach a cap.
"""

import argparse
from dataclasses import dataclass

import numpy as np

from ot_agents.rollouts.episodes import CHUNK, episode_batch
from ot_envs.engine.config import configure
from ot_envs.engine.players import Lineup
from ot_envs.games.operators.rules.actions import ACTIONS
from tests.games.operators.cases import OPTION_GRID, check_states

GRID = OPTION_GRID["operators"]
MOST_CAPPED = 0.001


@dataclass
class Survey:
    never_legal: set[str]
    games: int = 0
    decisions: int = 0
    capped: int = 0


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
