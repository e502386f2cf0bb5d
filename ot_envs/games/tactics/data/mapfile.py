"""Maps as text: 36 lines of 36 symbols, north at the top."""

import os
import unicodedata
from collections.abc import Sequence

from ot_envs.config.files import read_text
from ot_envs.config.names import words
from ot_envs.core.records import scratch
from ot_envs.errors import InputError

from ..rules.state import SIDE_SLOTS
from ..rules.terrain import board as terrain
from ..rules.terrain.board import (
    DEPLOYMENT_DEPTH,
    MAX_DOORS,
    MAX_POSTS,
    SIZE,
    Board,
    cell_at,
    cell_name,
    lay,
)
from ..rules.terrain.charts import chart, way
from ..rules.terrain.maps import blank
from ..rules.terrain.paths import FAR, Field

GENERATED = "generated"
# In lower case, a letter is the same terrain, contaminated. "c" is contaminated open ground.
LEGEND = {
    ".": terrain.OPEN,
    "L": terrain.LIGHT,
    "H": terrain.HEAVY,
    "D": terrain.DIFFICULT,
    "P": terrain.PLATFORM,
    "R": terrain.ROOF,
    "S": terrain.STAIRS,
    "/": terrain.DOORWAY,
    "+": terrain.DOOR,
    "#": terrain.WALL,
}
_MARKERS = "OXG"  # the objective, the extraction point and a guard post, each on open ground
_SYMBOLS = "".join(LEGEND) + _MARKERS + "clhdprs"
_SYMBOL_OF = {kind: symbol for symbol, kind in LEGEND.items()}
_ROOM = 2 * SIDE_SLOTS  # cells that a deployment zone needs, whoever stands in it already


def symbol(board: Board, cell: int) -> str:
    drawn = _SYMBOL_OF.get(board.terrain[cell], "/")
    return drawn.lower().replace(".", "c") if board.contaminated[cell] else drawn


def load_map(given: object) -> object:
    """The `map` option as checked rows, so that a game does not depend on a file staying put.

    Text of several lines is the map itself. Blank lines, spaces, commas and whatever follows a
    semicolon are ignored.
    """
    if not isinstance(given, str | os.PathLike):
        return given
    path = os.fspath(given).strip()
    if words(path) == (GENERATED,):
        return GENERATED
    path, text = ("text", path) if "\n" in path else (path, read_text(path, "map"))
    rows = []
    # A word processor turns three dots into one character.
    for number, line in enumerate(unicodedata.normalize("NFKC", text).split("\n"), 1):
        if symbols := "".join(line.partition(";")[0].replace(",", " ").split()):
            _check_row(f"map {path}, line {number}", symbols, ";" in line)
            rows.append(symbols)
    if len(rows) != SIZE:
        raise InputError(f"map {path} has {len(rows)} rows; it needs {SIZE}")
    board = scratch(Board)
    lay_out(board, rows, path)
    _check_paths(path, board)
    return "\n".join(rows)


def lay_out(board: Board, rows: Sequence[str], path: str = "text") -> None:
    blank(board)
    marked: dict[str, list[int]] = {marker: [] for marker in _MARKERS + "+"}
    for y, symbols in enumerate(rows):
        for x, drawn in enumerate(symbols):
            lay(board, cell_at(x, y), LEGEND.get(drawn.upper(), terrain.OPEN))
            board.contaminated[cell_at(x, y)] = drawn.islower()
            marked.get(drawn, []).append(cell_at(x, y))
    _place_markers(path, board, marked)


def _check_row(where: str, symbols: str, commented: bool) -> None:
    if strange := [drawn for drawn in symbols if drawn not in _SYMBOLS]:
        hint = " (letter case counts)" if strange[0].swapcase() in _SYMBOLS else ""
        raise InputError(
            f"{where}: unknown symbol {strange[0]!r}{hint}; choose from: {' '.join(_SYMBOLS)}"
        )
    if len(symbols) != SIZE:
        before = " before the semicolon, which starts a comment" if commented else ""
        raise InputError(f"{where} has {len(symbols)} symbols{before}; it needs {SIZE}")


def _place_markers(path: str, board: Board, marked: dict[str, list[int]]) -> None:
    for marker, what in (("O", "objective"), ("X", "extraction point")):
        if len(marked[marker]) != 1:
            raise InputError(
                f"map {path} needs one {marker}, the {what}, not {len(marked[marker])}"
            )
    for marker, what, most in (("G", "guard posts", MAX_POSTS), ("+", "doors", MAX_DOORS)):
        if len(marked[marker]) > most:
            raise InputError(f"map {path} has {len(marked[marker])} {what}; the limit is {most}")
    board.objective, board.extraction = marked["O"][0], marked["X"][0]
    posts = sorted(marked["G"] or marked["O"], key=lambda p: terrain.distance(p, board.objective))
    board.post_count, board.door_count = len(posts), len(marked["+"])
    for i, cell in enumerate(posts):
        board.posts[i] = cell
    for i, cell in enumerate(marked["+"]):
        board.doors[i] = cell


def _check_paths(path: str, board: Board) -> None:
    field = scratch(Field)
    chart(board, board.objective, field)
    for cell in (board.extraction, *list(board.posts)[: board.post_count]):
        if way(field, cell) == FAR:
            raise InputError(f"map {path}: no path leads from {cell_name(cell)} to the objective")
    for edge, top in (("northern", 0), ("southern", SIZE - DEPLOYMENT_DEPTH)):
        zone = [cell_at(x, top + y) for y in range(DEPLOYMENT_DEPTH) for x in range(SIZE)]
        room = sum(way(field, c) < FAR and board.terrain[c] < terrain.DOOR for c in zone)
        if room < _ROOM:
            raise InputError(
                f"map {path}: {room} cells of the {DEPLOYMENT_DEPTH} {edge} rows have a path "
                f"to the objective; deployment needs {_ROOM}"
            )
