"""What `rollout` gains from a second core: as a thread, and as a process with half the games."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median
from typing import Any

import ot_agents

from ...pages import markdown
from ..ours import OPTIONS
from ..report import rounded
from ..timing import pin, ratio

EPISODES = {"hvt": 131_072, "operators": 16_384, "phobos": 8192, "tactics": 1024}
ROUNDS, LONGER = 5, 5


def _decisions(name: str, episodes: int, threads: int = 1, seed: int = 0) -> int:
    job = {"episodes": episodes, "threads": threads, "seed": seed, **OPTIONS.get(name, {})}
    return ot_agents.rollout(name, "pretrained", **job)["decisions"]


def _peak_after(name: str, episodes: int) -> float:
    """Megabytes."""
    _decisions(name, episodes, threads=2)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _game(name: str, episodes: int, rounds: int) -> dict[str, Any]:
    spawn, rates = get_context("spawn"), []
    with ProcessPoolExecutor(1, spawn) as one, ProcessPoolExecutor(1, spawn) as other:
        for _ in range(1 + rounds):  # the first loads the kernels
            start = time.perf_counter()
            threaded = one.submit(_decisions, name, episodes, 2).result()
            middle = time.perf_counter()
            halves = [
                p.submit(_decisions, name, episodes // 2, 1, i) for i, p in enumerate((one, other))
            ]
            apart = sum(half.result() for half in halves)
            rates.append((threaded / (middle - start), apart / (time.perf_counter() - middle)))
        peaks = [one.submit(_peak_after, name, n).result() for n in (episodes, LONGER * episodes)]
    threads, processes = ([round(rate) for rate in way] for way in zip(*rates[1:], strict=True))
    return {"threads": threads, "processes": processes, "megabytes": peaks}


def measure(brief: bool) -> dict[str, Any]:
    pin(2)
    sizes = {"hvt": 64} if brief else EPISODES
    return {name: _game(name, episodes, 1 if brief else ROUNDS) for name, episodes in sizes.items()}


def table(result: dict[str, Any]) -> str:
    rows = (
        [
            f"`{name}`",
            rounded(median(game["threads"])),
            f"{ratio(game['threads'], game['processes']):.0%}",
            *(f"{peak:.0f}" for peak in game["megabytes"]),
        ]
        for name, game in result.items()
    )
    header = ["game", "decisions a second on two threads", "against two processes", "peak MB"]
    return markdown([*header, f"after {LONGER} times the games"], rows)
