"""The board (§14): its cells, ranges, terrain, sight and cover."""

from math import ceil, hypot
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int8, Record, wide

SIZE = 36  # one-inch cells (ruling 1)
PITCH = SIZE + 2  # a border of EDGE cells spares every loop its bounds checks
CELLS = PITCH * PITCH
OFF_BOARD = 0  # one of those cells
DEPLOYMENT_DEPTH = 6
MAX_DOORS = 8
MAX_POSTS = 12

# DOORWAY and BREACH are openings that nobody has been through; then they become a THRESHOLD.
# The kinds that block come last.
(
    OPEN, LIGHT, HEAVY, DIFFICULT, PLATFORM, ROOF, STAIRS,
    DOORWAY, BREACH, THRESHOLD, DOOR, WALL, EDGE,
) = TERRAINS = range(13)  # fmt: skip
HEIGHT = np.array([{PLATFORM: 2, ROOF: 3, STAIRS: 3}.get(kind, 0) for kind in TERRAINS])
NO_COVER, LIGHT_COVER, HEAVY_COVER = range(3)  # each is what it takes from a shot (§11)
COVER = np.array([{LIGHT: LIGHT_COVER, HEAVY: HEAVY_COVER}.get(k, NO_COVER) for k in TERRAINS])
OPENINGS = bits.of((DOORWAY, BREACH, THRESHOLD))
SHELTERS = bits.of((LIGHT, HEAVY, DOOR, WALL))
BUILDINGS = bits.of((ROOF, STAIRS))
STRUCTURES = bits.of((HEAVY, DOOR, WALL)) | OPENINGS | BUILDINGS

# What can block a line, as the parts of `Board.veil`: a count of rounds, and two flags.
SMOKE, SOLID, BUILDING = 0b0011, 0b0100, 0b1000

DIRECTIONS = ("north", "east", "south", "west", "northeast", "southeast", "southwest", "northwest")
EAST = np.array([0, 1, 0, -1, 1, 1, -1, -1])
SOUTH = np.array([-1, 0, 1, 0, -1, 1, 1, -1])
STEPS = SOUTH * PITCH + EAST
FIRST_DIAGONAL = 4

# A place is a cell named by its offset from another. They are numbered from the centre outwards.
RADIUS = 7
_SPAN = range(-RADIUS, RADIUS + 1)
PLACES = sorted(
    ((x, y) for y in _SPAN for x in _SPAN if hypot(x, y) <= RADIUS), key=lambda p: hypot(*p)
)
PLACE_COUNT = len(PLACES)
PLACE_EAST, PLACE_SOUTH = (np.array(axis) for axis in zip(*PLACES, strict=True))
PLACES_WITHIN = np.array([sum(hypot(*p) <= r for p in PLACES) for r in range(RADIUS + 1)])

_ROWS, _COLUMNS = np.indices((PITCH, PITCH), np.int8).reshape(2, CELLS) - 1  # quicker than dividing
_RANGES: NDArray[Any] = np.array(
    [[ceil(hypot(x, y)) for x in range(PITCH)] for y in range(PITCH)], np.int8
)


class Board(Record):
    objective: int
    extraction: int
    door_count: int
    post_count: int
    doors: Annotated[Array[int], MAX_DOORS]
    posts: Annotated[Array[int], MAX_POSTS]  # where guards stand, in the order they are manned
    terrain: Annotated[Array[Int8], CELLS]
    veil: Annotated[Array[Int8], CELLS]  # not 0 where sight is blocked
    contaminated: Annotated[Array[Int8], CELLS]


@rule
def cell_at(x: int, y: int) -> int:
    """Columns run east from 0, rows south from 0."""
    return (y + 1) * PITCH + x + 1


@rule
def column(cell: int) -> int:
    return wide(_COLUMNS[cell])


@rule
def row(cell: int) -> int:
    return wide(_ROWS[cell])


@rule
def cell_of(origin: int, place: int) -> int:
    """The cell at a place's offset from `origin`, or OFF_BOARD."""
    x, y = column(origin) + wide(PLACE_EAST[place]), row(origin) + wide(PLACE_SOUTH[place])
    return cell_at(x, y) if 0 <= x < SIZE and 0 <= y < SIZE else OFF_BOARD


@rule
def distance(a: int, b: int) -> int:
    """Inches between two centres, rounded up (ruling 1)."""
    return wide(_RANGES[abs(row(a) - row(b)), abs(column(a) - column(b))])


@rule
def adjacent(a: int, b: int) -> bool:
    """The same cell, or one of its eight neighbours (ruling 1)."""
    gap = abs(a - b)
    in_the_same_row, in_the_next_row = gap <= 1, PITCH - 1 <= gap <= PITCH + 1
    return in_the_same_row or in_the_next_row


@rule
def is_any(board: Board, cell: int, kinds: int) -> bool:
    """Whether the cell's terrain is in a set of kinds."""
    return bits.has(kinds, wide(board.terrain[cell]))


@rule
def is_blocked(board: Board, cell: int) -> bool:
    """§14's full cover: a wall or a shut door. The border counts too."""
    return board.terrain[cell] >= DOOR


@rule
def on_roof(board: Board, cell: int) -> bool:
    """Its stairs count as part of a roof."""
    return board.veil[cell] & BUILDING != 0


@rule
def is_solid_from(board: Board, cell: int, onto: int) -> bool:
    """Whether `onto` stands like a wall before `cell`: a roof does to those below (ruling 2)."""
    return is_blocked(board, onto) or (on_roof(board, onto) and not on_roof(board, cell))


