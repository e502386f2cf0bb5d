"""Seconds from starting Python to the first step: with an empty compile cache, then a full one."""

import os
import re
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import Any

from ot_envs.registry import find_game

from ...pages import markdown
from ..ours import RULEBOOKS

REPEATS = 3

FIRST_STEP = """
import sys, gymnasium, ot_envs
env = gymnasium.make(sys.argv[1], seat="all")
env.step(env.reset(seed=0)[0]["action_mask"].argmax())
"""
COMMANDS = {
    "import ot_envs": ["import ot_envs"],
    "ot-envs --help": ["from ot_agents.cli import main; main()", "--help"],
}


def _run(*args: str, cache: str = "") -> tuple[float, str]:
    start, env = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
    done = subprocess.run([sys.executable, "-c", *args], env=env, capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return round(time.perf_counter() - start, 2), done.stderr.decode()


def _typical(*args: str, cache: str = "") -> float:
    return median(_run(*args, cache=cache)[0] for _ in range(REPEATS))


def measure(brief: bool) -> dict[str, Any]:
    games, commands = {}, {name: _typical(*args) for name, args in COMMANDS.items()}
    for name in RULEBOOKS[: 1 if brief else None]:
        with tempfile.TemporaryDirectory() as cache:
            cold, said = _run(FIRST_STEP, find_game(name).id, cache=cache)
            warm = _typical(FIRST_STEP, find_game(name).id, cache=cache)
        compiled = [game for game in RULEBOOKS if re.search(rf"compiling {game}\b", said)]
        games[name] = {"cold": cold, "warm": warm, "compiled": compiled}
    return {"games": games, "commands": commands}


def table(result: dict[str, Any]) -> str:
    games = [
        [
            f"the first step of `{name}`",
            f"{game['cold']:.0f}",
            ", ".join(f"`{compiled}`" for compiled in game["compiled"]),
            f"{game['warm']:.1f}",
        ]
        for name, game in result["games"].items()
    ]
    commands = [
        [f"the end of `{name}`", "", "", f"{seconds:.1f}"]
        for name, seconds in result["commands"].items()
    ]
    header = ["seconds to reach", "with an empty cache", "games compiled", "afterwards"]
    return markdown(header, games + commands)
