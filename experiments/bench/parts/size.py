"""How the time of a decision grows with the batch, and what an env weighs."""

import time
from statistics import median
from typing import Any

import numpy as np

from ot_envs.engine.batch import Timestep
from ot_envs.engine.config import configure

from ...pages import markdown
from .. import ours
from ..report import rounded
from ..timing import BRIEFLY, in_turns, pin, ratio

SIZES = (1024, 4096, 16384, 65536)
ROUNDS, SECONDS = 7, 0.1


def _bandwidth() -> float:
    """Bytes a second that one core can read from main memory and write back."""
    block, seconds = np.ones(1 << 26, np.int64), []
    for _ in range(5):
        start = time.process_time()
        block += 1
        seconds.append(time.process_time() - start)
    return block.nbytes / min(seconds)


def measure(brief: bool) -> dict[str, Any]:
    pin(1)
    games = {}
    sizes, rounds = (SIZES[:1], BRIEFLY) if brief else (SIZES, (ROUNDS, SECONDS))
    for name in ours.RULEBOOKS:
        config = configure(name)
        timestep = Timestep.empty(1, len(config.features), len(config.actions))
        games[name] = {
            "state_bytes": config.kernels.slot.dtype.itemsize,
            "output_bytes": sum(array.nbytes for array in timestep),
            "rates": in_turns({size: ours.batch(name, size) for size in sizes}, *rounds),
        }
    return {"bytes_per_second": round(_bandwidth()), "games": games}


def table(result: dict[str, Any]) -> str:
    bandwidth = result["bytes_per_second"]

    def row(name: str, game: dict[str, Any]) -> list[str]:
        rates = list(game["rates"].values())
        spread = max(ratio(these, those) for these in rates for those in rates)
        weights = game["state_bytes"], game["output_bytes"]
        return [
            f"`{name}`",
            *(rounded(1e9 / median(each)) for each in rates),
            f"{spread:.2f}",
            *(f"{weight:,}" for weight in weights),
            rounded(1e9 * sum(weights) / bandwidth),
        ]

    sizes = next(iter(result["games"].values()))["rates"]
    header = ["game", *(f"ns at {int(size):,}" for size in sizes)]
    header += ["slowest over fastest", "bytes of state", "bytes of output"]
    header.append(f"ns to pass over both at {bandwidth / 1e9:.0f} GB/s")
    return markdown(header, (row(*item) for item in result["games"].items()))
