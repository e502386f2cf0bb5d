"""What a second core gains: as a thread of one batch, and as a process with half of its envs."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from statistics import median
from typing import Any

from ...pages import markdown
from .. import ours
from ..report import rounded
from ..timing import pin, rate, ratio

ENVS = {"hvt": 65536, "operators": 32768, "phobos": 32768, "tactics": 2048}
ROUNDS, SECONDS = 9, 0.25

_batch = cache(ours.batch)


def _rate(name: str, size: int, threads: int = 1) -> int:
    return round(rate(_batch(name, size, threads=threads), SECONDS, time.perf_counter))


def measure(brief: bool) -> dict[str, Any]:
    pin(2)
    spawn, result = get_context("spawn"), {}
    with ProcessPoolExecutor(1, spawn) as one, ProcessPoolExecutor(1, spawn) as other:

        def take_round(name: str, size: int) -> tuple[int, int, int]:
            alone, threaded = _rate(name, size), _rate(name, size, threads=2)
            halves = [process.submit(_rate, name, size // 2) for process in (one, other)]
            return alone, threaded, sum(half.result() for half in halves)

        for name, size in ({"hvt": 4096} if brief else ENVS).items():
            take_round(name, size)  # makes the batches, so that the two processes start together
            rates = zip(
                *(take_round(name, size) for _ in range(1 if brief else ROUNDS)), strict=True
            )
            result[name] = dict(zip(("alone", "threads", "processes"), rates, strict=True))
            result[name]["envs"] = size
    return result


def table(result: dict[str, Any]) -> str:
    def row(name: str, game: dict[str, Any]) -> list[str]:
        gains = (f"{ratio(game[way], game['alone']):.2f} x" for way in ("threads", "processes"))
        share = ratio(game["threads"], game["processes"])
        outcome = f"{share:.0%}"
        return [f"`{name}`", f"{game['envs']:,}", rounded(median(game["alone"])), *gains, outcome]

    header = ["game", "envs", "one thread", "two threads", "two processes"]
    header.append("threads against processes")
    return markdown(header, (row(*item) for item in result.items()))
