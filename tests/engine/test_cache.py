"""The compile cache runs the code that is there now, and no fault of its own stops a game."""

import os
import sys
from importlib import import_module, invalidate_caches

import numba
import pytest

from ot_envs.compiler.fingerprint import fingerprint
from ot_envs.compiler.kernel import Kernel
from ot_envs.core.jit import rule
from ot_envs.engine.kernels import Kernels
from ot_envs.registry import find_game
from tests.support import run_python

MAIN = """
from chapters import scoring
from ot_envs.core.jit import rule

def total(face):
    return twice(scoring.gain(face))

@rule
def twice(number):
    return 2 * number
"""
SCORING = '''
from enum import IntEnum
from typing import Annotated
import numpy as np
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Record, scratch

BONUS, PRICES = {bonus}, np.array([0] * 2000 + [{price}] + [0] * 2000)

class Size(IntEnum):
    LARGE = {large}

class Hand(Record):
    cards: Annotated[Array[int], {cards}]

@{mark}
def gain(face, extra={extra}):
    """{docstring}"""
    {comment}
    return face {sign} BONUS + PRICES[2000] + Size.LARGE + len(scratch(Hand).cards) + extra

def picture():
    return "{picture}"
'''
USUAL = {"bonus": 1, "price": 10, "large": 100, "cards": 3, "extra": 1000, "sign": "+"}
USUAL |= {"mark": "rule", "docstring": "The score.", "comment": "", "picture": "plain"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run(cache, tmp_path, monkeypatch, capsys):
    """Import the rules afresh with some changes. Gives their result, and whether they compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "chapters").mkdir()
    (tmp_path / "totals.py").write_text(MAIN)

    def run(**changes):
        (tmp_path / "chapters" / "scoring.py").write_text(SCORING.format(**USUAL | changes))
        invalidate_caches()
        for name in ("totals", "chapters", "chapters.scoring"):
            sys.modules.pop(name, None)
        total = import_module("totals").total
        return Kernel("test", total).run(5), "compiling" in capsys.readouterr().err

    return run


def test_a_change_to_anything_that_the_code_reaches_compiles_again(run):
    assert run() == (2 * 1119, True)
    for change, gain in (
        ({"sign": "-"}, 1117),
        ({"bonus": 2}, 1120),
        ({"price": 20}, 1129),
        ({"large": 200}, 1219),
        ({"cards": 4}, 1120),
        ({"extra": 0}, 119),
        ({"mark": "inlined"}, 1119),
    ):
        assert run(**change) == (2 * gain, True), change


def test_no_other_change_does(run):
    run()
    for change in ({}, {"picture": "fancy"}, {"docstring": "Points."}, {"comment": "# Why.\n"}):
        assert run(**change) == (2 * 1119, False), change


@pytest.mark.parametrize("name", ["hvt", "operators", "phobos", "tactics"])
def test_a_games_fingerprint_is_the_same_in_every_process(name):
    code = """
import sys
from tests.engine.test_cache import fingerprints
print(fingerprints(sys.argv[1]))
"""
    done = run_python(code, name, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert done.stdout.decode().strip() == str(fingerprints(name))


def fingerprints(name):
    kernels = vars(Kernels(find_game(name).load().rules)).values()
    return [fingerprint(kernel.function) for kernel in kernels if isinstance(kernel, Kernel)]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:-999] + bytes(9) + data[-990:]],
    ids=["empty", "cut", "zeroed"],
)
def test_a_damaged_file_is_compiled_again_and_mended(run, cache, damage):
    run()
    (file,) = cache.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(2 * 1119, True), (2 * 1119, False)]


def test_a_cache_that_cannot_be_written_costs_only_a_compile(run, cache):
    run()
    (file,) = cache.rglob("*.nbc")
    file.unlink()
    file.mkdir()
    assert [run(), run()] == [(2 * 1119, True)] * 2
    assert list(file.parent.iterdir()) == [file]  # no draft is left


def paying(factor):
    """Rule sets of one name, as a factory makes them."""

    @rule
    def pay(face):
        return factor * face

    return Kernel("pig", payout, {"PAY": pay})


PAY = None


def payout(face):
    return PAY(face)


def test_two_rule_sets_of_one_name_keep_their_own_code(cache):
    code = """
import sys
from tests.engine.test_cache import paying
print(*(paying(int(factor)).run(4) for factor in sys.argv[1:]))
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    apart = [run_python(code, factor, env=env).stdout.strip() for factor in (1, 10)]
    together = run_python(code, 1, 10, env=env)
    assert (apart, together.stdout.strip(), together.stderr) == ([b"4", b"40"], b"4 40", b"")
