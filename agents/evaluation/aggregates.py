"""One score for many tasks, after Agarwal and others (2021): the interquartile mean, and more.

Their bootstrap redraws each task's runs by itself, and is too narrow for a few runs. Here the
tasks that share runs are redrawn together, and the interval is Student's.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ..reporting.report import Report
from ..rollouts.scores import Z95

Reals = NDArray[np.float64]
Tasks = Mapping[str, Report]  # each with `normalised_runs`, `normalised_error` and `agent_key`

_DRAWS = 2000


def aggregate(tasks: Tasks) -> Report:
    runs = [np.array([task["normalised_runs"]]) for task in tasks.values()]
    iqm, variances, freedoms = float(interquartile_mean(runs)[0]), [], []
    for members, drawn in _strata(tasks, np.random.default_rng(0)):
        redrawn = [drawn.get(name, own) for name, own in zip(tasks, runs, strict=True)]
        variances.append(interquartile_mean(redrawn).var())
        freedoms.append(members - 1 or np.inf)
    # Welch and Satterthwaite's degrees of freedom, for a sum of variances.
    total, doubt = sum(variances), (np.square(variances) / freedoms).sum()
    margin = float(np.sqrt(total) * (student_quantile(total**2 / doubt) if doubt else Z95))
    mean = float(np.mean([each.mean() for each in runs]))
    return {"iqm": iqm, "ci95": [iqm - margin, iqm + margin], "mean": mean, "tasks": list(tasks)}


def interquartile_mean(tasks: list[Reals]) -> Reals:
    """Of each task's draws by runs. Every task weighs the same, however many runs it has."""
    draws = max(map(len, tasks))
    scores = np.hstack([np.broadcast_to(each, (draws, each.shape[1])) for each in tasks])
    weights = np.hstack([np.full(each.shape[1], 1 / each.shape[1] / len(tasks)) for each in tasks])
    order = scores.argsort(axis=1)
    inside = np.diff(weights[order].cumsum(axis=1).clip(0.25, 0.75), axis=1, prepend=0.25)
    return np.asarray(2 * (np.take_along_axis(scores, order, axis=1) * inside).sum(axis=1))


def improvement(ours: Tasks, theirs: Tasks) -> Report:
    """The chance that a run of ours beats one of theirs, on one of the tasks, picked at random."""

    def chance(mine: Mapping[str, Reals], other: Mapping[str, Reals]) -> Reals:
        leads = (np.sign(mine[name][:, :, None] - other[name][:, None]) for name in ours)
        return np.asarray(np.mean([(1 + lead.mean(axis=(1, 2))) / 2 for lead in leads], axis=0))

    rng = np.random.default_rng(0)
    found = chance(*({n: np.array([t[n]["normalised_runs"]]) for n in t} for t in (ours, theirs)))
    ends = np.quantile(chance(_redrawn(ours, rng), _redrawn(theirs, rng)), [0.025, 0.975])
    ci95 = [float(min(ends[0], *found)), float(max(ends[1], *found))]
    return {"chance": float(found[0]), "ci95": ci95}


def profile(tasks: Tasks, thresholds: Reals) -> Reals:
    """The share of the runs that score above each threshold; then its 95% band's two edges."""

    def shares(scores: list[Reals]) -> Reals:
        above = [(each[..., None] > thresholds).mean(axis=1) for each in scores]
        return np.asarray(np.mean(above, axis=0))

    found = shares([np.array([task["normalised_runs"]]) for task in tasks.values()])
    drawn = shares(list(_redrawn(tasks, np.random.default_rng(0)).values()))
    return np.vstack([found, np.quantile(drawn, [0.025, 0.975], axis=0)])


def student_interval(values: Reals) -> list[float]:
    """The 95% interval of a mean of two or more values."""
    margin = student_quantile(len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values))
    return [float(values.mean() - margin), float(values.mean() + margin)]


def student_quantile(freedom: float) -> float:
    """The 97.5th percentile. If t = sqrt(freedom) tan(a), a has a power of cos(a) as density."""
    if freedom > 1e4:
        return Z95
    edges = np.linspace(0, np.pi / 2, 20_001)
    mass = (np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1)).cumsum()
    return float(np.sqrt(freedom) * np.tan(np.interp(0.95 * mass[-1], mass, edges[1:])))


def _redrawn(tasks: Tasks, rng: np.random.Generator) -> dict[str, Reals]:
    return {name: runs for _, drawn in _strata(tasks, rng) for name, runs in drawn.items()}


def _strata(tasks: Tasks, rng: np.random.Generator) -> Iterator[tuple[int, dict[str, Reals]]]:
    """For the tasks that share their runs: how many runs, and each task's draws by runs."""
    strata: dict[tuple[str, int], list[str]] = {}
    for name, task in tasks.items():
        count = len(task["normalised_runs"])
        strata.setdefault((task["agent_key"] if count > 1 else "", count), []).append(name)
    for (_, count), names in strata.items():
        runs = np.array([tasks[name]["normalised_runs"] for name in names])
        if count == 1:  # only the luck of its games is in doubt
            errors = np.array([[tasks[name]["normalised_error"]] for name in names])
            drawn = (runs + errors * rng.standard_normal((len(names), _DRAWS)))[..., None]
        else:  # drawing as many as there are would understate their spread
            means = runs.mean(axis=1, keepdims=True)
            widened = means + (runs - means) * np.sqrt(count / (count - 1))
            drawn = widened[:, rng.integers(count, size=(_DRAWS, count))]
        yield count, dict(zip(names, drawn, strict=True))
