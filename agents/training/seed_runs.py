"""Training one recipe with several seeds: one after another, or side by side on Ray."""

import json
import os
from collections.abc import Iterable
from contextlib import chdir
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded, replacing
from ot_envs.engine.config import configure

from ..ecosystem.extras import explaining_extras
from ..reporting.report import Report, stamp
from ..rollouts.workers import open_workers
from .folders import require_unused
from .recipe_files import read_recipe

FORMAT = 1
SUMMARY_FILE = "seeds.json"


def train_seeds(
    recipe: PathLike,
    out: PathLike,
    seeds: Iterable[int],
    *,
    resume: bool = False,
    ray: str | None = None,
    **changes: Any,
) -> Report:
    """`train` into `out`/seed-N for each seed, and sum up the final scores.

    On a Ray cluster, every node must see `out` and the working folder at the same paths.
    """
    seeds, folder = list(seeds), expanded(out)
    if "seed" in changes:
        raise InputError("give seed or seeds, not both")
    plans = [read_recipe(recipe, changes | {"seed": seed}) for seed in seeds]
    if not seeds or len({plan.seed for plan in plans}) < len(seeds):
        raise InputError(f"seeds is one or more different numbers, not {seeds}")
    heading = {"format": FORMAT} | stamp(configure(plans[0].game, plans[0].options))
    started = os.path.isfile(folder / SUMMARY_FILE)  # noqa: PTH113 (pathlib raises on a long name)
    if not (resume and started):
        require_unused(folder, resumable=started)

    with open_workers(ray=ray) as workers:
        if not started:
            _save(folder, heading)
        work = partial(_train_one, Path.cwd(), recipe, folder, changes)
        try:
            runs = list(workers(work, [plan.seed for plan in plans]))
        finally:
            if not any(folder.glob("seed-*")):  # nothing began, so the folder is still free
                (folder / SUMMARY_FILE).unlink()
    rates = [run["win_rate"] for run in runs]
    spread = stdev(rates) if len(rates) > 1 else None
    report = heading | {"win_rate": fmean(rates), "win_rate_std": spread, "runs": runs}
    _save(folder, report)
    return report


def _train_one(
    start: Path, recipe: PathLike, folder: Path, changes: dict[str, Any], seed: int
) -> Report:
    with explaining_extras():
        from .trainer import train

    if not (start / folder / SUMMARY_FILE).exists() or not start.exists():
        raise InputError(f"a Ray node cannot see {start} or {folder}; train on shared storage")
    with chdir(start):
        # Always resuming, a task that Ray runs again carries on from its checkpoint.
        run = train(recipe, folder / f"seed-{seed}", resume=True, **changes, seed=seed)
    notes = {"seed": seed, "folder": str(run.folder), "policy_hash": run.policy.digest}
    return notes | run.curve[-1]


def _save(folder: Path, report: Report) -> None:
    with replacing(folder / SUMMARY_FILE) as draft:
        draft.write_text(json.dumps(report, indent=1))
