"""A suite's results on disk: the report, and a line for each episode."""

import csv
import json
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from ot_envs import InputError
from ot_envs.config.files import PathLike, check_new, creating, expanded, read_text
from ot_envs.engine.kernels import Rewards

from ...reporting.report import Report
from ...rollouts.episodes import Results

REPORT_FILE, EPISODES_FILE = "report.json", "episodes.csv"
_COLUMNS = "task", "run", "seat", "episode", "return", "decisions", "illegal_actions", "regret"


class Played(NamedTuple):
    """One run in one seat."""

    seat: str
    column: int
    results: Results
    regrets: Rewards | None
    counts: Mapping[str, int]  # a text player's

    @property
    def returns(self) -> Rewards:
        return self.results.returns[:, self.column]


def check_folder(out: PathLike, *, force: bool) -> None:
    if expanded(out).is_file():
        raise InputError(f"{out} is a file, and a suite's results go in a folder")
    for name in (REPORT_FILE, EPISODES_FILE):
        check_new(expanded(out) / name, force=force)


def write_folder(
    out: PathLike, report: Report, played: Mapping[str, Sequence[Sequence[Played]]], *, force: bool
) -> None:
    with (
        creating(expanded(out) / REPORT_FILE, force=force) as draft,
        creating(expanded(out) / EPISODES_FILE, force=force) as lines,
        lines.open("w", encoding="utf-8", newline="") as file,
    ):
        draft.write_text(json.dumps(report), encoding="utf-8")
        (writer := csv.writer(file)).writerow(_COLUMNS)
        for task, runs in played.items():
            for run, each in ((run, each) for run, own in enumerate(runs) for each in own):
                results = each.results
                numbers = results.episodes, each.returns.astype(int), results.decisions
                columns = [column.tolist() for column in (*numbers, results.forfeited * 1)]
                lost = repeat("") if each.regrets is None else each.regrets.round(9).tolist()
                writer.writerows((task, run, each.seat, *row) for row in zip(*columns, lost))  # noqa: B905


def read_folder(path: PathLike) -> Report:
    """The report in a folder of results, or in a file that `--json` was sent to."""
    file = expanded(path) / REPORT_FILE if expanded(path).is_dir() else path
    try:
        return dict(json.loads(read_text(file, "results")))
    except (RecursionError, TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{file} is not a suite's report: it is not a JSON object") from None
