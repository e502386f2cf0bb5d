"""A map as a spreadsheet saves it: one symbol a cell, and blank cells for open ground."""

import csv
import io
import re
from collections.abc import Container
from string import ascii_uppercase
from typing import NamedTuple

from ot_envs.errors import InputError, quoted

from ..rules.terrain.board import SIZE

OPEN_GROUND = "."
# Excel takes a + for a formula and a / for its menu, so they get typed as '+ or ="+".
_GUARDED = re.compile(r"""'(.)|="(.)\"""")
_DELIMITER_LINE = re.compile(r'\A"?sep=(.)"?\n', re.IGNORECASE)  # a hint to Excel


class MapError(InputError):
    """What is wrong with a map, and on which line of its file if on any one."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class Cell(NamedTuple):
    text: str
    line: int
    column: int  # from 0

    def __str__(self) -> str:
        """Its name in the spreadsheet, as in "AJ36"."""
        letters, number = "", self.column + 1
        while number:
            number, letter = divmod(number - 1, len(ascii_uppercase))
            letters = ascii_uppercase[letter] + letters
        return f"cell {letters}{self.line}"


class _Row(NamedTuple):
    line: int
    width: int  # in cells, blank ones included; 0 for an empty line
    filled: list[Cell]


def delimiter_of(text: str) -> str | None:
    """What parts the cells, if the text is a spreadsheet's: about every other character is one."""
    delimiter = max(",;\t", key=text.count)
    others = len(re.sub(r'[\s",;]', "", text))
    return delimiter if 2 * text.count(delimiter) > others else None


def read_sheet(text: str, delimiter: str, symbols: Container[str]) -> list[list[Cell]]:
    """The map's rows of cells. Whatever may have been meant in two ways is refused."""
    rows = _rows(_DELIMITER_LINE.sub("", text), delimiter)
    headings = _headings(rows, symbols)
    rows = _without_spacing([row for row in rows if row.line > headings])
    filled = [cell for row in rows for cell in row.filled]
    if not filled:
        raise MapError("every cell is blank")

    labelled = all(row.filled and row.filled[0].text.isdecimal() for row in rows)
    if labelled:
        rows = [row._replace(filled=row.filled[1:]) for row in rows]
    top = _start([y for y, row in enumerate(rows) if row.filled], 0)
    left = _start([cell.column for row in rows for cell in row.filled], int(labelled))
    if headings and len(rows) != SIZE and not (len(rows) > SIZE and rows[top + SIZE - 1].filled):
        raise MapError(
            "with text above the map, its blank rows cannot be counted; start it in cell A1",
            headings,
        )
    _check_bounds(rows, top, left)
    return _fill_out(rows[top : top + SIZE], left)


def _rows(text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [_row(line, cells) for line, cells in enumerate(reader, 1)]
    except csv.Error:  # the field that it opens has outgrown the reader
        raise MapError("a quotation mark is never closed") from None


def _row(line: int, cells: list[str]) -> _Row:
    typed = [(column, text) for column, cell in enumerate(cells) if (text := cell.strip())]
    filled = [Cell(_unguarded(text), line, column) for column, text in typed]
    return _Row(line, len(cells) if typed or len(cells) > 1 else 0, filled)


def _unguarded(text: str) -> str:
    guarded = _GUARDED.fullmatch(text)
    return guarded[1] or guarded[2] if guarded else text


def _headings(rows: list[_Row], symbols: Container[str]) -> int:
    """The last line of the titles and column labels above the map, or 0."""
    last = 0
    for row in rows:
        drawn = sum(all(letter in symbols for letter in cell.text) for cell in row.filled)
        worded = any(len(cell.text) > 1 for cell in row.filled)
        is_label = len(row.filled) == 1 and row.filled[0].text.isdecimal()
        if worded and not is_label and 2 * drawn < len(row.filled):
            last = row.line
        elif row.filled:
            break
    return last


def _without_spacing(rows: list[_Row]) -> list[_Row]:
    """An empty line only spaces the rows out, unless blank cells are left off the ends of rows."""
    written = [row for row in rows if row.width]
    rows = [row for row in rows if written and row.line <= written[-1].line]
    if len(written) in (SIZE, len(rows)):
        return written
    if len(rows) == SIZE or len({row.width for row in written}) > 1:
        return rows
    raise MapError(
        "an empty line may or may not be a row of open ground; delete it, or put a dot in it",
        next(row.line for row in rows if not row.width),
    )


def _start(used: list[int], first: int) -> int:
    """The map's first row or column. A margin is skipped only around a map that is all there."""
    return min(used) if used and max(used) - min(used) + 1 == SIZE else first


def _check_bounds(rows: list[_Row], top: int, left: int) -> None:
    for y, row in enumerate(rows):
        for cell in row.filled:
            if y >= top + SIZE or cell.column >= left + SIZE:
                raise MapError(
                    f"{cell} holds {quoted(cell.text)}, beyond the {SIZE} rows and columns",
                    cell.line,
                )


def _fill_out(rows: list[_Row], left: int) -> list[list[Cell]]:
    """A spreadsheet leaves off blank rows and columns at its end; a map without blanks is whole."""
    if all(len(row.filled) == min(row.width - left, SIZE) for row in rows):
        return [row.filled for row in rows]
    lines = [row.line for row in rows]
    lines += range(lines[-1] + 1, lines[-1] + 1 + SIZE - len(lines))
    filled = {(cell.line, cell.column): cell for row in rows for cell in row.filled}
    return [
        [filled.get((line, x), Cell(OPEN_GROUND, line, x)) for x in range(left, left + SIZE)]
        for line in lines
    ]
