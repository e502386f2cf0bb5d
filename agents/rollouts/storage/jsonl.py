"""Episode results as lines of JSON."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ot_envs import InputError
from ot_envs.config.files import (
    PathLike,
    check_new,
    explaining_writes,
    followed,
    reserve,
    reserve_beside,
    sync,
)
from ot_envs.engine.config import Config

from ...reporting.report import Report
from ...reporting.terminal import remark
from ..episodes import Results
from ..matches import Writer


def is_meant(out: PathLike) -> bool:
    """Whether `out` names a .jsonl file, as against a folder. Another kind of file is refused."""
    kind = Path(out).suffix.lower()[1:]
    if kind.isalpha() and kind not in ("jsonl", "parquet") and not os.path.isdir(out):  # noqa: PTH112
        raise InputError(f"results go to a .jsonl file or a folder, not {str(out)!r}")
    return kind == "jsonl"


@contextmanager
def writing(path: PathLike, config: Config, *, force: bool) -> Iterator[Writer]:
    """Each chunk is added as it ends, so a job that is stopped or killed leaves those before.

    An earlier file stays whole until the job finishes: meanwhile the lines go to one beside it.
    """
    check_new(path, force=force)
    with explaining_writes(path):
        target = followed(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        if reserve(target):
            file = target
        else:
            check_new(path, force=force)
            file = reserve_beside(target, "partial")

    def write(chunk: Results) -> None:
        with explaining_writes(path):
            _append(file, "".join(json.dumps(row) + "\n" for row in rows(config, chunk)))

    try:
        yield write
    except BaseException:
        if file.stat().st_size:
            remark(f"the episodes that were finished are in {file}")
        else:
            file.unlink()
        raise
    with explaining_writes(path):
        sync(file)
        file.replace(target)


def _append(file: Path, lines: str) -> None:
    """All of them or, on a full disk, none."""
    size = file.stat().st_size
    try:
        with file.open("a") as opened:
            opened.write(lines)
    except BaseException:
        os.truncate(file, size)
        raise


def rows(config: Config, chunk: Results) -> Iterator[Report]:
    columns = chunk.episodes, chunk.returns, chunk.decisions, chunk.forfeited
    for episode, returns, decisions, forfeited in zip(*(c.tolist() for c in columns), strict=True):
        yield {
            "episode": episode,
            "returns": dict(zip(config.seat_names, returns, strict=True)),
            "decisions": decisions,
            "illegal_actions": int(forfeited),
        }
