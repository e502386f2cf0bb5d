"""Transcripts that guard against change. They prove nothing right: the rule tests do that.

After a deliberate change, run `UPDATE_GOLDEN=1 pytest tests/suite/test_golden.py`, read the diff.
"""

import os

from tests.suite.games import every_game
from tests.suite.transcripts import GOLDEN, transcript
from tests.support import run_python


@every_game
def test_the_transcript_is_unchanged(name):
    path = GOLDEN / f"{name}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(transcript(name), encoding="utf-8")
    assert transcript(name) == path.read_text(encoding="utf-8")


def test_a_processor_without_special_instructions_plays_the_same_games(tmp_path):
    code = "from tests.suite.transcripts import *; print(ascii(transcript('hvt-duel')))"
    env = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    assert run_python(code, env=env).stdout.decode().strip() == ascii(transcript("hvt-duel"))
