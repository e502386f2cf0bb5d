"""With NUMBA_DISABLE_JIT=1, the golden games go the same way, and reach nearly every rule.

Plain Python is a thousand times slower, so this plays only some of each transcript's games.
"""

import cProfile
from importlib import import_module

import numba
import pytest

from ot_envs.compiler.pipeline import IS_INLINED
from tests.suite.games import NAMES, option_grid, rulebook
from tests.suite.transcripts import GOLDEN, play, summary

GAMES = {
    "hvt": (0, 1, 6),
    "hvt-duel": (0, 11),
    "hvt-coop": (0,),
    "operators": (1, 6, 8, 9, 12),
    "phobos": (0, 2, 3, 4, 8, 11),
    "tactics": (0, 1, 3, 4, 5),
    "tactics-campaign": (4,),
    "tactics-skirmish": (1, 6),
    "tactics-gm": (0,),
}


@pytest.mark.parametrize("book", dict.fromkeys(map(rulebook, NAMES)))
def test_the_golden_games_go_the_same_way_and_reach_nine_rules_in_ten(book):
    assert numba.config.DISABLE_JIT, "run this with NUMBA_DISABLE_JIT=1, or by make coverage"
    with cProfile.Profile() as profile:
        for name in (name for name in NAMES if rulebook(name) == book):
            golden = (GOLDEN / f"{name}.txt").read_text(encoding="utf-8").splitlines()
            for seed in GAMES[name]:
                assert summary(seed, *play(name, seed, option_grid(name)[seed])) in golden

    chapters = import_module(f"ot_envs.games.{book}.rules").__name__
    rules = {f.__code__: f.__name__ for f in IS_INLINED if f.__module__.startswith(chapters)}
    missed = rules.keys() - {entry.code for entry in profile.getstats()}
    print(f"{book}: {len(rules) - len(missed)} of {len(rules)} rule functions")
    assert len(missed) <= 0.1 * len(rules), sorted(rules[code] for code in missed)
