"""Picking from the legal actions. Each gives NONE if there is none."""

from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, wide
from ot_envs.core.spec import NONE


@rule
def first_legal(mask: Mask, block: int, size: int) -> int:
    for action in range(block, block + size):
        if mask[action]:
            return action
    return NONE


@rule
def favourite(mask: Mask, block: int, liked: Array[int]) -> int:
    for i in range(len(liked)):
        if mask[block + liked[i]]:
            return block + wide(liked[i])
    return NONE
