"""The figures behind docs/baselines.md, and its tables."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from ot_agents.reporting.report import Report
from ot_envs.config.files import replacing

from .pages import DOCS, filled, markdown

PAGE, FIGURES = DOCS / "baselines.md", DOCS / "baselines.json"
Table = Callable[[Report], Iterator[list[str]]]  # from all the figures to a heading, and then rows


def kept() -> Report:
    return defaultdict(dict, json.loads(FIGURES.read_text()))


def keep(part: str, measured: Report) -> None:
    figures = kept()
    figures[part] |= measured
    with replacing(FIGURES) as draft:
        draft.write_text(json.dumps(figures))


def publish(tables: Mapping[str, Table]) -> None:
    rows = {name: table(kept()) for name, table in tables.items()}
    sections = {name: markdown(next(each), each) for name, each in rows.items()}
    page = filled(PAGE.read_text(encoding="utf-8"), sections, keep_others=True)
    PAGE.write_text(page, encoding="utf-8")


def percent(rate: float) -> str:
    return f"{rate:.{2 if rate < 0.1 else 1}%}"


def points(score: Report, digits: int = 1) -> str:
    """A `lead` and its interval."""
    lead, margin = 100 * score["lead"], 100 * (score["lead_ci95"][1] - score["lead"])
    return f"{lead:+.{digits}f} ± {margin:.{digits}f}"
