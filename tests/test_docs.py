"""The manual's snippets run, and its rule tables point at real tests."""

import io
import re
import shlex
import sys
from pathlib import Path

import pytest

import ot_agents
from experiments import reference
from ot_agents.cli import main
from ot_envs.engine.config import configure
from tests.support import run_python

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.stem)
def test_python_snippets_run(page, tmp_path):
    start = f"import os, sys; sys.path.append({str(ROOT)!r}); os.chdir({str(tmp_path)!r})"
    done = run_python("\n".join([start, *blocks(page, "python")]))
    assert b"Warning" not in done.stderr


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True) for line in lines if line.startswith("ot-envs ")]


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.stem)
def test_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    rows = (ROOT / "tests/games/tactics/outpost.txt").read_text(encoding="utf-8").splitlines()[1:]
    Path("mine.csv").write_text("\n".join(map(",".join, rows)))  # the reader's own map
    for command in commands(page):
        run(command, monkeypatch)


def run(command, monkeypatch):
    monkeypatch.setattr(sys, "argv", command)
    monkeypatch.setattr(sys, "stdin", io.StringIO())  # `play` saves and leaves
    with pytest.raises(SystemExit) as stop:
        main()
    assert not stop.value.code, command


def test_the_slurm_job_runs_at_a_smaller_size(tmp_path, monkeypatch):
    line = blocks(ROOT / "docs" / "rollouts.md", "bash")[0].splitlines()[-1]
    for old, new in (("$SLURM_ARRAY_TASK_ID", "7"), ("000000 ", " "), ("/shared", str(tmp_path))):
        line = line.replace(old, new)
    run(shlex.split(line), monkeypatch)
    assert len(list(tmp_path.glob("results/*70-*79.parquet"))) == 1


def test_the_typed_record_replays(tmp_path):
    (tmp_path / "typed.json").write_text(*blocks(ROOT / "docs" / "records.md", "json"))
    assert ot_agents.load_record(tmp_path / "typed.json").returns == {"operators": -1}


def test_the_ops_card_is_one_of_the_packs():
    (card,) = blocks(ROOT / "docs" / "games" / "phobos.md", "toml")
    assert card in configure("phobos").rules.pack_file.read_text(encoding="utf-8")


@every_page
def test_links_and_named_tests_exist(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", text):
        headings = re.findall(r"^#+ (.*)", (page.parent / (link or page)).read_text("utf-8"), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/*.py"))
    named = re.findall(r"`(test_\w+)`", text)
    assert [test for test in named if f"def {test}(" not in tests] == []


def test_the_reference_pages_are_what_the_code_gives():
    kept = {page: page.read_text(encoding="utf-8") for page in ROOT.glob("docs/reference/*.md")}
    assert kept == reference.pages(), "run: python -m experiments.reference"
