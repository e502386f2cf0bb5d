"""A run never writes into another's folder."""

import json
from pathlib import Path

from ot_envs import InputError

from ..reporting.report import Report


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
