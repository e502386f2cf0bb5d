"""The performance profile: for each score, the share of an agent's runs that pass it."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..reporting.report import Report
from .aggregates import profile

_STYLES = "-", "--", "-.", ":"  # so that it reads in grey too


def draw_profiles(report: Report) -> Figure:
    agents = {name: agent["tasks"] for name, agent in report["agents"].items()}
    scores = [run for own in agents.values() for t in own.values() for run in t["normalised_runs"]]
    thresholds = np.linspace(min(0, *scores) - 0.05, max(1, *scores) + 0.05, 300)
    figure = Figure(figsize=(6, 3.6), dpi=200, layout="constrained")
    axes, lines = figure.subplots(), []
    for number, tasks in enumerate(agents.values()):
        shares, lows, highs = profile(tasks, thresholds)
        lines += axes.plot(thresholds, shares, _STYLES[number % len(_STYLES)], color=f"C{number}")
        axes.fill_between(thresholds, lows, highs, color=f"C{number}", alpha=0.18, linewidth=0)
    axes.set(xlabel="normalised score", ylabel="runs above that score", xlim=thresholds[[0, -1]])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    legend = figure.legend(lines, agents, loc="outside upper center", ncols=4, frameon=False)
    for label in legend.get_texts():
        label.set_parse_math(False)
    return figure
