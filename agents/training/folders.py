"""A run's folder: whether it is free, and what began it."""

import json
from pathlib import Path

from ot_envs import InputError, __version__
from ot_envs.config.files import PathLike

from ..networks.tensors import load_tensors
from ..reporting.report import Report
from .recipe_files import RECIPE_FILE, built_in_recipes, read_recipe

CHECKPOINT_FILE, CHECKPOINT_KEY = "checkpoint.safetensors", "ot_envs_checkpoint"
FIRST_RELEASE = "0.1.0"  # whose checkpoints do not say which release began them


def recipe_to_resume(name: PathLike, folder: Path) -> PathLike:
    """A built-in recipe may change from one release to the next, but a run keeps its own."""
    saved = [*folder.glob(CHECKPOINT_FILE), *sorted(folder.glob(f"seed-*/{CHECKPOINT_FILE}"))]
    if saved and str(name).strip().lower() in built_in_recipes():
        notes, own = (
            load_tensors(saved[0], CHECKPOINT_KEY, "checkpoint")[0],
            saved[0].with_name(RECIPE_FILE),
        )
        if json.loads(notes).get("began", FIRST_RELEASE) != __version__ and own.is_file():
            kinds = {(each.game, type(each.learning)) for each in map(read_recipe, (name, own))}
            return own if len(kinds) == 1 else name
    return name


def require_unused(folder: Path, *, resumable: bool) -> None:
    """Hidden files don't count: they are locks, or a draft that a kill left behind."""
    if any(folder.glob("[!.]*")):
        advice = "resume it or choose another" if resumable else "choose a new or empty one"
        raise InputError(f"the folder {folder} is in use; {advice}")


def read_report(path: Path) -> Report:
    """One of the JSON files that a run writes."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        raise InputError(f"cannot resume {path.parent}: its {path.name} is damaged") from None
