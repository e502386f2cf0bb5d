"""Maps as users draw them: 36 rows of 36 symbols, north at the top."""

import os
import re
import unicodedata
from collections.abc import Sequence

from ot_envs.config.files import PathLike, read_text
from ot_envs.config.names import words
from ot_envs.core.records import scratch
from ot_envs.errors import InputError, quoted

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
from .sheets import OPEN_GROUND, Cell, MapError, delimiter_of, read_sheet

GENERATED = "generated"
# In lower case, a letter is the same terrain, contaminated. "c" is contaminated open ground.
LEGEND = {
    OPEN_GROUND: terrain.OPEN,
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
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_ROOM = 2 * SIDE_SLOTS  # cells that a deployment zone needs, whoever stands in it already


def symbol(board: Board, cell: int) -> str:
    drawn = _SYMBOL_OF.get(board.terrain[cell], "/")
    return drawn.lower().replace(".", "c") if board.contaminated[cell] else drawn


def load_map(given: object) -> object:
    """The `map` option as checked rows, so that a game does not depend on a file staying put.

    Text of several lines is the map itself.
    """
    if not isinstance(given, str | os.PathLike):
        return given
    typed = os.fspath(given)
    path = typed.strip()
    if words(path) == (GENERATED,):
        return GENERATED
    path, text = ("text", typed) if "\n" in path else (path, read_map_file(path))
    try:
        return "\n".join(parse_map(text))
    except MapError as error:
        line = f", line {error.line}" if error.line else ""
        raise InputError(f"map {path}{line}: {error}") from None


def read_map_file(path: PathLike, what: str = "map") -> str:
    if os.fspath(path).lower().endswith(_WORKBOOKS):
        raise InputError(f"{what} {path} is a workbook; save the map's sheet as CSV")
    return read_text(path, what)


def parse_map(text: str) -> list[str]:
    """The rows of a playable map, from lines of symbols or from a spreadsheet's cells."""
    # A word processor turns three dots into one character.
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n")
    lines, delimiter = _lines(text), delimiter_of(text)
    whole = len(lines) == SIZE and all(len(symbols) == SIZE for symbols in lines.values())
    if delimiter and not whole:
        rows = [_sheet_row(cells) for cells in read_sheet(text, delimiter, _SYMBOLS)]
    else:
        rows = [_text_row(text, line, symbols) for line, symbols in lines.items()]
    if len(rows) != SIZE:
        raise MapError(f"it has {len(rows)} rows, and needs {SIZE}")
    board = scratch(Board)
    lay_out(board, rows)
    _check_paths(board)
    return rows


def _lines(text: str) -> dict[int, str]:
    """By line number, without blank lines, spaces, commas, quotes and what follows a semicolon."""
    lines = (re.sub(r'[\s,"]|;.*', "", line) for line in text.split("\n"))
    return {number: symbols for number, symbols in enumerate(lines, 1) if symbols}


def _text_row(text: str, line: int, symbols: str) -> str:
    for drawn in symbols:
        _check_symbol(drawn, "", line)
    if len(symbols) != SIZE:
        commented = ";" in text.split("\n")[line - 1]
        before = " before the semicolon, which starts a comment" if commented else ""
        raise MapError(f"the row has {len(symbols)} symbols{before}, and needs {SIZE}", line)
    return symbols


def _sheet_row(cells: list[Cell]) -> str:
    for cell in cells:
        if len(cell.text) > 1:
            raise MapError(f"{cell} holds {quoted(cell.text)}; a cell takes one symbol", cell.line)
        _check_symbol(cell.text, f" in {cell}", cell.line)
    if len(cells) != SIZE:
        raise MapError(f"the row has {len(cells)} cells, and needs {SIZE}", cells[0].line)
    return "".join(cell.text for cell in cells)


def _check_symbol(drawn: str, place: str, line: int) -> None:
    if drawn not in _SYMBOLS:
        hint = " (letter case counts)" if drawn.swapcase() in _SYMBOLS else ""
        choices = " ".join(_SYMBOLS)
        raise MapError(f"unknown symbol {drawn!r}{place}{hint}; choose from: {choices}", line)


def lay_out(board: Board, rows: Sequence[str]) -> None:
    blank(board)
    marked: dict[str, list[int]] = {marker: [] for marker in _MARKERS + "+"}
    for y, symbols in enumerate(rows):
        for x, drawn in enumerate(symbols):
            lay(board, cell_at(x, y), LEGEND.get(drawn.upper(), terrain.OPEN))
            board.contaminated[cell_at(x, y)] = drawn.islower()
            marked.get(drawn, []).append(cell_at(x, y))
    _place_markers(board, marked)


def _place_markers(board: Board, marked: dict[str, list[int]]) -> None:
    for marker, what in (("O", "objective"), ("X", "extraction point")):
        if len(marked[marker]) != 1:
            raise MapError(f"it needs one {marker}, the {what}, not {len(marked[marker])}")
    for marker, what, most in (("G", "guard posts", MAX_POSTS), ("+", "doors", MAX_DOORS)):
        if len(marked[marker]) > most:
            raise MapError(f"it has {len(marked[marker])} {what}; the limit is {most}")
    board.objective, board.extraction = marked["O"][0], marked["X"][0]
    posts = sorted(marked["G"] or marked["O"], key=lambda p: terrain.distance(p, board.objective))
    board.post_count, board.door_count = len(posts), len(marked["+"])
    for i, cell in enumerate(posts):
        board.posts[i] = cell
    for i, cell in enumerate(marked["+"]):
        board.doors[i] = cell


def _check_paths(board: Board) -> None:
    field = scratch(Field)
    chart(board, board.objective, field)
    for cell in (board.extraction, *list(board.posts)[: board.post_count]):
        if way(field, cell) == FAR:
            raise MapError(f"no path leads from {cell_name(cell)} to the objective")
    for edge, top in (("northern", 0), ("southern", SIZE - DEPLOYMENT_DEPTH)):
        zone = [cell_at(x, top + y) for y in range(DEPLOYMENT_DEPTH) for x in range(SIZE)]
        room = sum(way(field, cell) < FAR and not terrain.is_blocked(board, cell) for cell in zone)
        if room < _ROOM:
            raise MapError(
                f"{room} cells of the {DEPLOYMENT_DEPTH} {edge} rows have a path "
                f"to the objective; deployment needs {_ROOM}"
            )
