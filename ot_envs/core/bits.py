"""Sets of small numbers (0 to 62) held in one integer: decks, hands, seats."""

from collections.abc import Iterable, Iterator

from ot_envs.compiler.intrinsics import bits as intrinsics
from ot_envs.compiler.intrinsics import compiled_as

from .jit import rule

MAX_MEMBERS = 63


def of(members: Iterable[int]) -> int:
    """For preparing a set-up: it does not compile."""
    return sum({1 << member for member in members})


@compiled_as(intrinsics.COUNT)
def count(bits: int) -> int:
    return int(bits).bit_count()


@rule
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


@rule
def only(member: int) -> int:
    """The set that holds this member and no other."""
    return 1 << member


@rule
def only_if(condition: bool, member: int) -> int:
    """The set of this one member if the condition holds, and otherwise the empty set."""
    return (1 if condition else 0) << member


@rule
def without(bits: int, member: int) -> int:
    return bits & ~(1 << member)


@rule
def first(size: int) -> int:
    """The set of 0 to `size` - 1."""
    return ~(-1 << size)


@rule
def lowest(bits: int) -> int:
    """The smallest member."""
    return count(~bits & (bits - 1))


@compiled_as(intrinsics.NTH)
def nth(bits: int, rank: int) -> int:
    """The member with `rank` smaller ones before it."""
    for _ in range(rank):
        bits &= bits - 1
    return lowest(bits)


@compiled_as(intrinsics.MEMBERS)
def members(bits: int) -> Iterator[int]:
    """Each member of the set, smallest first. It works in a compiled `for` too."""
    word = int(bits) % 2**64  # as the processor reads a negative number
    return (member for member in range(word.bit_length()) if word >> member & 1)
