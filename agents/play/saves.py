"""The file that a game at the table is kept in."""

import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from ot_envs import InputError
from ot_envs.config.files import expanded

from ..records.file import write_record
from .session import Session

AUTOSAVE_SECONDS = 60


class Saves:
    """Without `force`, it replaces a file only while that holds what this sitting put there.

    `path` is the game's file. Without one, the first save picks a free name.
    """

    def __init__(self, session: Session, path: Path | None, *, resumed: bool, force: bool) -> None:
        self.path, self.force = path, force
        self._session = session
        self._ours = _contents(path) if path and resumed else None
        self._saved_at = time.monotonic()

    def save(self, path: Path | None = None) -> None:
        """Keep the game in `path` from now on, or else where it was."""
        path = path or self.path or self.free_name(".json")
        is_ours = self._ours is not None and _is_same(path, self.path)
        force = self.force or (is_ours and _contents(path) == self._ours)
        write_record(self._session.record(), path, force=force)
        self.path, self._ours, self._saved_at = path, _contents(path), time.monotonic()

    def save_now_and_then(self) -> None:
        """So that a kill or a power cut loses little. Leaving reports any trouble."""
        if time.monotonic() - self._saved_at >= AUTOSAVE_SECONDS:
            with suppress(InputError):
                self.save()

    def save_somewhere(self) -> list[str]:
        """In a temporary folder, if the game's file cannot be written. Returns why not."""
        try:
            self.save()
        except InputError as error:
            folder = Path(tempfile.mkdtemp(prefix="ot-envs-"))
            self.save(folder / f"{folder.name}.json")  # the browser tells games apart by name
            return [str(error)]
        return []

    def free_name(self, suffix: str) -> Path:
        names = (Path(f"{self._session.config.name}-{n}{suffix}") for n in count(1))
        return next(path for path in names if not path.exists())


def _is_same(path: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and expanded(path).samefile(expanded(other))
    return False


def _contents(path: Path) -> bytes | None:
    with suppress(OSError):
        return expanded(path).read_bytes()
    return None
