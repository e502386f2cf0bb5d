"""A batch of one game, which keeps its history.

Python's own overheads are most of a single move's time, so this reads its slot as plain bytes
where `Batch` would go through NumPy.
"""

from functools import lru_cache
from struct import Struct
from typing import Any

import numpy as np

from ot_envs.core.spec import OVER
from ot_envs.core.table import EVENT_BYTES, TABLES

from .batch import UNSEEN, Batch, Timestep
from .config import Config
from .kernels import MOVER, Ints, Masks, Observations
from .seeds import seed_key, seed_keys

DEAL = -1  # in place of an action
TO_MOVE, WINNER = 0, 1  # in `Single.words`: every state starts with them

_ONLY_ROW = np.zeros(1, np.int64)
_UNSEEN = tuple(UNSEEN)  # a plain tuple is the quicker to unpack
_FLAG, _FEATURE, _KEY = np.dtype(np.int8), np.dtype(np.float32), Struct("Q")


class Single(Batch):
    """`history` holds the current game's moves, each as its action and the bytes of its events."""

    def __init__(
        self, config: Config, slot: bytes, history: list[tuple[int, bytes]], first_episode: int = 0
    ) -> None:
        raw, kernels = memoryview(bytearray(slot)), config.kernels
        Batch.__init__(self, config, np.frombuffer(raw, kernels.slot.dtype), first_episode)
        self.history = history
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
        history = batch.history.copy() if isinstance(batch, Single) else []
        return cls(batch.config, batch.slots[row].tobytes(), history, batch.first_episode + row)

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
        move = action
        if self.words[TO_MOVE] == OVER:
            self.history.clear()
            move = DEAL
        forfeits: int = kernels.advance.run_again(
            self.slots, config.setups, tables, _ONLY_ROW, kernels.actions[action],
            viewer, observations, masks, rewards, to_move, returns,
        )  # fmt: skip
        self.history.append((move, events[: reported[0] * EVENT_BYTES].tobytes()))
        return forfeits

    def look(self, viewer: int) -> Observations:
        """`observe` for the one game."""
        config = self.config
        out = np.empty(len(config.features), _FEATURE)
        config.kernels.observe.run_again(self.slots, config.setups, _ONLY_ROW, viewer, out)
        return out

    def __reduce__(self) -> tuple[Any, ...]:
        return Single, (self.config, self.slots.tobytes(), self.history, self.first_episode)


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
