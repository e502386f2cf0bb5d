"""Episode results as a folder of Parquet files. A file is there whole or not at all, and its name
says which episodes it holds, so the folder is its own record of what is done."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded, explaining_writes, read_text, replacing
from ot_envs.config.folders import taking_turns
from ot_envs.engine.config import configure

from ...players.identity import identity_of
from ...reporting.report import Report, stamp
from ...reporting.terminal import remark
from ..episodes import Results
from ..matches import Match, Writer
from .names import JOB_FILE, file_name, stored_spans

FORMAT = 1
# A file ends with the chunk that takes it to this many decisions, which gives the same files on
# every run. In a slow job the clock ends it sooner, which bounds what a kill can lose.
DECISIONS_PER_FILE = 1 << 22
SECONDS_PER_FILE = 30


class ResultsFolder:
    """Shards of one job may write to the same folder at the same time."""

    def __init__(self, path: PathLike, match: Match) -> None:
        self._path = expanded(path)
        self._seats = match.config.seat_names
        self._job = {"format": FORMAT, **match.heading}
        # An option that is newer than the folder was at its default.
        self._defaults = _options(stamp(configure(match.config.name)))
        try:
            names = [file.name for file in self._path.iterdir() if file.name[0] != "."]
        except FileNotFoundError:
            names = []
        except OSError as error:
            raise InputError(f"cannot write in {path}: {error.strerror}") from None
        if names:
            self._check_job()
        self._done = stored_spans(names)
        for one, other in pairwise(self._done):
            if one.stop > other.start:
                raise InputError(f"{self._file(one)} and {self._file(other)} overlap; delete one")

    def missing(self, span: range) -> list[range]:
        starts = [span.start, *(done.stop for done in self._done)]
        stops = [*(done.start for done in self._done), span.stop]
        return [gap for ends in zip(starts, stops, strict=True) if (gap := _within(span, *ends))]

    def read(self, span: range) -> Iterator[Results]:
        """Those of the span's episodes that were there at the start, a file at a time."""
        for done in self._done:
            if wanted := _within(span, done.start, done.stop):
                table = self._load(done).slice(wanted.start - done.start, len(wanted)).flatten()
                yield Results(
                    table["episode"].to_numpy(),
                    np.column_stack([table[f"returns.{seat}"].to_numpy() for seat in self._seats]),
                    table["decisions"].to_numpy(),
                    table["illegal_actions"].to_numpy() > 0,
                )

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """However the block ends, what was handed to the writer is saved."""
        held: list[Results] = []
        saved_at = time.monotonic()

        def flush() -> None:
            nonlocal saved_at
            if held:
                self._save(held)
                held.clear()
                saved_at = time.monotonic()

        def write(chunk: Results) -> None:
            if not held:
                self._sign()  # no sooner, so that a job which cannot start leaves nothing behind
            elif held[-1].episodes[-1] + 1 != chunk.episodes[0]:
                flush()
            held.append(chunk)
            full = sum(int(results.decisions.sum()) for results in held) >= DECISIONS_PER_FILE
            if (full and chunk.ends_a_chunk) or time.monotonic() - saved_at >= SECONDS_PER_FILE:
                flush()

        try:
            yield write
        except KeyboardInterrupt:
            if (self._path / JOB_FILE).exists():
                remark(f"what was finished is in {self._path}; the same job carries on from there")
            raise
        finally:
            flush()

    def _sign(self) -> None:
        """Write the job file, or check the one that another shard or job wrote first."""
        with explaining_writes(self._path), taking_turns(self._path):
            if not (self._path / JOB_FILE).exists():
                with replacing(self._path / JOB_FILE) as draft:
                    draft.write_text(json.dumps(self._job, indent=1))
        self._check_job()

    def _check_job(self) -> None:
        file = self._path / JOB_FILE
        if not file.is_file():
            raise InputError(f"the folder {self._path} is in use; choose a new or empty one")
        try:
            before = json.loads(read_text(file, "job file"))
            if (found := before["format"]) == FORMAT:
                before = _identity(before)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{file} is not the job file of a rollout") from None
        if found != FORMAT:
            raise InputError(f"{file} has results format {found!r}; this release reads {FORMAT}")
        for key, now in _identity(self._job).items():
            if (then := before.get(key, self._defaults.get(key))) != now:
                raise InputError(
                    f"cannot resume {self._path}: its {key} was {then}, not {now}; "
                    "choose a new folder"
                )

    def _file(self, span: range) -> Path:
        return self._path / file_name(span)

    def _load(self, span: range) -> pa.Table:
        try:
            with pq.ParquetFile(self._file(span), page_checksum_verification=True) as file:
                table = file.read()
            if np.array_equal(table["episode"], np.arange(span.start, span.stop)):
                return table
        except (OSError, KeyError, pa.ArrowException):
            pass
        raise InputError(f"{self._file(span)} is damaged; delete it, and it will be played again")

    def _save(self, chunks: Sequence[Results]) -> None:
        episodes = np.concatenate([chunk.episodes for chunk in chunks])
        returns = np.concatenate([chunk.returns for chunk in chunks])
        columns = {
            "episode": episodes,
            "returns": pa.StructArray.from_arrays(list(returns.T), self._seats),
            "decisions": np.concatenate([chunk.decisions for chunk in chunks]),
            "illegal_actions": np.concatenate([chunk.forfeited for chunk in chunks], dtype=np.int8),
        }
        file = self._file(range(episodes[0], episodes[-1] + 1))
        with replacing(file) as draft:
            pq.write_table(
                pa.table(columns),
                draft,
                compression="zstd",
                use_dictionary=[*(f"returns.{seat}" for seat in self._seats), "decisions"],
                column_encoding={"episode": "DELTA_BINARY_PACKED"},
                write_page_checksum=True,
            )


def _within(span: range, start: int, stop: int) -> range:
    return range(max(span.start, start), min(span.stop, stop))


def _identity(job: Report) -> Report:
    """What must not change between the runs of a job. A policy may move, and a release may pass."""
    players = {f"player for {seat}": identity_of(agent) for seat, agent in job["agents"].items()}
    facts = {key: job[key] for key in ("game", "rules_revision", "pack_hash", "seed")}
    return facts | _options(job) | players


def _options(job: Report) -> Report:
    return {f"option {key}": value for key, value in job["options"].items()}
