"""The example's page in Chromium, and the manual's snippets under Node."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.chromium import browser, page  # noqa: F401
from tests.javascript.parity import node
from tests.test_docs import ROOT, blocks

MANUAL = ROOT / "docs" / "export.md"


@pytest.fixture(scope="module")
def address(duel):
    """Served as the manual says."""
    example = ROOT / "examples" / "javascript"
    shutil.copytree(
        example, duel.parent, dirs_exist_ok=True, ignore=shutil.ignore_patterns("duel*")
    )
    (line,) = re.findall("`python (-m http.*?)`", MANUAL.read_text("utf-8"))
    command = [sys.executable, "-u", *line.split(), "0"]
    with subprocess.Popen(command, cwd=duel.parent, stdout=subprocess.PIPE, text=True) as server:
        yield re.findall(r"http://127.0.0.1:\d+/", server.stdout.readline())[0]
        server.terminate()


@pytest.mark.parametrize(
    ("seat", "level", "setup", "team"),
    [("operators", "easy", "easy", 4), ("hvt", "normal", "medium", 3), ("hvt", "hard", "hard", 2)],
)
def test_a_person_plays_a_whole_duel(page, address, seat, level, setup, team):  # noqa: F811
    page.goto(address)
    for name, choice in (("seat", seat), ("level", level), ("setup", setup)):
        page.select_option(f"[name={name}]", choice)
    page.click("text=New duel")
    ending = page.locator("#status", has_text="You ")
    while page.locator("#moves button").or_(ending).first.wait_for() or not ending.count():
        assert not re.search("undefined|NaN", page.inner_text("main"))
        page.click("#moves button")
    story = page.inner_text("#log")
    assert ("The operators win." in story) == (
        (ending.inner_text() == "You win.") != (seat == "hvt")
    )
    assert ("The HVT player draws" in story) == (seat == "hvt")
    assert page.locator("#team > div").count() == team


def test_the_manuals_snippets_run(duel):
    whole, mirrored = blocks(MANUAL, "js")
    assert len(whole.splitlines()) <= 10
    printed = []
    for snippet in (whole, mirrored):
        (script := duel.with_name("main.mjs")).write_text(snippet)
        printed.append(node(script))
    assert re.search(r"Challenge 1: .*\{ hvt: -?1, operators: -?1 \}", printed[0], re.DOTALL)
    assert f"// {printed[1]}" in mirrored
