"""The table (§14): its cells, ranges, terrain, sight and cover."""

from math import ceil, hypot
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.core.branchless import where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int8, Record, wide

SIZE = 36
PITCH = SIZE + 2  # a border of EDGE cells spares every loop its bounds checks
CELLS = PITCH * PITCH
OFF_TABLE = 0  # one of those cells
DEPLOYMENT_DEPTH = 6
MAX_DOORS = 8
MAX_POSTS = 12

# DOORWAY and BREACH are openings that nobody has been through; then they become a THRESHOLD.
(
    OPEN, LIGHT, HEAVY, DIFFICULT, PLATFORM, ROOF, STAIRS,
    DOORWAY, BREACH, THRESHOLD, DOOR, WALL, EDGE,
) = TERRAINS = range(13)  # fmt: skip
HEIGHT = np.array([{PLATFORM: 2, ROOF: 3, STAIRS: 3}.get(kind, 0) for kind in TERRAINS])
COVER = np.array([{LIGHT: 1, HEAVY: 2}.get(kind, 0) for kind in TERRAINS])
OPENINGS = 1 << DOORWAY | 1 << BREACH | 1 << THRESHOLD
SHELTERS = 1 << LIGHT | 1 << HEAVY | 1 << DOOR | 1 << WALL
STRUCTURES = 1 << HEAVY | 1 << DOOR | 1 << WALL | OPENINGS

SOLID = 4  # in `Board.veil`, above the two bits that count a smoke cloud's rounds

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
    x, y = column(origin) + wide(PLACE_EAST[place]), row(origin) + wide(PLACE_SOUTH[place])
    return cell_at(x, y) if 0 <= x < SIZE and 0 <= y < SIZE else OFF_TABLE


@rule
def distance(a: int, b: int) -> int:
    """Inches between two centres, rounded up."""
    return wide(_RANGES[abs(row(a) - row(b)), abs(column(a) - column(b))])


@rule
def adjacent(a: int, b: int) -> bool:
    """The same cell, or one of its eight neighbours."""
    gap = abs(a - b)
    return gap <= 1 or PITCH - 1 <= gap <= PITCH + 1


@rule
def is_any(board: Board, cell: int, kinds: int) -> bool:
    return kinds >> wide(board.terrain[cell]) & 1 == 1


@rule
def height(board: Board, cell: int) -> int:
    return wide(HEIGHT[board.terrain[cell]])


@rule
def lay(board: Board, cell: int, kind: int) -> None:
    board.terrain[cell] = kind
    board.veil[cell] = wide(board.veil[cell]) % SOLID + (SOLID if kind >= DOOR else 0)


@rule
def clear_line(board: Board, a: int, b: int, veils: int) -> bool:
    """Whether the line between two centres crosses no cell with one of these veil bits.

    Where it passes exactly through a corner, both cells at that corner must block it.
    """
    if a == b:
        return True
    east, south = column(b) - column(a), row(b) - row(a)
    across, down = where(east > 0, 1, -1), where(south > 0, PITCH, -PITCH)
    east, south = abs(east), abs(south)
    lean = east - south
    while True:
        if lean == 0:
            if board.veil[a + across] & veils and board.veil[a + down] & veils:
                return False
            a, lean = a + down, 2 * east
        a += where(lean > 0, across, down)
        lean += where(lean > 0, -2 * south, 2 * east)
        if a == b:
            return True
        if board.veil[a] & veils:
            return False


@rule
def sees(board: Board, a: int, b: int) -> bool:
    return clear_line(board, a, b, 2 * SOLID - 1)


@inlined
def cover(board: Board, target: int, attacker: int) -> int:
    """0, 1 (light) or 2 (heavy): from the target's own cell, or one on the line next to it."""
    east, south = column(attacker) - column(target), row(attacker) - row(target)
    across, down = where(east > 0, 1, -1), where(south > 0, PITCH, -PITCH)
    major, minor = max(abs(east), abs(south)), min(abs(east), abs(south))
    beside = where((major > 1) & (major > minor), where(abs(east) == major, across, down), 0)
    corner = where((major > 1) & (3 * minor > major), across + down, 0)
    level = max(
        wide(COVER[board.terrain[target]]),
        wide(COVER[board.terrain[target + beside]]),
        wide(COVER[board.terrain[target + corner]]),
    )
    if level == 1 and height(board, attacker) > height(board, target):
        return 0
    return level


@rule
def in_cover(board: Board, cell: int) -> bool:
    """In or next to cover of any kind, whoever is looking."""
    around = 1 << wide(board.terrain[cell])
    for direction in range(len(STEPS)):
        around |= 1 << wide(board.terrain[cell + STEPS[direction]])
    return around & SHELTERS != 0


@rule
def in_arc(origin: int, direction: int, cell: int, doubled: bool) -> bool:
    """Within a quarter circle that faces `direction`, or a half circle if `doubled`."""
    east, south = column(cell) - column(origin), row(cell) - row(origin)
    ahead = east * wide(EAST[direction]) + south * wide(SOUTH[direction])
    aside = east * wide(SOUTH[direction]) - south * wide(EAST[direction])
    return ahead >= (0 if doubled else abs(aside))


def cell_name(cell: int) -> str:
    """Column and row, from 1, as in "12/30"."""
    return f"{column(cell) + 1}/{row(cell) + 1}"
