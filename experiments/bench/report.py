"""From results to speed.json, speed.md and the charts."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ot_envs.config.files import replacing

from ..pages import DOCS, filled
from . import parts

FORMAT = 1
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

    sections = {
        name: f"{load(name).table(part['result'])}\n\n`--only {name}`, on {part['machine']}."
        for name, part in results.items()
    }
    return filled(page, sections)


def rounded(value: float) -> str:
    """Three digits are all that a timing is worth."""
    return f"{float(f'{value:.3g}'):,.0f}"


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
