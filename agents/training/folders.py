"""A run never writes into another's folder."""

import os
from pathlib import Path

from ot_envs import InputError


def require_unused(folder: Path, *, resumable: bool) -> None:
    """Hidden files don't count: a kill during the first write leaves its draft behind."""
    if os.path.isfile(folder) or (os.path.isdir(folder) and any(folder.glob("[!.]*"))):  # noqa: PTH112, PTH113 (they never raise)
        advice = "resume it or choose another" if resumable else "choose a new or empty one"
        raise InputError(f"the folder {folder} is in use; {advice}")
