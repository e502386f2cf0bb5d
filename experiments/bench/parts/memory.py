"""Whether memory stays flat over a long run. Each step returns fresh arrays."""

import resource
from pathlib import Path
from typing import Any

from ...pages import markdown
from .. import ours

GAME, ENVS = "hvt", 4096
MARKS = (1_000_000, 10_000_000, 50_000_000, 100_000_000)


def _resident_bytes() -> int:
    pages = Path("/proc/self/statm").read_text(encoding="ascii").split()[1]
    return int(pages) * resource.getpagesize()


def measure(brief: bool) -> dict[str, Any]:
    contestant, decisions, resident = ours.batch(GAME, ENVS, copy=True), 0, {}
    for mark in MARKS[: 1 if brief else None]:
        while decisions < mark:
            decisions += contestant.play()
        resident[mark] = _resident_bytes()
    return {"game": GAME, "envs": ENVS, "resident_bytes": resident}


def table(result: dict[str, Any]) -> str:
    resident = result["resident_bytes"]
    header = ["decisions so far", *(f"{int(mark):,}" for mark in resident)]
    label = f"MB that the process holds, with {result['envs']:,} envs of `{result['game']}`"
    return markdown(header, [[label, *(f"{size / 1e6:.1f}" for size in resident.values())]])
