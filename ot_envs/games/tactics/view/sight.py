"""Sets of cells, for pictures and notes. In plain Python they would make a click slow."""

from functools import lru_cache
from typing import Any

import numpy as np

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.records import zeros

from ..rules.combat.stealth import in_beam
from ..rules.state import State
from ..rules.terrain.board import CELLS, SIZE, SMOKE, Board, cell_at, sees


def seen_from(board: Board, origin: int) -> frozenset[int]:
    return _seen_through(np.asarray(board.veil).tobytes(), int(origin))


def in_beams(state: State) -> list[int]:
    """Nobody in Stealth has a flashlight on, so every beam is public."""
    lit = np.zeros(CELLS, np.bool_)
    _SHINE.run(state, lit)
    cells: list[int] = lit.nonzero()[0].tolist()
    return cells


def in_smoke(board: Board) -> set[int]:
    return set(np.flatnonzero(np.asarray(board.veil) & SMOKE).tolist())


@lru_cache(maxsize=64)
def _seen_through(veil: bytes, origin: int) -> frozenset[int]:
    boards, seen = zeros(Board), np.zeros(CELLS, np.bool_)
    boards["veil"] = np.frombuffer(veil, boards["veil"].dtype)
    _LOOK.run(boards, origin, seen)
    return frozenset(seen.nonzero()[0].tolist())


def look_around(boards: Any, origin: int, seen: Any) -> None:
    for y in range(SIZE):
        for x in range(SIZE):
            seen[cell_at(x, y)] = sees(boards[0], origin, cell_at(x, y))


def shine(state: State, lit: Any) -> None:
    for y in range(SIZE):
        for x in range(SIZE):
            lit[cell_at(x, y)] = in_beam(state, state.lit, cell_at(x, y))


_LOOK, _SHINE = Kernel("tactics", look_around), Kernel("tactics", shine)
