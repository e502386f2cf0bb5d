"""What each step costs (§14), and cheapest paths."""

from typing import Annotated

import numpy as np

from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int8, Int16, Record, wide

from .board import (
    CELLS,
    DIFFICULT,
    DOOR,
    EAST,
    FIRST_DIAGONAL,
    HEAVY,
    HEIGHT,
    PITCH,
    ROOF,
    SOUTH,
    STAIRS,
    STEPS,
    TERRAINS,
    Board,
)

# 17/12 is so near the square root of 2 that no move of up to 16 inches can tell them apart.
INCH, DIAGONAL = 12, 17
FAR = 32_000  # an allowance that crosses the table, and the cost of a step that cannot be made

# A gait is a sum of these. PLANNING walks paths backwards, and through doors at a price.
CAT_WALK, KEYS, PLANNING = 1, 2, 4
_DOOR_DETOUR = 6 * INCH
_QUEUE = 2048


def _step_cost(gait: int, source: int, target: int, length: int) -> int:
    if gait == PLANNING:
        door = _DOOR_DETOUR * (source == DOOR)
        return FAR if target > DOOR else min(_step_cost(KEYS, target, source, length) + door, FAR)
    if target > DOOR or (target == DOOR and not gait & KEYS):
        return FAR
    if target == HEAVY or (target == DIFFICULT and not gait & CAT_WALK):
        length *= 2
    rise = int(HEIGHT[target] - HEIGHT[source])
    if STAIRS in (source, target):
        return length + abs(rise) * INCH
    if rise and ROOF in (source, target):  # no clear route: it takes a climb or a fall
        return FAR
    return length + 2 * max(rise, 0) * INCH


_COSTS = np.array(
    [
        [
            [[_step_cost(gait, a, b, n) for n in (INCH, DIAGONAL)] for b in TERRAINS]
            for a in TERRAINS
        ]
        for gait in range(PLANNING + 1)
    ],
    np.int16,
)


class Field(Record):
    """For each cell, 1 more than what is left of an allowance on getting there; 0 if nothing is."""

    left: Annotated[Array[Int16], CELLS]


class Search(Record):
    came: Annotated[Array[Int8], CELLS]  # the direction of the last step into each cell
    queued: Annotated[Array[Int8], CELLS]
    queue: Annotated[Array[Int16], _QUEUE]


@rule
def squeezed(board: Board, cell: int, direction: int) -> bool:
    """Whether a diagonal step would pass between two walls that touch at their corners."""
    return (
        direction >= FIRST_DIAGONAL
        and board.terrain[cell + EAST[direction]] >= DOOR
        and board.terrain[cell + SOUTH[direction] * PITCH] >= DOOR
    )


@inlined
def terrain_cost(gait: int, source: int, target: int, direction: int) -> int:
    return wide(_COSTS[gait, source, target, direction // FIRST_DIAGONAL])


@rule
def step_cost(board: Board, gait: int, cell: int, direction: int) -> int:
    if squeezed(board, cell, direction):
        return FAR
    onto = cell + wide(STEPS[direction])
    return terrain_cost(gait, wide(board.terrain[cell]), wide(board.terrain[onto]), direction)


@rule
def spread(
    board: Board, gait: int, source: int, allowance: int, field: Field, work: Search
) -> None:
    """Fill in `field` outwards from `source`. No path enters a cell already set to FAR."""
    terrain, left = board.terrain, field.left
    left[source] = allowance + 1
    work.queue[0] = source
    head, tail = 0, 1
    while head < tail:
        cell = wide(work.queue[head % _QUEUE])
        head += 1
        work.queued[cell] = False
        ground, here = wide(terrain[cell]), wide(left[cell])
        for direction in range(8):
            onto = cell + wide(STEPS[direction])
            there = here - terrain_cost(gait, ground, wide(terrain[onto]), direction)
            if there > left[onto] and not squeezed(board, cell, direction):
                left[onto] = there
                work.came[onto] = direction
                if there > INCH and not work.queued[onto]:
                    work.queued[onto] = True
                    work.queue[tail % _QUEUE] = onto
                    tail += 1
