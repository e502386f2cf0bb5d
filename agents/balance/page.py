"""A report as one HTML page, which needs no network and runs no script."""

from collections.abc import Iterable
from importlib.resources import files
from math import ceil, floor
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from ..reporting.report import Report

_STEPS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5)
_MOST_STEPS = 5


class Axis(NamedTuple):
    """Round numbers that take in everything that a table draws."""

    ticks: list[float]

    @classmethod
    def of(cls, scores: Iterable[Report], *also: float) -> "Axis":
        drawn = [x for s in scores for x in (*(s["ci95"] or ()), s["exact"]) if x is not None]
        low, high = (round(end([*drawn, *also]), 12) for end in (min, max))
        step = next(s for s in _STEPS if ceil(high / s) - floor(low / s) <= _MOST_STEPS)
        first = floor(low / step)
        return cls([i * step for i in range(first, max(ceil(high / step), first + 1) + 1)])

    def at(self, value: float) -> str:
        return f"{(value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2%}"


def percent(rate: float, like: float | None = None) -> str:
    """With a second decimal for a small rate, or for the bounds of one."""
    return f"{rate:.{_decimals(rate if like is None else like)}%}"


def points(change: float, like: float | None = None) -> str:
    return _signed(f"{100 * change:+.{_decimals(change if like is None else like)}f}")


def tick(value: float, is_change: bool) -> str:
    return _signed(f"{100 * value:+g}") if is_change else f"{100 * value:g}%"


def _decimals(rate: float) -> int:
    return 2 if abs(rate) < 0.01 else 1


def _signed(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}") if float(number) else number[1:]


def _option(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_option, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def render(report: Report) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "percent": percent,
        "points": points,
        "tick": tick,
        "option": _option,
        "thousands": "{:,}".format,
    }
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(report, axis_of=Axis.of)
