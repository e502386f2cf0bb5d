"""`ot-envs pack`."""

import json
import re
import sys
from pathlib import Path

import pytest

from ot_agents.cli import main
from ot_envs.engine.config import configure
from tests.games.tactics.cases import OUTPOST
from tests.suite.games import every_game
from tests.support import edited_pack


@pytest.fixture
def pack(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ot-envs", "pack", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, "".join(capsys.readouterr())

    return run


def line_with(path, text):
    whole = path.read_text(encoding="utf-8")
    return whole.count("\n", 0, whole.index(text)) + 1


@every_game
def test_the_shown_pack_is_commented_and_is_the_one_that_plays(name, pack, tmp_path):
    path = tmp_path / "new" / "mine.toml"
    assert pack("show", name, "--out", path)[0] == 0
    text = path.read_text(encoding="utf-8")
    assert pack("show", name) == (0, text)
    assert text.startswith("# ")
    code, out = pack("check", path, "--json")
    report = json.loads(out)
    assert (code, report["problems"], report["warnings"]) == (0, [], [])
    assert report["pack_hash"] == configure(name).pack_hash
    assert len(report["stand_ins"]) == len(re.findall(r"(?m)^[^#\n]*stand_in = true", text))


def test_show_writes_over_a_file_only_when_forced(pack, tmp_path):
    (path := tmp_path / "mine.toml").write_text("an evening's work")
    code, out = pack("show", "hvt", "--out", path)
    assert (code, path.read_text()) == (2, "an evening's work")
    assert "already exists" in out
    assert pack("show", "hvt", "--out", path, "--force")[0] == 0
    assert path.read_text(encoding="utf-8") == pack("show", "hvt")[1]


def test_the_stand_ins_that_remain_are_listed(pack, tmp_path):
    filled_in = [("\nstand_in = true", "")] * 11
    path = edited_pack(configure("operators").rules, tmp_path, *filled_in)
    code, out = pack("check", path)
    _, row, _, verdict = out.splitlines()
    assert row.split() == [str(line_with(path, '"Chronos"') - 1), "characters", "#10", "Chronos"]
    assert (code, "valid operators pack with 1 stand-in " in verdict) == (0, True)


# Each edit is (old, new, what is said about the line that it is on).
EDITS = {
    "hvt values": [
        ('archetype = "hacker"', 'archetype = "hakcer"', "did you mean 'hacker'"),
        ('"demo" }', '"demo", inti = true }', "did you mean 'init'"),
        ("name = 'Dario", "generic = 7, name = 'Dario", "operators #3.generic"),
        ("threshold = 2\n", "threshold = 3\n", "targets #1.threshold: 3 is no tier"),
        ("variables = [3, 4, 3, 4, 4, 3]", "variables = [3, 4]", "at least 6, not 2"),
    ],
    "hvt names": [
        ("Device Defusal", "hostage rescue", "scenarios #2"),
        ("Alexei Drobyshev", "GREGOR VANCHEV", "'GREGOR VANCHEV' appears twice"),
    ],
    "operators names": [
        ('name = "B1"', 'name = "a1"', "point_cards #4"),
        ('name = "Veteran"', 'name = "drone"', "characters #5.abilities #2"),
    ],
    "phobos names": [
        ('recruits = ["vehicle"]', 'recruits = ["tank"]', "installations #1.recruits"),
        ('terrain = "groove"', 'terrain = "grove"', "did you mean 'groove'"),
        ('terrain = "ridge"', 'terrain = "lava"', "map.cells #6"),
    ],
    "tactics names": [
        ('weapons = ["LMG", "Sidearm"]', 'weapons = ["LMG", "Colt"]', "npcs #3.weapons #2"),
        ("Wall Breaker + Shotgun", "Wall Breaker + Shotgnu", "did you mean 'Shotgun'"),
    ],
}


@pytest.mark.parametrize("case", EDITS)
def test_each_problem_is_named_with_its_line(case, pack, tmp_path):
    edits = EDITS[case]
    path = edited_pack(configure(case.split()[0]).rules, tmp_path, *(edit[:2] for edit in edits))
    code, out = pack("check", path)
    *problems, count = out.splitlines()
    assert (code, count) == (2, f"{len(edits)} problems")
    for _, new, said in edits:
        (problem,) = (problem for problem in problems if said in problem)
        assert problem.startswith(f"{path}:{line_with(path, new)}: ")


def test_a_flood_of_problems_is_cut_short(pack, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'game = "hvt"\n' + "".join(f"key{i} = 1\n" for i in range(150))
    )
    *problems, count = pack("check", path)[1].splitlines()
    assert (len(problems), count) == (100, "150 problems, of which 100 are shown")


def test_a_valid_pack_that_needs_other_options_gets_a_warning(pack, tmp_path):
    cards = ("Patrol", "Ambush", "Checkpoint", "Defectors", "Back Door", "Solar Flare")
    reserved = [(f'"{card}"', f'"{card}"\nstarts_in_reserve = true') for card in cards]
    code, out = pack("check", edited_pack(configure("phobos").rules, tmp_path, *reserved))
    assert code == 0
    assert re.search("warning: phobos .* ops_cards is 8, .* at most 7", out)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", 'game = "NAME"'),
        ('\ngame = "phoboss"', "line 2, unknown game"),
        ("[", "not valid TOML"),
    ],
)
def test_a_file_that_is_no_pack_gets_one_line(text, cause, pack, tmp_path):
    (path := tmp_path / "mine.toml").write_text(text)
    code, out = pack("check", path)
    assert (code, out.count("\n"), cause in out, str(path) in out) == (2, 1, True, True)


@pytest.mark.parametrize("name", ["map.csv", "map.txt", "map"])
def test_a_map_is_shown_as_it_is_read(name, pack, tmp_path):
    rows = Path(OUTPOST).read_text(encoding="utf-8").splitlines()[1:]
    sheet = "sep=;\n" + "\n".join(";".join(row).replace(".", "") for row in rows[:32])
    (path := tmp_path / name).write_text(sheet)
    code, out = pack("check", path)
    *shown, verdict = out.splitlines()
    assert [line[3::2] for line in shown] == rows
    assert (code, verdict) == (0, f"{path} is a valid tactics map with 2 doors and 6 guard posts")
    assert json.loads(pack("check", path, "--json")[1])["map"] == rows


def test_a_maps_problem_is_named_with_its_line(pack, tmp_path):
    text = Path(OUTPOST).read_text(encoding="utf-8").replace("RSR", "R*R")
    (path := tmp_path / "map.txt").write_text(text)
    code, out = pack("check", path)
    assert code == 2
    assert out.startswith(f"{path}:{line_with(path, 'R*R')}: unknown symbol '*'")


def test_a_pack_under_another_name_is_still_a_pack(pack, tmp_path):
    (path := tmp_path / "mine.txt").write_text(pack("show", "hvt")[1], encoding="utf-8")
    assert "is a valid hvt pack" in pack("check", path)[1]
