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
    EDGE,
    FIRST_DIAGONAL,
    HEAVY,
    HEIGHT,
    PITCH,
    ROOF,
    SOUTH,
    STAIRS,
    STEPS,
    TERRAINS,
    WALL,
    Board,
    is_solid_from,
    on_roof,
)

# 17/12 is so near the square root of 2 that no move of up to 16 inches can tell them apart.
INCH, DIAGONAL = 12, 17
FAR = 32_000  # an allowance that crosses the board, and the cost of a step that cannot be made

# A gait is a sum of CAT_WALK (§5) and KEYS (ruling 13), or else PLANNING, which is for charts.
CAT_WALK, KEYS, PLANNING = 1, 2, 4
_DOOR_DETOUR = 6 * INCH  # what a chart reckons for getting a door open
_CLIMBING, _ON_STAIRS = 2 * INCH, INCH  # for each inch of height
_QUEUE = 2048


def _walking_cost(source: int, target: int, length: int, *, cat_walk: bool, keys: bool) -> int:
    """§14: a step of this length from one kind of terrain to another."""
    if target in (WALL, EDGE) or (target == DOOR and not keys):
        return FAR
    if target == HEAVY or (target == DIFFICULT and not cat_walk):
        length *= 2
    rise = int(HEIGHT[target] - HEIGHT[source])
    if STAIRS in (source, target):
        return length + abs(rise) * _ON_STAIRS
    if rise and ROOF in (source, target):  # no clear route: it takes a climb or a fall
        return FAR
    return length + max(rise, 0) * _CLIMBING


def _planning_cost(source: int, target: int, length: int) -> int:
    """A chart spreads from its goal, so each of its steps is walked the other way."""
    if target in (WALL, EDGE):
        return FAR
    cost = _walking_cost(target, source, length, cat_walk=False, keys=True)
    return min(cost + _DOOR_DETOUR, FAR) if source == DOOR else cost


def _step_cost(gait: int, source: int, target: int, length: int) -> int:
    if gait == PLANNING:
        return _planning_cost(source, target, length)
    cat_walk, keys = gait in (CAT_WALK, CAT_WALK + KEYS), gait in (KEYS, CAT_WALK + KEYS)
    return _walking_cost(source, target, length, cat_walk=cat_walk, keys=keys)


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
    """Whether a diagonal step would pass between two walls or buildings (rulings 1, 2)."""
    if direction < FIRST_DIAGONAL or not board.veil[cell + EAST[direction]]:
        return False
    onto = cell + wide(STEPS[direction])
    higher = onto if on_roof(board, onto) else cell
    one, other = cell + wide(EAST[direction]), cell + wide(SOUTH[direction]) * PITCH
    return is_solid_from(board, higher, one) and is_solid_from(board, higher, other)


@inlined
def terrain_cost(gait: int, source: int, target: int, direction: int) -> int:
    """Of a step from one kind of terrain to another, in twelfths of an inch, or FAR."""
    diagonal = direction // FIRST_DIAGONAL
    return wide(_COSTS[gait, source, target, diagonal])


@rule
def step_cost(board: Board, gait: int, cell: int, direction: int) -> int:
    """Of a step out of `cell` (§14), in twelfths of an inch, or FAR."""
    if squeezed(board, cell, direction):
        return FAR
    onto = cell + wide(STEPS[direction])
    return terrain_cost(gait, wide(board.terrain[cell]), wide(board.terrain[onto]), direction)


@rule
def spread(
    board: Board, gait: int, source: int, allowance: int, field: Field, work: Search
) -> None:
    """Fill in `field` by the cheapest paths from `source` (ruling 1).

    No path enters a cell that is already set to FAR.
    """
    terrain, left = board.terrain, field.left
    left[source] = allowance + 1
    work.queue[0] = source
    head, tail = 0, 1
    while head < tail:
        cell = wide(work.queue[head % _QUEUE])
        head += 1
        work.queued[cell] = False
        ground, here = wide(terrain[cell]), wide(left[cell])
        for direction in range(len(STEPS)):
            onto = cell + wide(STEPS[direction])
            there = here - terrain_cost(gait, ground, wide(terrain[onto]), direction)
            if there > left[onto] and not squeezed(board, cell, direction):
                left[onto] = there
                work.came[onto] = direction
                if there > INCH and not work.queued[onto]:
                    work.queued[onto] = True
                    work.queue[tail % _QUEUE] = onto
                    tail += 1
