"""Whole trajectories as a Minari dataset, laid out as the env with `seat="all"` would give them.

Workers send only their actions. The dice follow from the seed, so the observations are made here,
by playing those actions again in small batches.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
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
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded
from ot_envs.engine.kernels import Ints
from ot_envs.registry import find_game

from ..episodes import Results, episode_batch
from ..matches import Match, Writer

FORMAT = 1
METADATA_KEY = "ot_envs"
_REPLAYED_TOGETHER = 64


class DatasetWriter:
    def __init__(self, name: str, match: Match, span: range, pack: PathLike | None) -> None:
        try:
            self._namespace = parse_dataset_id(name)[0]
        except (ValueError, TypeError):
            raise InputError(
                f"a dataset's name is [NAMESPACE/]NAME-vN, as in hvt/scripted-v0, not {name!r}"
            ) from None
        self._name, self._match, self._span, self._pack = name, match, span, pack
        with self._explained():
            self.folder: Path = get_dataset_path(name).absolute()
            if self.folder.exists():
                raise InputError(f"the dataset {name} exists, in {self.folder}; choose a new name")

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """The dataset appears only if the block finishes."""
        draft = get_dataset_path(f".{secrets.token_hex(4)}").absolute()
        try:
            with self._explained():
                draft.mkdir()
                storage = self._new_storage(draft / "data")
                yield lambda chunk: storage.update_episodes(self._trajectories(chunk))
                if self._namespace and self._namespace not in list_local_namespaces():
                    create_namespace(self._namespace)
                draft.rename(self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write the dataset {self._name}: {error}") from None

    def _new_storage(self, path: Path) -> MinariStorage:
        config, heading = self._match.config, self._match.heading
        settings = {"game": config.name, "seat": "all", **heading["options"]}
        settings["widths"] = [len(config.features), len(config.actions)]
        if self._pack is not None:
            settings["pack"] = os.fspath(expanded(self._pack).resolve())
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
        return storage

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
