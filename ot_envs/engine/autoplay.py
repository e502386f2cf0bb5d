"""Seats whose players are compiled: their moves are chosen and played with no Python between."""

import threading
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from ot_envs.core.records import zeros
from ot_envs.core.spec import NONE
from ot_envs.core.table import TABLES
from ot_envs.errors import InputError

from .batch import TWO_THREADS, UNSEEN, Batch, Timestep
from .config import Config
from .kernels import MOVER, Ints, Kernels, Records
from .keys import Keys
from .loops import RANDOM, SCRIPTED, loops_for
from .networks.forward import DECIDE
from .networks.network import Network
from .networks.packing import pack
from .threads import share

Compiled = Literal["random", "scripted"] | Network

_CODES: dict[object, int] = {None: NONE, "random": RANDOM, "scripted": SCRIPTED}
_BYTE = np.dtype(np.int8)
_GROUP_BYTES = 16_384  # games are played a few at a time, as many as the nearest cache holds


class Autoplay(threading.local):
    """Get one from `autoplay`. Each thread that uses it has working memory of its own."""

    def __init__(self, config: Config, players: tuple[Compiled | None, ...]) -> None:
        networks = tuple(dict.fromkeys(each for each in players if isinstance(each, Network)))
        codes = [_CODES[each] if each in _CODES else networks.index(each) for each in players]
        packed, needs = pack(networks), (SCRIPTED in codes, bool(networks))
        self._config, self._loops = config, loops_for(config.kernels)
        self._players = np.array(codes, np.int64), _addresses(config.kernels, *needs)
        self._networks = *packed[:4], *packed.memory(len(config.features), len(config.actions))
        self._group_size = max(1, _GROUP_BYTES // config.kernels.slot.dtype.itemsize)

    def choose(self, batch: Batch, rows: Ints) -> Ints:
        """The next move in each of these games, all of which wait for a compiled player."""
        run, actions = self._loops.choose.run_again, np.empty(len(rows), np.int64)
        games, rows = self._games(batch.slots), np.ascontiguousarray(rows)

        def work(part: slice) -> None:
            run(games, self._players, self._networks, rows[part], actions[part])

        share(work, len(rows), batch.slots.itemsize, batch.threads)
        return actions

    def play_on(
        self,
        batch: Batch,
        rows: Ints,
        viewer: int = MOVER,
        timestep: Timestep = UNSEEN,
    ) -> None:
        """Play until each game is over or waits for Python. The batch must keep no history.

        `viewer` and `timestep` are as in `Batch.advance`.
        """
        run, games = self._loops.play_on.run_again, self._games(batch.slots)
        rows, shown = np.ascontiguousarray(rows), (viewer, *timestep)

        def work(part: slice) -> None:
            left, lists = rows[part], np.zeros((2, self._group_size), np.int64)
            while len(left):
                done = run(games, self._players, self._networks, left, *lists, TABLES.quiet, shown)
                left = left[done:]

        if not batch.moving.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            share(work, len(rows), batch.slots.itemsize, batch.threads)
        finally:
            batch.moving.release()

    def play_episodes(self, keys: Keys) -> tuple[Ints, Ints]:
        """The winner and the number of moves of each key's first game. No seat may be Python's."""
        run, (winners, lengths) = (
            self._loops.play_episodes.run_again,
            np.empty((2, len(keys)), np.int64),
        )
        games = self._games(zeros(self._config.kernels.slot, self._group_size))
        group, actions, playing = np.zeros((3, self._group_size), np.int64)
        done = 0
        while done < len(keys):
            done += run(
                games, self._players, self._networks, keys[done:], group, actions,
                TABLES.quiet, (MOVER, *UNSEEN), playing, winners[done:], lengths[done:],
            )  # fmt: skip
        return winners, lengths

    def _games(self, slots: Records) -> tuple[Any, ...]:
        return slots, slots.view(_BYTE), self._config.setups


@lru_cache(maxsize=64)
def autoplay(config: Config, players: tuple[Compiled | None, ...]) -> Autoplay:
    """`players` has each seat's compiled player, or None where Python must be asked."""
    return Autoplay(config, players)


@cache
def _addresses(kernels: Kernels, scripted: bool, network: bool) -> tuple[Any, ...]:
    """Of the kernels that are needed, so that no other has to be compiled."""
    games = zeros(kernels.slot, 0), zeros(kernels.setup, 0)
    rows, none = np.empty(0, np.int64), pack(())
    work, lists = none.memory(0, 0)
    return (
        kernels.advance.address(*games, TABLES.quiet, rows, rows, 0, *UNSEEN),
        kernels.observe.address(*games, rows, 0, work) if network else 0,
        kernels.scripted.address(*games, rows, rows) if scripted else 0,
        DECIDE.address(0, *none[:4], work, lists, 0, 0.0) if network else 0,
    )
