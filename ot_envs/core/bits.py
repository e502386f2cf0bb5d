"""Sets of small numbers (0 to 62) held in one integer: decks, hands, seats."""

from typing import Any

import numba

from .jit import rule
from .records import builtin

MAX_MEMBERS = 63


def count(bits: int) -> int:
    return int(bits).bit_count()


def _lower_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(context.cast(builder, args[0], signature.args[0], numba.int64))


builtin(count, lambda bits: numba.int64, _lower_count, numba.types.Integer)


@rule
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


@rule
def first(members: int) -> int:
    """The set of 0 to `members` - 1."""
    return ~(-1 << members)


@rule
def nth(bits: int, rank: int) -> int:
    """The member with `rank` smaller ones before it."""
    for _ in range(rank):
        bits &= bits - 1
    return count(~bits & (bits - 1))
