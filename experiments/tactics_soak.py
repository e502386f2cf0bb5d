"""Operator Tactics' invariants over many random games and maps. A breach is an assertion error.

NUMBA_BOUNDSCHECK=1 python -m experiments.tactics_soak [--games N] [--maps N]
"""

import argparse

from ot_agents.rollouts.episodes import episode_batch
from ot_envs.engine.config import configure
from ot_envs.engine.players import Lineup
from tests.games.tactics.cases import OPTION_GRID, check_sight, check_states
from tests.games.tactics.mapchecks import check_map

_CHUNK = 700
_LONGEST = 20_000  # decisions; far beyond any game


def play(name: str, options: dict[str, object], first: int, count: int) -> int:
    """Check every position of these games, and return the longest game's length."""
    config = configure(name, options)
    batch = episode_batch(config, 0, "soak", first, count)
    lineup = Lineup(config, range(len(config.seats)), "random")
    batch.deal()
    rows = batch.rows
    for length in range(_LONGEST):
        if not len(rows := lineup.waiting(batch, rows)):
            for state in batch.states:
                check_sight(state)
            return length
        assert batch.advance(rows, lineup.choose(batch, rows)) == 0
        check_states(batch.states, config.setups[0])
    raise AssertionError(f"a game of {name} with {options} did not end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--maps", type=int, default=10_000)
    args = parser.parse_args()

    cases = [(name, options) for name, grid in OPTION_GRID.items() for options in grid]
    each = -(-args.games // len(cases))
    longest = max(
        play(name, options, i * each + first, min(_CHUNK, each - first))
        for i, (name, options) in enumerate(cases)
        for first in range(0, each, _CHUNK)
    )
    print(f"{each * len(cases):,} games hold; the longest took {longest:,} decisions", flush=True)

    for first in range(0, args.maps, _CHUNK):
        batch = episode_batch(
            configure("tactics"), 0, "maps", first, min(_CHUNK, args.maps - first)
        )
        batch.deal()
        for state in batch.states:
            check_map(state.board)
    print(f"{args.maps:,} maps hold")


if __name__ == "__main__":
    main()
