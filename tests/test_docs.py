"""The manual's snippets run, and its rule tables point at real tests."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from experiments import reference
from ot_agents.cli import main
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
    for command in commands(page):
        monkeypatch.setattr(sys, "argv", command)
        with pytest.raises(SystemExit) as stop:
            main()
        assert not stop.value.code, command


@every_page
def test_links_and_named_tests_exist(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/*.py"))
    named = re.findall(r"`(test_\w+)`", text)
    assert [test for test in named if f"def {test}(" not in tests] == []


def test_the_reference_pages_are_what_the_code_gives():
    kept = {page: page.read_text(encoding="utf-8") for page in ROOT.glob("docs/reference/*.md")}
    assert kept == reference.pages(), "run: python -m experiments.reference"
