"""The learning curve as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from ot_envs.config.files import replacing

from ..reporting.report import Report


def label_axes(axes: Axes, title: str) -> None:
    axes.set(title=title, xlabel="training decisions", ylabel="win rate")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)


def draw(path: Path, title: str, curve: Sequence[Report], baselines: Mapping[str, float]) -> None:
    figure = Figure(figsize=(7, 4), dpi=120, layout="constrained")
    axes = figure.subplots()
    steps = [point["steps"] for point in curve]
    lows, highs = zip(*(point["ci95"] for point in curve), strict=True)
    axes.plot(steps, [point["win_rate"] for point in curve], marker=".", label="policy, 95% band")
    axes.fill_between(steps, lows, highs, alpha=0.2)
    for colour, (name, win_rate) in enumerate(baselines.items(), start=1):
        axes.axhline(win_rate, color=f"C{colour}", linestyle="--", linewidth=1, label=name)
    label_axes(axes, title)
    axes.legend()
    with replacing(path) as draft:
        figure.savefig(draft, format="png")
