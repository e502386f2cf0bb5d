"""What LLVM would do an element at a time, or with a branch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.intrinsics import compiled_as
from ot_envs.compiler.intrinsics import vectors as intrinsics

from .records import Array

FLAGS = 64  # that an integer can hold


@compiled_as(intrinsics.WHERE)
def where(condition: bool, a: int, b: int) -> int:
    """`a if condition else b`, for hot code in which the condition is a coin toss."""
    return a if condition else b


@compiled_as(intrinsics.TO_FLAGS)
def to_flags(bits: int, flags: Array[Any]) -> None:
    """Set each flag of a record's field, up to `FLAGS`, to whether its index is in the set."""
    for member in range(min(len(flags), FLAGS)):
        flags[member] = bits >> member & 1


@compiled_as(intrinsics.FROM_FLAGS)
def from_flags(flags: NDArray[np.int8] | Array[int], start: int) -> int:
    """Which of the `FLAGS` flags from `start` are not 0, as the bits of a signed integer."""
    some = np.asarray(flags)[start : start + FLAGS]
    return int(np.packbits(some, bitorder="little").view("<i8")[0])


@compiled_as(intrinsics.MULTIPLY)
def multiply(numbers: Array[int], factor: int, out: Array[int]) -> None:
    """Fill a record's field with multiples of a narrower one's numbers."""
    np.asarray(out)[:] = np.asarray(numbers, np.int64) * factor
