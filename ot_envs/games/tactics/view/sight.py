"""Every cell in sight of one, for pictures and notes. Plain Python would make a click slow."""

from functools import lru_cache
from typing import Any

import numpy as np

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.records import zeros

from ..rules.terrain.board import CELLS, SIZE, Board, cell_at, sees


def seen_from(board: Board, origin: int) -> frozenset[int]:
    return _seen_through(np.asarray(board.veil).tobytes(), int(origin))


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


_LOOK = Kernel("tactics", look_around)
