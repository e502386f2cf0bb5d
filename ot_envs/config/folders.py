"""Keeping jobs that start together out of one another's folder."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from ot_envs.errors import InputError

from .files import PathLike, explaining_writes, followed

_WHOLE_JOB = range(1 << 62)
_CLAIM = re.compile(r"\.claim-(\d+)-(\d+)")


@contextmanager
def claiming(path: PathLike, part: range = _WHOLE_JOB) -> Iterator[None]:
    """Keep other jobs out of a folder, or refuse it if one is at work there.

    Shards whose `part`s do not overlap may share it. The system drops the claim of a process that
    dies. The folder is made if need be, and removed again if the block leaves it empty.
    """
    folder = followed(path)
    with ExitStack() as held:
        with explaining_writes(path):
            for new in reversed([*takewhile(lambda f: not f.exists(), [folder, *folder.parents])]):
                held.callback(_remove_if_empty, new)
            with taking_turns(folder):
                if any(_is_rival(file, part) for file in folder.iterdir()):
                    raise InputError(f"the folder {path} is in use by a job that is still running")
                held.enter_context(_locked(folder / f".claim-{part.start}-{part.stop}"))
        yield


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """For a short step that one job at a time may take in a folder. The others wait."""
    with _locked(folder / ".turn"):
        yield


def _is_rival(file: Path, part: range) -> bool:
    """Whether this is a running job's claim on some of `part`. A dead job's is cleared away."""
    claim = _CLAIM.fullmatch(file.name)
    if not claim or int(claim[1]) >= part.stop or int(claim[2]) <= part.start:
        return False
    with suppress(BlockingIOError), _locked(file, wait=False):
        return False
    return True


@contextmanager
def _locked(file: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock file, and delete it afterwards. Windows has no `flock`, and goes without."""
    if sys.platform == "win32":
        file.parent.mkdir(parents=True, exist_ok=True)
        yield
        return
    import fcntl

    while True:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as opened:
            try:
                fcntl.flock(opened, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except OSError as error:  # any other means a network disk that has no locks
                if isinstance(error, BlockingIOError):
                    raise
            if not _still_names(file, opened.fileno()):  # its last holder has just deleted it
                continue
            try:
                yield
            finally:
                file.unlink(missing_ok=True)
            return


def _still_names(file: Path, descriptor: int) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(file.stat(), os.fstat(descriptor))
    return False


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
