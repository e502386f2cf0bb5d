"""From results to speed.json, speed.md and the charts."""

import json
import pkgutil
import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ot_envs.core.files import replacing

from . import parts

FORMAT = 1
DOCS = Path(__file__).parents[2] / "docs"
PARTS = [module.name for module in pkgutil.iter_modules(parts.__path__)]


def load(name: str) -> ModuleType:
    return import_module(f"{parts.__name__}.{name}")


def read_results(folder: Path) -> dict[str, Any]:
    path = folder / "speed.json"
    return json.loads(path.read_text(encoding="utf-8"))["parts"] if path.exists() else {}


def publish(results: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stored = {"format": FORMAT, "parts": dict(sorted(results.items()))}
    _write(folder / "speed.json", json.dumps(stored, indent=1) + "\n")
    _write(folder / "speed.md", fill((DOCS / "speed.md").read_text(encoding="utf-8"), results))
    for name, part in results.items():
        if chart := getattr(load(name), "chart", None):
            chart(part["result"], folder / f"speed-{name}.png")


def fill(page: str, results: dict[str, Any]) -> str:
    """The page, with each part's table between its markers."""

    def section(found: re.Match[str]) -> str:
        name = found[1]
        if name not in results:
            return f"<!-- {name} -->\n<!-- end -->"
        table, machine = load(name).table(results[name]["result"]), results[name]["machine"]
        return f"<!-- {name} -->\n{table}\n\n`--only {name}`, on {machine}.\n<!-- end -->"

    return re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", section, page, flags=re.DOTALL)


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def rounded(value: float) -> str:
    """Three digits are all that a timing is worth."""
    return f"{float(f'{value:.3g}'):,.0f}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
