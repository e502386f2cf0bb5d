"""Transcripts that guard against change. They prove nothing right: the rule tests do that.

After a deliberate change, run `UPDATE_GOLDEN=1 pytest tests/suite/test_golden.py`, read the diff.
"""

import hashlib
import os
import random
from pathlib import Path

import ot_envs
from tests.suite.games import every_game
from tests.support import run_python

GOLDEN = Path(__file__).parents[1] / "golden"
MOVES = 120


def transcript(name):
    """Games of alternating scripted and random moves, with a hash of all that was observed."""
    lines, moves = [], 0
    while moves < MOVES:
        game, rng, seen = ot_envs.new_game(name, seed=moves), random.Random(moves), hashlib.sha256()
        seen.update(repr((game.actions, dict(game.features))).encode())
        while not game.is_over and moves < MOVES:
            for array in game.observe().values():
                seen.update(array.tobytes())
            legal, (scripted,) = (
                game.legal_actions(),
                game._batch.scripted_actions(game._batch.rows),
            )
            game.apply(scripted if moves % 2 else legal[int(rng.random() * len(legal))])
            moves += 1
        lines += game.log() if not lines else []
        lines.append(f"== returns {game.returns}, observed {seen.hexdigest()[:16]}")
    return "\n".join(lines) + "\n"


@every_game
def test_the_transcript_is_unchanged(name):
    path = GOLDEN / f"{name}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(transcript(name), encoding="utf-8")
    assert transcript(name) == path.read_text(encoding="utf-8")


def test_a_processor_without_special_instructions_plays_the_same_games(tmp_path):
    code = "from tests.suite.test_golden import *; print(ascii(transcript('hvt-duel')))"
    env = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    assert run_python(code, env=env).stdout.decode().strip() == ascii(transcript("hvt-duel"))


@every_game
def test_plain_python_plays_the_same_games(name):
    code = """
import sys, warnings
from tests.suite.test_golden import transcript
warnings.simplefilter("error")
sys.stdout.buffer.write(transcript(sys.argv[1]).encode())
"""
    done = run_python(code, name, env={**os.environ, "NUMBA_DISABLE_JIT": "1"})
    assert done.stdout.decode() == transcript(name)
