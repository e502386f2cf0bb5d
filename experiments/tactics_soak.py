"""Operator Tactics' invariants over many random games and maps. A breach is an assertion error.

NUMBA_BOUNDSCHECK=1 python -m experiments.tactics_soak [--games N] [--maps N]
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from ot_agents.rollouts.episodes import episode_batch
from ot_envs.engine.config import configure
from ot_envs.engine.kernels import Ints, Records
from ot_envs.engine.players import Lineup
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.data.options import CAMPAIGN
from ot_envs.games.tactics.data.setup import Setup
from ot_envs.games.tactics.rules.state import MAX_UNITS, SIDE_SLOTS, State
from ot_envs.games.tactics.rules.terrain import board
from ot_envs.games.tactics.rules.terrain.board import Board

from .option_grids import OPTION_GRIDS

OPTION_GRID = {name: rows for name, rows in OPTION_GRIDS.items() if name.startswith("tactics")}

_CHUNK = 700
_LONGEST = 20_000  # decisions; far beyond any game
_SLOTS = np.arange(MAX_UNITS)


def _flags(sets: Ints) -> NDArray[np.bool_]:
    return (sets[:, None] >> _SLOTS & 1).astype(bool)


def check_states(states: Records, setup: Setup) -> None:
    """The invariants, for an array of states at once."""
    units, present = states["units"], _flags(states["present"])
    cells = units["cell"]
    terrain = np.take_along_axis(states["board"]["terrain"], cells, axis=1)
    assert (terrain[present] < board.DOOR).all(), "a unit is in a wall"
    apart = np.sort(np.where(present, cells, -1 - _SLOTS), axis=1)
    assert np.diff(apart, axis=1).all(), "two units share a cell"
    assert ((units["fw"] >= 0) & (units["fw"] <= 3) & (units["mw"] >= 0) & (units["mw"] <= 2)).all()
    assert (units["actions"] >= 0).all()
    for name in ("fighters", "stealthed", "watching", "lit", "sensing", "ready"):
        assert not (states[name] & ~states["present"]).any(), name
    in_the_open = present & ~_flags(states["stealthed"])
    assert (units["seen_at"] == cells)[in_the_open].all()
    assert (states["mission"]["alert"] <= catalog.BLOWN).all()

    spent = np.where(_flags(states["operators"]), units["points"], 0)
    grants = setup.house.black_budget * states["campaign"]["job"] * (setup.mode == CAMPAIGN)
    assert (states["funds"] >= 0).all()
    for side in (spent[:, :SIDE_SLOTS], spent[:, SIDE_SLOTS:]):
        assert (side.sum(axis=1) <= setup.budget + grants).all(), "a squad is over its budget"


def check_sight(state: State) -> None:
    cells = [int(unit.cell) for unit in state.units if state.present >> unit.slot & 1]
    for a, b in zip(cells, reversed(cells), strict=True):
        assert board.sees(state.board, a, b) == board.sees(state.board, b, a)


def _flood(allowed: NDArray[np.bool_], start: tuple[int, ...]) -> NDArray[np.bool_]:
    """Through the four sides of each cell only, which is stricter than the rules."""
    reached = np.zeros_like(allowed)
    reached[start] = True
    while True:
        grown = reached | np.roll(reached, 1, 0) | np.roll(reached, -1, 0)
        grown = (grown | np.roll(reached, 1, 1) | np.roll(reached, -1, 1)) & allowed
        if (grown == reached).all():
            return reached
        reached = grown


def check_map(ground: Board) -> None:
    """§25's demands on a map, checked by flood fill and without the game's own paths."""
    terrain = np.array(ground.terrain).reshape(board.PITCH, board.PITCH)
    objective, extraction = (
        divmod(int(c), board.PITCH) for c in (ground.objective, ground.extraction)
    )
    level = (terrain <= board.DOOR) & (board.HEIGHT[terrain] == 0)
    reached = _flood(level, objective)
    assert (reached == level).all(), "some ground is cut off from the objective"
    assert reached[extraction]
    assert extraction[0] <= board.SIZE - board.DEPLOYMENT_DEPTH, "Extraction is in Insertion"

    hard = np.isin(terrain, (board.HEAVY, board.WALL, board.DOOR, board.DOORWAY))
    pieces = 0
    while hard.any():
        hard &= ~_flood(hard, tuple(np.argwhere(hard)[0]))
        pieces += 1
    assert 8 <= pieces <= 12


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
