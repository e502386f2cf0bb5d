"""Maps made from one number (§25).

The board is six blocks by six. From the south: Insertion, Approach, the open Kill zone, and a
walled compound that is the Objective zone. Extraction is on a flank. A piece of terrain keeps to
the middle of its block, so the lanes between blocks always join everything up.
"""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import Grid, Record, clear, scratch
from ot_envs.core.streams import below

from .board import (
    CELLS,
    DIFFICULT,
    DOOR,
    DOORWAY,
    EDGE,
    HEAVY,
    LIGHT,
    MAX_POSTS,
    OPEN,
    PITCH,
    PLATFORM,
    ROOF,
    SIZE,
    STAIRS,
    WALL,
    Board,
    cell_at,
    lay,
)

MAP_SEEDS = 1 << 30
_BLOCK, _BLOCKS, COMPOUND = 6, 6, 8
_FEWEST_HARD, _MOST_HARD = 8, 12  # pieces of hard cover, the compound among them
_NORTH_ROW = bits.of(range(_BLOCKS))
_SOUTH_ROW = bits.of(range(_BLOCKS * (_BLOCKS - 1), _BLOCKS * _BLOCKS))
_CONTAMINATED = OPEN
_SOFT = (LIGHT, LIGHT, LIGHT, LIGHT, LIGHT, DIFFICULT, DIFFICULT, PLATFORM, ROOF, _CONTAMINATED)
_KEPT_CLEAR = 6  # blocks: the compound's four, and the Kill zone before it
SPARE_BLOCKS = _BLOCKS * _BLOCKS - _KEPT_CLEAR - (_MOST_HARD - 1) - len(_SOFT)
POST_MARGIN = 6  # inches outside the compound that are always on the board
# Where a pack names none.
POSTS = ((2, 2), (5, 9), (5, 5), (-2, 6), (9, 6), (1, 9), (3, -2), (-3, 1), (10, 1))


class Layout(Record):
    """What a scenario asks of its maps."""

    centred: bool  # the compound is midway between the two edges
    locked: bool  # it has a door in every wall, and no gateway
    post_count: int
    posts: Annotated[Grid[int], MAX_POSTS, 2]  # east and south of its north-west corner


class _Draws(Record):
    seed: int
    made: int


@rule
def _next(draws: _Draws, limit: int) -> int:
    draws.made += 1
    return below(draws.seed, draws.made, limit)


@rule
def blank(board: Board) -> None:
    clear(board)
    for i in range(PITCH):
        board.terrain[i] = board.terrain[CELLS - 1 - i] = EDGE
        board.terrain[i * PITCH] = board.terrain[i * PITCH + PITCH - 1] = EDGE


@rule
def generate(board: Board, seed: int, layout: Layout, extra_light_cover: int) -> None:
    """Five zones, and 8 to 12 pieces of hard cover (§25)."""
    draws = scratch(_Draws)
    draws.seed = seed
    blank(board)
    across, down = 1 + _next(draws, 3), 2 if layout.centred else 1
    _build_compound(board, draws, layout, across * _BLOCK + 2, down * _BLOCK + 2)
    flank = _next(draws, 2) if across == 2 else across % 3
    board.extraction = cell_at(flank * (SIZE - 1), 14 + _next(draws, 10))

    free = bits.first(_BLOCKS * _BLOCKS)
    for block_row in range(down, down + 3):  # the compound, and the Kill zone before it
        for block_column in (across, across + 1):
            free = bits.without(free, block_row * _BLOCKS + block_column)
    hard = _FEWEST_HARD - 1 + _next(draws, _MOST_HARD - _FEWEST_HARD + 1)
    for piece in range(hard + len(_SOFT) + extra_light_cover):
        blocks = free
        if piece < 4:  # both deployment zones are defensible
            blocks &= _SOUTH_ROW if piece % 2 else _NORTH_ROW
        block = bits.nth(blocks, _next(draws, bits.count(blocks)))
        free = bits.without(free, block)
        kind = _kind_of(piece, hard)
        _place(board, draws, block % _BLOCKS * _BLOCK + 1, block // _BLOCKS * _BLOCK + 1, kind)


@rule
def _kind_of(piece: int, hard: int) -> int:
    """The hard pieces come first, and every third of them is a wall."""
    if piece < hard:
        return WALL if piece % 3 == 2 else HEAVY
    return _SOFT[piece - hard] if piece - hard < len(_SOFT) else LIGHT


@rule
def _build_compound(board: Board, draws: _Draws, layout: Layout, x: int, y: int) -> None:
    """Four walls: two with a locked door, and two with a gateway or more such doors."""
    corner, last = cell_at(x, y), COMPOUND - 1
    gated = _next(draws, 2)
    for wall in range(4):
        along = 1 if wall < 2 else PITCH
        start = corner + wall % 2 * last * (PITCH + 1 - along)
        for i in range(COMPOUND):
            lay(board, start + i * along, WALL)
        gap = start + (2 + _next(draws, 3)) * along
        if wall // 2 == gated and not layout.locked:
            lay(board, gap, DOORWAY)
            lay(board, gap + along, DOORWAY)
        else:
            lay(board, gap, DOOR)
            board.doors[board.door_count] = gap
            board.door_count += 1
    board.objective = cell_at(x + 3 + _next(draws, 2), y + 3 + _next(draws, 2))
    board.post_count = layout.post_count
    for post in range(layout.post_count):
        board.posts[post] = cell_at(x + layout.posts[post, 0], y + layout.posts[post, 1])


@rule
def _place(board: Board, draws: _Draws, x: int, y: int, kind: int) -> None:
    """Put one piece inside the four by four cells from (x, y)."""
    width, depth = 3, 3
    if kind == WALL or kind == HEAVY or kind == LIGHT:
        width, depth = 3 + _next(draws, 2), 1
        if _next(draws, 3) == 0:
            width, depth = depth, width
    corner = cell_at(x + _next(draws, 5 - width), y + _next(draws, 5 - depth))
    for i in range(width * depth):
        cell = corner + i // width * PITCH + i % width
        lay(board, cell, kind)
        board.contaminated[cell] = kind == _CONTAMINATED
    if kind == ROOF:
        lay(board, corner + 2 * PITCH * _next(draws, 2) + 1, STAIRS)
