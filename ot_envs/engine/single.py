"""A batch of one game, which keeps its history.

Python's own overheads are most of a single move's time, so this reads its slot as plain bytes
where `Batch` would go through NumPy.
"""

from functools import lru_cache
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from ot_envs.core.spec import OVER
from ot_envs.core.table import EVENT_BYTES, TABLES
from ot_envs.errors import InputError

from .batch import NO_HISTORY, TWO_THREADS, UNSEEN, Batch, Timestep
from .config import Config
from .kernels import MOVER, Ints, Masks, Observations, Records
from .keys import DEAL, Entry, Keys, forget_others, no_recall, remember
from .logged import LoggedBatch
from .seeds import seed_key, seed_keys

TO_MOVE, WINNER = 0, 1  # in `Single.words`: every state starts with them

_ONLY_ROW = np.zeros(1, np.int64)
_UNSEEN = tuple(UNSEEN)  # a plain tuple is the quicker to unpack
_FLAG, _FEATURE, _KEY = np.dtype(np.int8), np.dtype(np.float32), Struct("Q")


class _Known(NamedTuple):
    """How far a game's keys have been worked out."""

    moves: int
    slot: bytes  # as it stood then
    recall: Records


class Single(Batch):
    """`history` holds the current game's moves, each in the form of an `Entry`.

    Few games are ever asked for a key, so keys are worked out on demand, by playing again.
    """

    def __init__(
        self,
        config: Config,
        slot: bytes,
        history: list[Any],
        first_episode: int = 0,
        known: _Known | None = None,
    ) -> None:
        raw, kernels = memoryview(bytearray(slot)), config.kernels
        Batch.__init__(self, config, np.frombuffer(raw, kernels.slot.dtype), first_episode)
        self.history, self._known = history, known
        self.bytes = raw
        self.words = raw.cast("q")
        self.flags = raw[kernels.legal_bytes]  # the mask, for reading one action's flag
        self.mask: Masks = np.frombuffer(self.flags, _FLAG)

    @classmethod
    def seeded(cls, config: Config, seed: int | None) -> "Single":
        """Like any batch's, its game starts out finished."""
        before, after = _undealt(config)
        return cls(config, before + _KEY.pack(seed_key(seed)) + after, [])

    @classmethod
    def copy_of(cls, batch: Batch, row: int = 0) -> "Single":
        config, episode = batch.config, batch.first_episode + row
        if isinstance(batch, Single):
            return cls(config, batch.bytes.tobytes(), batch.history.copy(), episode, batch._known)
        slot = batch.slots[row].tobytes()
        if not isinstance(batch, LoggedBatch):
            return cls(config, slot, [], episode)
        (history,), recall = batch.past(np.array([row]))
        return cls(config, slot, history, episode, _Known(len(history), slot, recall))

    def become(self, other: "Single") -> None:
        """Take on another's game, which has the same config."""
        self.bytes[:] = other.bytes
        self.history, self._known = other.history.copy(), other._known

    def advance(
        self, rows: Ints, actions: Ints, viewer: int = MOVER, timestep: Timestep = UNSEEN
    ) -> int:
        return self.play(int(actions[0]), viewer, timestep) if len(rows) else 0

    def play(self, action: int, viewer: int = MOVER, timestep: tuple[Any, ...] = _UNSEEN) -> int:
        """`advance` for the one game."""
        config = self.config
        kernels = config.kernels
        tables, events, reported = TABLES.log
        observations, masks, rewards, to_move, returns = timestep
        if not self.moving.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            dealing = self.words[TO_MOVE] == OVER
            forfeits: int = kernels.advance.run_again(
                self.slots, config.setups, tables, _ONLY_ROW, kernels.actions[action],
                viewer, observations, masks, rewards, to_move, returns,
            )  # fmt: skip
            told = events[: reported[0] * EVENT_BYTES].tobytes()
            if dealing:
                self.history, self._known = [(DEAL, told, self.bytes.tobytes())], None
            else:
                self.history.append((action, told, None))
        finally:
            self.moving.release()
        return forfeits

    def pin(self) -> None:
        """Note the slot as it stands, where playing the last move again would not give it."""
        if self._known and self._known.moves == len(self.history):
            self._known = self._known._replace(slot=self.bytes.tobytes())
        elif self.history:
            self.history[-1] = (*self.history[-1][:2], self.bytes.tobytes())

    def reseed(self, keys: Keys) -> None:
        super().reseed(keys)
        self.pin()

    def resample(self, seats: Ints, keys: Keys) -> None:
        recall = self.recalled().copy() if self.has_keys else None
        super().resample(seats, keys)
        self.history = []
        if recall is not None:
            forget_others(recall, seats, self)
            self._known = _Known(0, self.bytes.tobytes(), recall)

    @property
    def has_keys(self) -> bool:
        """It has none if it was copied from a batch that keeps no history."""
        return bool(self._known or (self.history and self.history[0][0] == DEAL))

    def recalled(self) -> Records:
        if not self.has_keys:
            raise InputError(NO_HISTORY)
        known = self._known or _Known(0, self.history[0][2], no_recall(self))
        if moves := self.history[known.moves :]:
            movers, after = self._play_again(known.slot, moves)
            recall = known.recall.copy()
            remember(recall, np.zeros_like(movers), movers, moves, after, after.rows)
            self._known = known = _Known(len(self.history), self.bytes.tobytes(), recall)
        return known.recall

    def past(self, rows: Ints) -> tuple[list[list[Entry]], Records]:
        return [self.history.copy() for _ in rows], self.recalled()[rows]

    def _play_again(self, start: bytes, moves: list[Entry]) -> tuple[Ints, Batch]:
        """Who made each move, and a row for the position after it."""
        again, movers, slots = Single(self.config, start, []), [], bytearray()
        for action, _, slot in moves:
            movers.append(again.words[TO_MOVE])
            if slot is None:
                again.play(action)
            else:
                again.bytes[:] = slot
            slots += again.bytes
        after = Batch(self.config, np.frombuffer(slots, self.slots.dtype))
        return np.array(movers, np.int64), after

    def look(self, viewer: int) -> Observations:
        """`observe` for the one game."""
        config = self.config
        out = np.empty(len(config.features), _FEATURE)
        config.kernels.observe.run_again(self.slots, config.setups, _ONLY_ROW, viewer, out)
        return out

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.config, self.bytes.tobytes(), self.history, self.first_episode, self._known
        return Single, arguments, {"earlier_deals": self.earlier_deals}


@lru_cache(maxsize=16)
def _undealt(config: Config) -> tuple[bytes, bytes]:
    """The bytes of a slot that waits for its first deal: those before its key, and those after."""
    keys, start = seed_keys(0), config.kernels.key_offset
    slot = Batch.of(config, keys).slots.tobytes()
    return slot[:start], slot[start + keys.nbytes :]


@lru_cache(maxsize=1024)
def allowed_by(mask: bytes) -> list[int]:
    """The same few masks come up again and again. Callers share the list."""
    actions: list[int] = np.frombuffer(mask, _FLAG).nonzero()[0].tolist()
    return actions
