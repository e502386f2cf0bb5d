"""Episode results as lines of JSON."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ot_envs import InputError
from ot_envs.config.files import PathLike, replacing
from ot_envs.engine.config import Config

from ...reporting.report import Report
from ..episodes import Results
from ..matches import Writer


def is_meant(out: PathLike) -> bool:
    """Whether `out` names a .jsonl file, as against a folder. Another kind of file is refused."""
    kind = Path(out).suffix.lower()[1:]
    if kind.isalpha() and kind not in ("jsonl", "parquet") and not os.path.isdir(out):  # noqa: PTH112
        raise InputError(f"results go to a .jsonl file or a folder, not {str(out)!r}")
    return kind == "jsonl"


@contextmanager
def writing(path: PathLike, config: Config) -> Iterator[Writer]:
    with replacing(path) as draft, draft.open("w") as file:
        yield lambda chunk: file.writelines(json.dumps(row) + "\n" for row in rows(config, chunk))


def rows(config: Config, chunk: Results) -> Iterator[Report]:
    columns = chunk.episodes, chunk.returns, chunk.decisions, chunk.forfeited
    for episode, returns, decisions, forfeited in zip(*(c.tolist() for c in columns), strict=True):
        yield {
            "episode": episode,
            "returns": dict(zip(config.seat_names, returns, strict=True)),
            "decisions": decisions,
            "illegal_actions": int(forfeited),
        }
