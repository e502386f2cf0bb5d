"""Maps that users draw, as text or in a spreadsheet."""

import csv
import io
from pathlib import Path

import pytest

import ot_envs
from ot_envs.games.tactics.data.mapfile import load_map
from tests.games.tactics.cases import OUTPOST
from tests.games.tactics.positions import SOLO
from tests.support import refusal

TEXT = Path(OUTPOST).read_text(encoding="utf-8")
TITLE, *ROWS = TEXT.splitlines()
DOTTED = [list(row) for row in ROWS]
BLANKED = [[symbol.strip(".") for symbol in row] for row in ROWS]
USED = [row[:33] for row in BLANKED[:32]]  # a spreadsheet saves no blank rows or columns at its end
LETTERS = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", *(f"A{letter}" for letter in "ABCDEFGHIJ")]


def saved(cells, delimiter=",", **dialect):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **dialect).writerows(cells)
    return text.getvalue()


def written(folder, text, name="map.txt"):
    (path := folder / name).write_text(text, encoding="utf-8", newline="")
    return path


def edited(cells, x, y, text):
    return [[text if (i, j) == (x, y) else c for i, c in enumerate(r)] for j, r in enumerate(cells)]


def test_a_drawn_map_is_read_symbol_for_symbol(tmp_path):
    def shown(given):
        lines = ot_envs.new_game(SOLO, seed=0, map=given).describe().splitlines()
        return [line[3:][::2] for line in lines[4:40]]

    expected = [row.replace("G", ".") for row in ROWS]
    assert shown(OUTPOST) == shown(TEXT) == expected
    assert shown(written(tmp_path, saved(USED, ";"), "map.csv")) == expected
    assert shown(TEXT.replace("HHH", "LLL")) == [row.replace("HHH", "LLL") for row in expected]


@pytest.mark.parametrize(
    "text",
    [
        "\r\n\r\n".join(" ".join(line) for line in TEXT.splitlines()),
        "\n".join(f"{row[:18]}, {row[18:]} ; row {y}, a comment" for y, row in enumerate(ROWS)),
        saved([[row] for row in ROWS], quoting=csv.QUOTE_ALL),
    ],
)
def test_spaces_commas_quotes_and_comments_in_a_text_are_ignored(text, tmp_path):
    assert load_map(written(tmp_path, text)).split() == ROWS


SHEETS = {
    "dots": DOTTED,
    "blanks": BLANKED,
    "the used range": USED,
    "a wider range": [[*row, "", ""] for row in BLANKED] + [[""] * 38] * 3,
    "rows cut short": [",".join(row).rstrip(",").split(",") if any(row) else [] for row in BLANKED],
    "dots and blanks": [(BLANKED if y % 3 else DOTTED)[y] for y in range(36)],
    "spaces": [[f" {cell}\xa0" for cell in row] for row in BLANKED],
    "a margin": [[""] * 38] * 2 + [["", "", *row] for row in DOTTED],
    "empty lines between": [line for row in BLANKED for line in (row, [])],
    "a title": [[TITLE], *BLANKED],
    "a title and a gap": [["Outpost", *[""] * 35], [""] * 36, *DOTTED],
    "column letters": [LETTERS, *BLANKED],
    "numbered": [["", *range(1, 37)], *([y, *row] for y, row in enumerate(BLANKED, 1))],
    "guarded formulas": [[{"+": "'+", "/": '="/"'}.get(c, c) for c in row] for row in BLANKED],
}


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_spreadsheet_reads_like_the_text(sheet, delimiter, quoting, tmp_path, monkeypatch):
    monkeypatch.setattr("ot_envs.games.tactics.data.mapfile._check_paths", lambda board: None)
    text = saved(SHEETS[sheet], delimiter, quoting=quoting)
    assert load_map(written(tmp_path, "\ufeff" + text, "map.csv")).split() == ROWS
    assert load_map(text).split() == ROWS


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (edited(USED, 27, 2, "*"), "line 3: unknown symbol '*' in cell AB3"),
        (edited(USED, 0, 0, "x"), "line 1: unknown symbol 'x' in cell A1 (letter case counts)"),
        (edited(USED, 2, 0, "HHH"), "cell C1 holds 'HHH'; a cell takes one symbol"),
        (edited(USED, 17, 6, "#NAME?"), "cell R7 holds '#NAME?'"),
        ([*BLANKED, ["", "", "L"], ["#"]], "cell C37 holds 'L', beyond the 36 rows"),
        ([BLANKED[0], [*BLANKED[1], "H"], *BLANKED[2:]], "cell AK2 holds 'H', beyond"),
        ([["Outpost"], *USED], "line 1: with text above the map"),
        ([["Outpost"], [""] * 36, *BLANKED], "line 1: with text above the map"),
        ([*USED[:5], [], *USED[5:]], "line 6: an empty line may or may not be a row"),
        (DOTTED[:35], "it has 35 rows"),
        ([DOTTED[0], DOTTED[1][1:], *DOTTED[2:]], "line 2: the row has 35 cells"),
        ([[""] * 36] * 36, "every cell is blank"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_cause(cells, cause, tmp_path):
    with refusal("map.csv", cause):
        load_map(written(tmp_path, saved(cells, ";"), "map.csv"))


def test_a_quote_that_is_never_closed_is_refused(tmp_path):
    with refusal("quotation mark"):
        load_map(written(tmp_path, '"' + saved(BLANKED) * 100))


def test_a_workbook_is_refused_with_the_way_out(tmp_path):
    with refusal("save the map's sheet as CSV"):
        load_map(written(tmp_path, "PK\3\4\0", "map.xlsx"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HHH.......L", "HH*.......L", "line 3: unknown symbol '*'"),
        ("HHH.......L", "HH.......L", "line 3: the row has 35 symbols"),
        ("HHH.......L", "HH;.......L", "4 symbols before the semicolon"),
        ("." * 36 + "\n", "", "35 rows"),
        ("....O", ".....", "needs one O"),
        ("X...L", "XX..L", "needs one X"),
        (
            "X...L" + "LLL" + "." * 18 + "HHHH......\n" + "." * 36,
            "X" + "." * 35 + "\n" + "#" * 36,
            "southern",
        ),
        ("." * 36, "+" * 36, "38 doors"),
    ],
)
def test_a_bad_map_is_refused_with_the_cause(tmp_path, old, new, cause):
    with refusal("map.txt", cause):
        ot_envs.new_game(SOLO, seed=0, map=written(tmp_path, TEXT.replace(old, new, 1)))
