"""Several agents' results on one suite, side by side."""

import math
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import permutations
from typing import Annotated, Self

from pydantic import ConfigDict, Field

from ot_envs import InputError
from ot_envs.config.files import PathLike, creating, expanded
from ot_envs.config.models import Model, Name, parse

from ..ecosystem.extras import explaining_extras
from ..reporting.report import Report
from . import tables
from .aggregates import aggregate, improvement
from .suites.folder import read_folder
from .suites.plan import Label

FILES = "table.md", "table.tex", "profile.png", "profile.pdf"


class _Score(Model):
    """The keys of a task's report that a comparison reads."""

    model_config = ConfigDict(extra="ignore")

    task_hash: str
    agent_key: str
    scale: tuple[float, float]
    normalised: float
    normalised_ci95: tuple[float, float]
    normalised_runs: Annotated[tuple[float, ...], Field(min_length=1)]
    normalised_error: float

    def is_comparable(self, other: Self) -> bool:
        """A scale that was measured on another processor can differ by a game or two."""
        return self.task_hash == other.task_hash and math.dist(self.scale, other.scale) < 0.005


class _Results(Model):
    model_config = ConfigDict(extra="ignore")

    name: Name
    suite: str
    tasks: dict[Label, _Score]


def compare(
    results: Mapping[str, Report | PathLike], out: PathLike | None = None, *, force: bool = False
) -> Report:
    """Set agents' results on a suite side by side, as tables and a performance profile.

    Args:
        results: For each agent's name, a report from `evaluate_suite` or the folder of its `out`.
        out: A folder for table.md, table.tex, profile.png and profile.pdf. Drawing needs the
            `train` extra.
        force: Whether to replace those files.

    Returns:
        A report over the `tasks` that all the agents took. Each of its `agents` has its own
        `tasks` and `aggregate`. `improvement[a][b]` has the `chance` that a run of a beats one of
        b on a task picked at random, and its `ci95`. `left_out` lists the other tasks.

    Example:
        >>> names = "scripted", "random"
        >>> results = {n: ot_agents.evaluate_suite("quick-v2", n, game="phobos") for n in names}
        >>> ot_agents.compare(results, "paper")["improvement"]["scripted"]["random"]["chance"]
        1.0
    """
    if not (isinstance(results, Mapping) and results):
        raise InputError("compare takes a mapping from each agent's name to its results")
    read = [_read(name, given) for name, given in results.items()]
    if len({each.name for each in read}) < len(read):
        raise InputError("two agents have the same name")
    every = list(dict.fromkeys(task for each in read for task in each.tasks))
    if not (shared := [task for task in every if all(task in each.tasks for each in read)]):
        raise InputError("these results have no task in common")
    for task, other in ((task, other) for task in shared for other in read):
        if not other.tasks[task].is_comparable(read[0].tasks[task]):
            raise InputError(
                f"{read[0].name} and {other.name} did not play the same {task}: "
                "their suites, packs, opponents, references or rules revisions differ"
            )

    scores = {
        each.name: {t: each.tasks[t].model_dump(mode="json") for t in shared} for each in read
    }
    report: Report = {
        "suite": read[0].suite,
        "tasks": shared,
        "left_out": [task for task in every if task not in shared],
        "agents": {n: {"tasks": own, "aggregate": aggregate(own)} for n, own in scores.items()},
        "improvement": {name: {} for name in scores},
        "files": [] if out is None else [str(expanded(out) / name) for name in FILES],
    }
    for ours, theirs in permutations(scores, 2):
        report["improvement"][ours][theirs] = improvement(scores[ours], scores[theirs])
    if out is not None:
        _write(report, force=force)
    return report


def _read(name: str, given: Report | PathLike) -> _Results:
    report = given if isinstance(given, Mapping) else read_folder(given)
    if report.get("format", 1) != 1:
        raise InputError(f"the results of {name} have a later format; upgrade ot-envs")
    return parse(_Results, {**report, "name": name}, f"the results of {name}")


def _write(report: Report, *, force: bool) -> None:
    with explaining_extras():
        from .profile_plot import draw_profiles

    with ExitStack() as stack:
        markdown, latex, png, pdf = (
            stack.enter_context(creating(file, force=force)) for file in report["files"]
        )
        markdown.write_text(tables.markdown(report), encoding="utf-8")
        latex.write_text(tables.latex(report), encoding="utf-8")
        figure = draw_profiles(report)
        figure.savefig(png, format="png")
        figure.savefig(pdf, format="pdf")
