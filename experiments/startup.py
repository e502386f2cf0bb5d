"""Seconds from starting Python to the first step: with an empty compile cache, then a full one.

python experiments/startup.py [GAME ...]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from ot_envs.registry import find_game

FIRST_STEP = """
import sys, gymnasium, ot_envs
env = gymnasium.make(sys.argv[1], seat="all")
env.step(env.reset(seed=0)[0]["action_mask"].argmax())
"""


def seconds(code: str, *args: str, cache: str = "") -> float:
    start = time.perf_counter()
    env = os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run([sys.executable, "-c", code, *args], env=env, check=True, capture_output=True)
    return time.perf_counter() - start


for name in sys.argv[1:] or ["hvt", "operators", "phobos", "tactics"]:
    with tempfile.TemporaryDirectory() as folder:
        cold, *warm = (seconds(FIRST_STEP, find_game(name).id, cache=folder) for _ in range(6))
    print(f"{name}: {cold:.1f} s cold, {statistics.median(warm):.2f} s warm", flush=True)
for what, code, *args in [
    ("import ot_envs", "import ot_envs"),
    ("ot-envs --help", "from ot_agents.cli import main; main()", "--help"),
]:
    print(f"{what}: {statistics.median(seconds(code, *args) for _ in range(5)):.2f} s")
