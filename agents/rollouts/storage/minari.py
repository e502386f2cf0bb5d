"""Whole trajectories as a Minari dataset, laid out as the env with `seat="all"` would give them.

Workers send only their actions. The dice follow from the seed, so the observations are made here,
by playing those actions again in small batches.
"""

import json
import pickle
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import gymnasium
import h5py  # noqa: F401 (Minari would miss it only later, and name another install command)
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import parse_dataset_id
from minari.dataset.minari_storage import MinariStorage
from minari.storage import get_dataset_path

from ot_envs import InputError
from ot_envs.config.files import explaining_writes
from ot_envs.engine.config import configure
from ot_envs.engine.kernels import Ints
from ot_envs.registry import find_game

from ...reporting.report import Report
from ...reporting.terminal import remark
from ..episodes import Results, episode_batch
from ..matches import Match, Writer
from . import minari_process

FORMAT = 1
METADATA_KEY = "ot_envs"
_REPLAYED_TOGETHER = 64


class _WriterFailedError(Exception):
    """The writing process has stopped listening. Its answer says why."""


class DatasetWriter:
    def __init__(self, name: str, match: Match, span: range) -> None:
        try:
            parse_dataset_id(name)
        except (ValueError, TypeError):
            raise InputError(
                f"a dataset's name is [NAMESPACE/]NAME-vN, as in hvt/scripted-v0, not {name!r}"
            ) from None
        self._name, self._match, self._span = name, match, span
        self._what = f"the dataset {name}"
        with explaining_writes(self._what):
            self.folder: Path = get_dataset_path(name).absolute()
            if self.folder.exists():
                raise InputError(f"{self._what} exists, in {self.folder}; choose a new name")

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """The dataset gets its name only if the block finishes. Otherwise it gets a spare one."""
        draft = get_dataset_path(f".{secrets.token_hex(4)}").absolute()
        try:
            with explaining_writes(self._what):
                draft.mkdir()
                self._new_storage(draft / "data")
            with self._handing_over() as send:
                send([(draft, self._name)])
                yield lambda chunk: send(self._trajectories(chunk))
                send([None])
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    @contextmanager
    def _handing_over(self) -> Iterator[Callable[[Iterable[object]], None]]:
        """Yields a function that sends objects to `minari_process`, and waits for its answer."""
        process = subprocess.Popen(
            [sys.executable, "-P", minari_process.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of the reach of Ctrl-C
        )

        def send(objects: Iterable[object]) -> None:
            assert process.stdin
            try:
                for each in objects:
                    pickle.dump(each, process.stdin)
            except BrokenPipeError:
                raise _WriterFailedError from None

        try:
            yield send
        except _WriterFailedError:
            pass
        except BaseException:
            if kept := _answer(process).get("name"):
                remark(f"the episodes that were finished are in the dataset {kept}")
            raise
        match _answer(process):
            case {"name": str(kept)} if kept != self._name:
                raise InputError(f"{self._what} appeared meanwhile; see {kept} instead")
            case {"error": cause}:
                raise InputError(f"cannot write {self._what}: {cause}")

    def _new_storage(self, path: Path) -> None:
        config, heading = self._match.config, self._match.heading
        settings = {"game": config.name, "seat": "all", **heading["options"]}
        settings["widths"] = [len(config.features), len(config.actions)]
        if config.pack != configure(config.name).pack:  # in full, so that it opens anywhere
            settings["pack"] = config.pack.model_dump(mode="json", exclude_defaults=True)
        spec = replace(gymnasium.spec(find_game(config.name).id), kwargs=settings)
        storage = MinariStorage.new(path, env_spec=spec, data_format="hdf5")
        players = (f"{seat}={agent['name']}" for seat, agent in heading["agents"].items())
        notes = {"format": FORMAT, "first_episode": self._span.start, "seats": config.seat_names}
        storage.update_metadata(
            {
                "dataset_id": self._name,
                "minari_version": minari.__version__,
                "algorithm_name": ", ".join(players),
                METADATA_KEY: notes | heading,
            }
        )

    def _trajectories(self, chunk: Results) -> Iterator[EpisodeBuffer]:
        assert chunk.actions is not None
        moves = np.split(chunk.actions, chunk.decisions.cumsum()[:-1])
        for i in range(0, len(moves), _REPLAYED_TOGETHER):
            yield from self._replay(int(chunk.episodes[i]), moves[i : i + _REPLAYED_TOGETHER])

    def _replay(self, first: int, moves: list[Ints]) -> Iterator[EpisodeBuffer]:
        match, lengths = self._match, np.array([len(actions) for actions in moves])
        batch = episode_batch(match.config, match.seed, match.purpose, first, len(moves))
        batch.deal()
        rows, frames = batch.rows, []
        for step in range(lengths.max() + 1):
            seen = batch.observe(rows), batch.legal[rows]
            frames.append((rows, *seen, batch.to_move[rows], batch.returns()[rows]))
            rows = rows[lengths[rows] > step]
            batch.advance(rows, np.array([moves[row][step] for row in rows], np.int64))

        owners, *columns = map(np.concatenate, zip(*frames, strict=True))
        for row, actions in enumerate(moves):
            observations, masks, to_move, returns = (column[owners == row] for column in columns)
            yield EpisodeBuffer(
                observations={"observation": observations, "action_mask": masks},
                actions=actions,
                rewards=returns[1:, to_move[-2]],  # 0 until the end, and then the last mover's
                terminations=to_move[1:] < 0,
                truncations=np.zeros(len(actions), np.bool_),
                infos={"to_move": to_move, "rewards": returns},
            )


def _answer(process: "subprocess.Popen[bytes]") -> Report:
    said = process.communicate()[0]
    return json.loads(said) if said else {"error": "HDF5 crashed, as it does on a full disk"}
