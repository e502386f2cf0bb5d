"""Moving a batch's rows between the slots and the arrays that users get."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.intrinsics import compiled_as
from ot_envs.compiler.intrinsics.prefetch import PREFETCH_LINE
from ot_envs.compiler.intrinsics.vectors import COPY_FLAGS, NORMALISE
from ot_envs.core.jit import inlined
from ot_envs.core.records import Array

Floats = NDArray[np.float32]

CACHE_LINE, _MOST_PREFETCHED = 64, 6656  # bytes; a move leaves most of a larger state alone


def aligned_rows(rows: int, width: int) -> Floats:
    """An empty array that starts on a cache line: a store across two lines takes twice as long."""
    spare = np.empty(rows * width + CACHE_LINE // 4, np.float32)
    start = -spare.ctypes.data % CACHE_LINE // 4
    return spare[start : start + rows * width].reshape(rows, width)


@inlined
def prefetch(array: NDArray[Any], row: int, size: int) -> None:
    """A large batch does not fit the nearest caches: send for a row before it is needed.

    Given as a constant, a row's `size` in bytes lets the loop be unrolled.
    """
    for offset in range(0, min(size, _MOST_PREFETCHED), CACHE_LINE):
        _prefetch_line(array.ctypes.data + row * size + offset)


@compiled_as(PREFETCH_LINE)
def _prefetch_line(address: int) -> None:
    """Only a hint to the processor, and so nothing in plain Python."""


@compiled_as(COPY_FLAGS)
def copy_flags(flags: Array[Any], out: NDArray[np.int8]) -> None:
    """Copy a record's field of bytes into a row of the same length."""
    out[:] = np.asarray(flags)


@compiled_as(NORMALISE)
def normalise(numbers: Array[Any], factors: Floats, lows: Floats, out: Floats) -> None:
    """Scale a record's field of numbers, and clip each between its low and 1."""
    out[: len(numbers)] = np.clip(np.asarray(numbers, np.float32) * factors, lows, 1)
