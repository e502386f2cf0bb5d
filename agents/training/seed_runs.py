"""Training one recipe with several seeds: one after another, or side by side on Ray."""

import json
from collections.abc import Iterable
from contextlib import chdir
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded, replacing
from ot_envs.config.folders import claiming
from ot_envs.config.models import parse

from ..ecosystem.extras import explaining_extras
from ..reporting.report import Report, stamp
from ..rollouts.workers import open_workers
from .folders import read_report, recipe_to_resume, require_unused
from .identity import inputs_of, require_same, require_steps, settings_of, spelling_of
from .mix import built_in_pack, config_of
from .recipe import Recipe
from .recipe_files import RECIPE_FILE, read_recipe, trusted_recipe

FORMAT = 1
SUMMARY_FILE = "seeds.json"
_ANY_SEED = {"seed": None}


def train_seeds(
    recipe: PathLike,
    out: PathLike,
    seeds: Iterable[int],
    *,
    resume: bool = False,
    ray: str | None = None,
    trust: Iterable[str] = (),
    device: str = "auto",
    **changes: Any,
) -> Report:
    """Train one recipe with each of several seeds, and sum up the final scores.

    Args:
        recipe: As in `train`.
        out: A new or empty folder. Each seed's run goes in `out`/seed-N.
        seeds: One or more different numbers.
        resume: Carry on with the runs in `out`, with any new seeds and any more `steps`. All
            other settings must be the ones that the folder began with.
        ray: A Ray cluster's address, "auto" or "local", to train the seeds side by side. Every
            node must see `out` and the working folder at the same paths.
        trust: As in `train`.
        device: As in `train`.
        **changes: As in `train`.

    Returns:
        The contents of `out`/seeds.json: each seed's last score under `runs`, their mean
        `win_rate`, and its `win_rate_std`.

    Example:
        >>> report = ot_agents.train_seeds("hvt-ppo", "runs", [0, 1, 2])  # doctest: +SKIP
    """
    if "seed" in changes:
        raise InputError("give seed or seeds, not both")
    folder = expanded(out)
    first = trusted_recipe(recipe_to_resume(recipe, folder) if resume else recipe, changes, trust)
    recipes = [_seeded(first, seed) for seed in seeds]
    numbers = [each.seed for each in recipes]
    if not numbers or len(set(numbers)) < len(numbers):
        raise InputError(f"seeds is one or more different numbers, not {numbers}")
    earlier = {read_recipe(path).seed for path in folder.glob(f"seed-*/{RECIPE_FILE}")}
    recipes = [_seeded(first, seed) for seed in sorted(earlier - set(numbers))] + recipes

    with claiming(folder):
        started = (folder / SUMMARY_FILE).is_file()
        if not (resume and started):
            require_unused(folder, resumable=started)
        heading = _heading(first, folder, read_report(folder / SUMMARY_FILE) if started else {})
        with open_workers(ray=ray) as workers:
            if not started:
                _save(folder, heading)
            work = partial(_train_one, Path.cwd(), folder, heading["pack_hash"], device)
            try:
                runs = list(workers(work, recipes))
            finally:
                if not any(folder.glob("seed-*")):  # nothing began, so the folder is still free
                    (folder / SUMMARY_FILE).unlink()
        rates = [run["win_rate"] for run in runs]
        spread = stdev(rates) if len(rates) > 1 else None
        report = heading | {"win_rate": fmean(rates), "win_rate_std": spread, "runs": runs}
        _save(folder, report)
    return report


def _seeded(recipe: Recipe, seed: int) -> Recipe:
    return parse(Recipe, recipe.model_dump() | {"seed": seed}, "seeds")


def _heading(recipe: Recipe, folder: Path, before: Report) -> Report:
    """What all the folder's seeds have in common. `before` is its summary so far, if any."""
    pack = built_in_pack(recipe.game, before.get("pack_hash"))
    heading: Report = {"format": FORMAT} | stamp(config_of(recipe.game, recipe.options, pack))
    heading["settings"] = settings_of(recipe) | inputs_of(recipe, pack) | _ANY_SEED
    heading["steps"] = recipe.steps
    require_steps(folder, before.get("steps", 0), recipe.steps)
    if "settings" in before:
        require_same(folder, before["settings"], heading["settings"])
    elif before:  # 0.1.0 noted only the game, so the runs' own recipes tell the rest
        for path in folder.glob(f"seed-*/{RECIPE_FILE}"):
            require_same(folder, *(spelling_of(r) | _ANY_SEED for r in (read_recipe(path), recipe)))
        require_same(folder, {"pack_hash": before.get("pack_hash")}, heading)
    return heading


def _train_one(start: Path, folder: Path, pack_hash: str, device: str, recipe: Recipe) -> Report:
    with explaining_extras():
        from .steering import Steering
        from .trainer import run_recipe

    if not (start / folder / SUMMARY_FILE).exists() or not start.exists():
        raise InputError(f"a Ray node cannot see {start} or {folder}; train on shared storage")
    with chdir(start):
        # Always resuming, a task that Ray runs again carries on from its checkpoint.
        own = folder / f"seed-{recipe.seed}"
        run = run_recipe(recipe, own, Steering(device), resume=True, pack_hash=pack_hash)
    notes = {"seed": recipe.seed, "folder": str(run.folder), "policy_hash": run.policy.digest}
    return notes | run.curve[-1]


def _save(folder: Path, report: Report) -> None:
    with replacing(folder / SUMMARY_FILE) as draft:
        draft.write_text(json.dumps(report, indent=1))