@rule
def in_contact(board: Board, a: int, b: int) -> bool:
    """Near enough to Fight (§12): adjacent, and not across a sheer 3 inches (ruling 6)."""
    return adjacent(a, b) and not _is_sheer(board, a, b) and not _is_sheer(board, b, a)


@inlined
def _is_sheer(board: Board, top: int, foot: int) -> bool:
    return board.terrain[top] == ROOF and height(board, foot) == 0


@rule
def height(board: Board, cell: int) -> int:
    """In inches."""
    return wide(HEIGHT[board.terrain[cell]])


@rule
def smoke_rounds(board: Board, cell: int) -> int:
    """How many more End Phases the cell's smoke lasts."""
    return wide(board.veil[cell]) & SMOKE


@rule
def lay(board: Board, cell: int, kind: int) -> None:
    """Change a cell's terrain. Its smoke stays."""
    board.terrain[cell] = kind
    board.veil[cell] = smoke_rounds(board, cell)
    if is_blocked(board, cell):
        board.veil[cell] |= SOLID
    elif is_any(board, cell, BUILDINGS):
        board.veil[cell] |= BUILDING


@rule
def sees(board: Board, a: int, b: int) -> bool:
    """Line of sight (§14, ruling 2): full cover, buildings and smoke block it."""
    return clear_line(board, a, b, SOLID | SMOKE)


@rule
def clear_line(board: Board, a: int, b: int, veils: int) -> bool:
    """Whether the line between two centres crosses no cell with one of these veils (ruling 2).

    Buildings block it too, unless both ends are on roofs; but nobody's own roof is in the way.
    Where it passes exactly through a corner, both cells at that corner must block it.
    """
    if a == b:
        return True
    if on_roof(board, b):
        a, b = b, a
    off_the_roof = veils if on_roof(board, b) else veils | BUILDING
    columns, rows, across, down = _heading(a, b)
    lean = columns - rows  # above 0 if the line leaves a cell by its side, 0 if by its corner
    while True:
        veils = where(on_roof(board, a), veils, off_the_roof)
        if lean == 0:
            if board.veil[a + across] & veils and board.veil[a + down] & veils:
                return False
            a, lean = a + down, 2 * columns
        a += where(lean > 0, across, down)
        lean += where(lean > 0, -2 * rows, 2 * columns)
        if a == b:
            return True
        if board.veil[a] & veils:
            return False


@inlined
def _heading(a: int, b: int) -> tuple[int, int, int, int]:
    """How many columns and rows lie between two cells, and the step towards `b` along each."""
    east, south = column(b) - column(a), row(b) - row(a)
    return abs(east), abs(south), where(east > 0, 1, -1), where(south > 0, PITCH, -PITCH)


@inlined
def cover(board: Board, target: int, attacker: int) -> int:
    """§14, ruling 2: the best of the target's own cell and those on the line next to it."""
    beside, corner = _next_on_line(target, attacker)
    level = max(_cover_in(board, target), _cover_in(board, beside), _cover_in(board, corner))
    if level == LIGHT_COVER and height(board, attacker) > height(board, target):
        return NO_COVER
    return level


@inlined
def _cover_in(board: Board, cell: int) -> int:
    return wide(COVER[board.terrain[cell]])


@inlined
def _next_on_line(a: int, b: int) -> tuple[int, int]:
    """The neighbours of `a` that lie between it and `b`: one at its side and one at its corner.

    `a` stands in for one that the line misses. This is hot, so it has no branches.
    """
    columns, rows, across, down = _heading(a, b)
    major, minor = max(columns, rows), min(columns, rows)
    apart, ahead = major > 1, where(columns == major, across, down)
    beside = where(apart & (major > minor), ahead, 0)
    corner = where(apart & (3 * minor > major), across + down, 0)
    return a + beside, a + corner


@rule
def in_cover(board: Board, cell: int) -> bool:
    """In or next to cover of any kind, whoever is looking. Hide (§9) and §25 ask this."""
    shelters = SHELTERS if on_roof(board, cell) else SHELTERS | BUILDINGS
    return _terrain_around(board, cell) & shelters != 0


@inlined
def _terrain_around(board: Board, cell: int) -> int:
    """The set of the kinds in a cell and its neighbours."""
    kinds = 1 << wide(board.terrain[cell])
    for direction in range(len(STEPS)):
        kinds |= 1 << wide(board.terrain[cell + STEPS[direction]])
    return kinds


@rule
def in_arc(origin: int, direction: int, cell: int, doubled: bool) -> bool:
    """Within a quarter circle that faces `direction`, or a half circle if `doubled` (ruling 11)."""
    east, south = column(cell) - column(origin), row(cell) - row(origin)
    ahead = east * wide(EAST[direction]) + south * wide(SOUTH[direction])
    aside = east * wide(SOUTH[direction]) - south * wide(EAST[direction])
    return ahead >= (0 if doubled else abs(aside))


@rule
def towards(origin: int, cell: int) -> int:
    """The direction that points most nearly at a cell."""
    east, south = column(cell) - column(origin), row(cell) - row(origin)
    best, most = 0, 0
    for direction in range(len(DIRECTIONS)):
        ahead = east * wide(EAST[direction]) + south * wide(SOUTH[direction])
        ahead *= 7 if direction < FIRST_DIAGONAL else 5  # a diagonal step is 7/5 as long
        if ahead > most:
            best, most = direction, ahead
    return best


def cell_name(cell: int) -> str:
    """Column and row, from 1, as in "12/30"."""
    return f"{column(cell) + 1}/{row(cell) + 1}"
