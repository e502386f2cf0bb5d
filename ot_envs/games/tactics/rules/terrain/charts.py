"""The way to a goal from every cell of the board, at §14's costs.

Where `paths.spread` goes cell by cell, this sweeps the board a row at a time, which compiles to
vector instructions. It finds the same lengths, but not which step leads where.
"""

from typing import Annotated

import numpy as np

from ot_envs.core import bits
from ot_envs.core.branchless import from_flags, where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Grid, Int16, Record, scratch, wide

from .board import (
    CELLS,
    DIRECTIONS,
    EAST,
    FIRST_DIAGONAL,
    OPEN,
    PITCH,
    SIZE,
    SOUTH,
    STEPS,
    Board,
    cell_at,
    is_blocked,
    on_roof,
    row,
)
from .paths import FAR, PLANNING, Field, squeezed, terrain_cost

_EASTWARD, _WESTWARD = DIRECTIONS.index("east"), DIRECTIONS.index("west")
_SOUTHWARD, _NORTHWARD = (tuple(np.flatnonzero(way == SOUTH).tolist()) for way in (1, -1))


class _Sheet(Record):
    left: Annotated[Array[Int16], CELLS]  # as in a `Field`
    costs: Annotated[Grid[Int16], len(DIRECTIONS), CELLS]  # of the step into a cell


class _Row(Record):
    left: Annotated[Array[Int16], SIZE]


@rule
def chart(board: Board, goal: int, field: Field) -> None:
    """Fill in `field`, so that `way` gives each cell's cheapest path to `goal` (ruling 1)."""
    sheet = scratch(_Sheet)
    _price_steps(board, sheet)
    sheet.left[goal] = FAR
    _run_along(sheet, row(goal))
    # The sets of rows whose shorter ways have yet to be passed on, southwards and northwards.
    for_south = for_north = 1 << row(goal)
    while for_south or for_north:
        for_north |= _sweep(sheet, for_south, 1, _SOUTHWARD)
        for_south, for_north = _sweep(sheet, for_north, -1, _NORTHWARD), 0
    for cell in range(CELLS):
        field.left[cell] = sheet.left[cell]


@rule
def way(field: Field, cell: int) -> int:
    """The length of the path from `cell` on a charted field, in twelfths of an inch, or FAR."""
    return FAR - wide(field.left[cell])


@inlined
def _price_steps(board: Board, sheet: _Sheet) -> None:
    """Most of a board is open ground, where a step is cheapest: only the rest is looked at."""
    for direction in range(len(DIRECTIONS)):
        for cell in range(CELLS):
            sheet.costs[direction, cell] = terrain_cost(PLANNING, OPEN, OPEN, direction)
    for y in range(SIZE):
        for x in bits.members(_columns_with_terrain(board, y)):
            cell = cell_at(x, y)
            for direction in range(len(DIRECTIONS)):
                _price_step(board, sheet, cell - wide(STEPS[direction]), direction)
                _price_step(board, sheet, cell, direction)
            if is_blocked(board, cell) or on_roof(board, cell):
                _price_corners(board, sheet, cell)


@inlined
def _columns_with_terrain(board: Board, y: int) -> int:
    """The set of a row's cells that are not OPEN, which is 0."""
    return from_flags(board.terrain, cell_at(0, y)) & bits.first(SIZE)


@inlined
def _price_step(board: Board, sheet: _Sheet, cell: int, direction: int) -> None:
    onto = cell + wide(STEPS[direction])
    cost = terrain_cost(PLANNING, wide(board.terrain[cell]), wide(board.terrain[onto]), direction)
    sheet.costs[direction, onto] = max(wide(sheet.costs[direction, onto]), cost)


@inlined
def _price_corners(board: Board, sheet: _Sheet, wall: int) -> None:
    """Bar the diagonal steps that would squeeze past a wall or a building."""
    for direction in range(FIRST_DIAGONAL, len(DIRECTIONS)):
        if squeezed(board, wall - wide(EAST[direction]), direction):
            sheet.costs[direction, wall + SOUTH[direction] * PITCH] = FAR


@inlined
def _left_after(sheet: _Sheet, cell: int, direction: int) -> int:
    """On stepping into `cell`. Kept narrow, more of these fit in a vector."""
    return np.int16(sheet.left[cell - STEPS[direction]] - sheet.costs[direction, cell])  # type: ignore[return-value]


@inlined
def _sweep(sheet: _Sheet, changed: int, step: int, directions: tuple[int, ...]) -> int:
    """Step into each row from a changed one. Returns the set of rows where a way got shorter."""
    entered, shortened = scratch(_Row), 0
    for i in range(1, SIZE):
        y = i if step > 0 else SIZE - 1 - i
        if not bits.has(changed | shortened, y - step):
            continue
        west, nearer = cell_at(0, y), False
        for x in range(SIZE):
            entered.left[x] = max(
                _left_after(sheet, west + x, directions[0]),
                _left_after(sheet, west + x, directions[1]),
                _left_after(sheet, west + x, directions[2]),
            )
            nearer |= entered.left[x] > sheet.left[west + x]
        if nearer:
            for x in range(SIZE):
                sheet.left[west + x] = max(entered.left[x], sheet.left[west + x])
            _run_along(sheet, y)
            shortened |= 1 << y
    return shortened


@rule
def _run_along(sheet: _Sheet, y: int) -> None:
    """Pass a row's ways on along the row."""
    _run(sheet, y, _EASTWARD)
    _run(sheet, y, _WESTWARD)


@inlined
def _run(sheet: _Sheet, y: int, direction: int) -> None:
    """Each cell waits for the last here, so a vector first checks that there is any need."""
    needed = False
    for cell in range(cell_at(0, y), cell_at(SIZE, y)):
        needed |= _left_after(sheet, cell, direction) > sheet.left[cell]
    if needed:
        for x in range(SIZE):
            cell = cell_at(x if direction == _EASTWARD else SIZE - 1 - x, y)
            before, after = wide(sheet.left[cell]), wide(_left_after(sheet, cell, direction))
            sheet.left[cell] = where(after > before, after, before)
