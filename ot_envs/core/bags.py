"""A bag of tokens, kept as running totals: finding the one that was drawn then takes no search."""

from typing import Annotated

import numpy as np

from ot_envs.compiler.intrinsics import bags as intrinsics
from ot_envs.compiler.intrinsics import compiled_as

from .jit import rule
from .records import Array, Int8, Record, wide

MAX_KINDS, MAX_TOKENS = 80, 127


class Bag(Record):
    totals: Annotated[Array[Int8], MAX_KINDS]  # the tokens of that kind and of all before it


@rule
def held(bag: Bag, kind: int) -> int:
    """How many tokens of that kind are in the bag."""
    return wide(bag.totals[kind]) - (wide(bag.totals[kind - 1]) if kind else 0)


@compiled_as(intrinsics.PUT)
def put(bag: Bag, kind: int, count: int) -> None:
    """Add tokens of one kind. A negative count takes them out."""
    np.asarray(bag.totals)[kind:] += count


@compiled_as(intrinsics.NTH)
def nth(bag: Bag, rank: int) -> int:
    """The kind of the token that has `rank` others before it, when they lie in order of kind."""
    return int(np.count_nonzero(np.asarray(bag.totals) <= rank))
