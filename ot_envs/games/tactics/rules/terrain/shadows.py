"""Line of sight from one cell to many at once.

Where `board.sees` follows one line, this casts a shadow behind each run of blocking cells, a row at
a time. It gives the same answers.
"""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.branchless import from_flags
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Record, assign

from .board import SIZE, Board, cell_at, column, on_roof, row, sees

# A shadow's edge moves by a slope with each row. Slopes are fractions of 2 ** _POINT.
_POINT = 16
# Added to an edge before it is rounded down: whether a centre exactly on it is in the shadow.
_GRAZING_IS_SEEN, _GRAZING_IS_HIDDEN = -1, 2 * SIZE


class Area(Record):
    """A set of cells."""

    rows: Annotated[Array[int], SIZE]  # for each, a set of columns
    used_rows: int  # these two sets bound it
    used_columns: int


@inlined
def include(area: Area, cell: int) -> None:
    area.rows[row(cell)] |= bits.only(column(cell))
    area.used_rows |= bits.only(row(cell))
    area.used_columns |= bits.only(column(cell))


@inlined
def includes(area: Area, cell: int) -> bool:
    return bits.has(area.rows[row(cell)], column(cell))


@rule
def find_veils(board: Board, veils: Area) -> None:
    """The cells that can block sight."""
    for y in range(SIZE):
        veils.rows[y] = from_flags(board.veil, cell_at(0, y)) & bits.first(SIZE)
        veils.used_rows |= bits.only(y) if veils.rows[y] else 0


@rule
def find_seen(board: Board, veils: Area, eye: int, wanted: Area, seen: Area) -> None:
    """Make `seen` the part of `wanted` that has a line of sight to `eye`."""
    assign(seen, wanted)
    if on_roof(board, eye):
        for y in members(wanted.used_rows):
            _follow_lines(board, eye, y, wanted.rows[y], seen)
        return
    rows = _spanning(wanted.used_rows | bits.only(row(eye)))
    columns = _spanning(wanted.used_columns | bits.only(column(eye)))
    for y in members(veils.used_rows & rows):
        blocking = veils.rows[y] & columns
        if y == row(eye):
            _shade_beside(seen, eye, blocking)
            continue
        while blocking:
            west = bits.lowest(blocking)
            east = bits.lowest(~blocking & ~bits.first(west)) - 1
            blocking &= ~bits.first(east + 1)
            _shade_behind(seen, veils, eye, y, west, east)
    for y in members(veils.used_rows & wanted.used_rows):
        _follow_lines(board, eye, y, wanted.rows[y] & veils.rows[y], seen)


@rule
def _follow_lines(board: Board, eye: int, y: int, columns: int, seen: Area) -> None:
    """For what shadows do not settle: a line to or from a roof, or to a cell in smoke."""
    seen.rows[y] &= ~columns
    for x in members(columns):
        if sees(board, eye, cell_at(x, y)):
            seen.rows[y] |= bits.only(x)


@inlined
def _shade_behind(seen: Area, veils: Area, eye: int, y: int, west: int, east: int) -> None:
    """Take out the wedge behind the cells of row `y` from column `west` to column `east`."""
    x, depth = column(eye), abs(y - row(eye))
    nearer = veils.rows[y - 1 if y > row(eye) else y + 1]
    east_slope, west_slope = _slope(east - x, depth), _slope(x - west, depth)
    # Two cells that touch at a corner block a line through it.
    east_seam = east >= x and bits.has(nearer, east + 1)
    west_seam = 0 < west <= x and bits.has(nearer, west - 1)
    east_bias = _GRAZING_IS_HIDDEN if east_seam else _GRAZING_IS_SEEN
    west_bias = _GRAZING_IS_HIDDEN if west_seam else _GRAZING_IS_SEEN

    behind = ~bits.first(y) if y > row(eye) else bits.first(y + 1)
    for shaded in members(seen.used_rows & behind):
        away = abs(shaded - row(eye))
        first = x - (away * west_slope + west_bias >> _POINT)
        last = x + (away * east_slope + east_bias >> _POINT)
        if shaded == y:  # in the run's own row, the cells on the eye's side are in front of it
            first, last = (west if west > x else first), (east if east < x else last)
        seen.rows[shaded] &= ~_between(first, last)


@inlined
def _slope(offset: int, depth: int) -> int:
    """Of the line that grazes the eastern side of a cell this far east and this many rows away."""
    corner_depth = 2 * depth - 1 if offset >= 0 else 2 * depth + 1  # in half inches
    return (2 * offset + 1 << _POINT) // corner_depth


@inlined
def _shade_beside(seen: Area, eye: int, blocking: int) -> None:
    """Take out the wedges behind the nearest blocking cell each way along the eye's own row."""
    x = column(eye)
    eastern, western = blocking & ~bits.first(x + 1), blocking & bits.first(x)
    for y in members(seen.used_rows if eastern or western else 0):
        away = abs(y - row(eye))
        if eastern:
            seen.rows[y] &= _between(0, x + _last_seen(bits.lowest(eastern) - x, away))
        if western:
            seen.rows[y] &= _between(x - _last_seen(x - _highest(western), away), SIZE)


@inlined
def _last_seen(gap: int, away: int) -> int:
    """How far sight reaches, `away` rows off, past a cell that is `gap` columns along."""
    return max(gap, away * (2 * gap - 1))


@inlined
def _between(first: int, last: int) -> int:
    """The set of the columns from `first` to `last` that are on the board."""
    return bits.first(min(max(last + 1, 0), SIZE)) & ~bits.first(min(max(first, 0), SIZE))


@inlined
def _highest(numbers: int) -> int:
    return bits.nth(numbers, bits.count(numbers) - 1)


@inlined
def _spanning(numbers: int) -> int:
    """The set of everything from its lowest member to its highest."""
    return _between(bits.lowest(numbers), _highest(numbers))
