"""Many games in one array."""

from collections.abc import Callable
from threading import Lock
from typing import Any, NamedTuple, Self, cast

import numpy as np
import psutil
from numpy.typing import NDArray

from ot_envs.config.numbers import whole_number
from ot_envs.core.records import zeros
from ot_envs.core.spec import NOBODY, OVER
from ot_envs.core.table import TABLES
from ot_envs.errors import InputError

from .config import Config
from .kernels import (
    MOVER,
    Episode,
    Flags,
    Ints,
    Masks,
    Observations,
    Records,
    Rewards,
    derive_streams,
)
from .lazy import lazy
from .threads import Result, share

MAX_GAMES = 1 << 20
TWO_THREADS = "two threads are playing the same game or env; give each thread its own"
NO_HISTORY = "these games keep no history; deal them with history=True"
_EVERY_ROW = slice(None)


class Timestep(NamedTuple):
    """What `advance` shows its viewer, one row for each game."""

    observations: Observations
    masks: Masks
    rewards: Rewards
    to_move: Ints
    returns: Rewards  # a column for each seat, or none; written only where a game ends

    @classmethod
    def empty(cls, games: int, features: int, actions: int) -> "Timestep":
        observations = np.empty((games, features), np.float32)
        return cls.around(observations, np.empty((games, actions), np.int8), 0)

    @classmethod
    def around(cls, observations: Observations, masks: Masks, seats: int) -> "Timestep":
        """With these for its large arrays, and new small ones."""
        games = len(masks)
        rewards, to_move = np.empty(games, np.float64), np.empty(games, np.int64)
        return cls(observations, masks, rewards, to_move, np.zeros((games, seats)))

    @property
    def ended(self) -> Flags:
        ended: Flags = self.to_move == OVER
        return ended


UNSEEN = Timestep.empty(0, 0, 0)


class Batch:
    """Its games start out finished: `advance` deals them.

    Results are the same for any number of `threads`.
    """

    def __init__(
        self, config: Config, slots: NDArray[Any], first_episode: int = 0, threads: int = 1
    ) -> None:
        self.config = config
        self.slots = slots
        self.first_episode = first_episode
        self.threads = threads
        self.moving = Lock()  # two threads in one game's rules could write out of bounds

    @classmethod
    def of(
        cls, config: Config, keys: NDArray[np.uint64], *, first_episode: int = 0, threads: int = 1
    ) -> Self:
        batch = cls(config, zeros(config.kernels.slot, len(keys)), first_episode, threads)
        batch.episodes["deals"] = -1
        batch.rekey(_EVERY_ROW, keys)
        return batch

    # Views into the slots. They are made on demand, which keeps a clone cheap.

    @lazy
    def rows(self) -> Ints:
        return np.arange(len(self.slots), dtype=np.int64)

    @lazy
    def states(self) -> NDArray[Any]:
        return self.slots["state"]

    @lazy
    def episodes(self) -> NDArray[Any]:
        return self.slots["episode"]

    @lazy
    def legal(self) -> Masks:
        return self.slots["legal"]

    @lazy
    def to_move(self) -> Ints:
        return self.states["to_move"]

    @lazy
    def winners(self) -> Ints:
        return self.states["winner"]

    @lazy
    def movers(self) -> Ints:
        return self.episodes["mover"]

    @lazy
    def forfeited(self) -> Flags:
        return self.episodes["forfeited"]

    @lazy
    def earlier_deals(self) -> Ints:
        """Each row's games under its former keys, so that no episode number comes twice."""
        return np.zeros(len(self.slots), np.int64)

    def rekey(self, rows: Ints | slice, keys: NDArray[np.uint64]) -> None:
        """Abandon these games. Their next deal is the first of each key's series."""
        self.abandon(rows)
        self.earlier_deals[rows] += self.episodes["deals"][rows] + 1
        self.episodes["key"][rows] = keys
        self.episodes["deals"][rows] = -1

    def abandon(self, rows: Ints | slice) -> None:
        self.to_move[rows] = OVER
        self.winners[rows] = NOBODY

    def reseed(self, keys: NDArray[np.uint64]) -> None:
        """Give every game, as it stands, a new future."""
        self.episodes["key"] = keys
        self.episodes["deals"] = 0
        derive_streams(cast(Episode, self.episodes.view(np.recarray)))

    def advance(
        self, rows: Ints, actions: Ints, viewer: int = MOVER, timestep: Timestep = UNSEEN
    ) -> int:
        """Run `kernels.advance`. The actions must be in the table: nothing checks that here."""
        if not self.moving.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            return self._advance(rows, actions, viewer, timestep)
        finally:
            self.moving.release()

    def _advance(self, rows: Ints, actions: Ints, viewer: int, timestep: Timestep) -> int:
        run, slots, setups = self.config.kernels.advance.run, self.slots, self.config.setups

        def work(rows: Ints, actions: Ints) -> int:
            forfeits: int = run(slots, setups, TABLES.quiet, rows, actions, viewer, *timestep)
            return forfeits

        if self.threads == 1:
            return work(rows, actions)
        return sum(self._share(lambda part: work(rows[part], actions[part]), rows))

    def deal(self) -> None:
        """Start the next game in every row."""
        self.abandon(_EVERY_ROW)
        self.advance(self.rows, self.rows)

    def observe(self, rows: Ints, viewer: int = MOVER) -> Observations:
        run, slots, setups = self.config.kernels.observe.run, self.slots, self.config.setups
        out = np.empty((len(rows), len(self.config.features)), np.float32)
        self._share(lambda part: run(slots, setups, rows[part], viewer, out[part].ravel()), rows)
        return out

    def planes(self, rows: Ints, viewer: int = MOVER) -> NDArray[np.uint8]:
        """Rows by channels by height by width."""
        config, slots = self.config, self.slots
        if not (record := config.rules.planes):
            raise InputError(f"{config.name} has no planes, since it is not played on a grid")
        run, out = config.kernels.planes.run, zeros(record, len(rows))
        self._share(lambda part: run(slots, config.setups, rows[part], viewer, out[part]), rows)
        return out.view(np.uint8).reshape(len(rows), len(config.planes), *record.dtype[0].shape)

    def resample(self, seats: Ints, keys: NDArray[np.uint64]) -> None:
        """Give each game new dice from its key, and redraw what its seat cannot see."""
        run = self.config.kernels.resample.run
        run(self.slots, self.config.setups, TABLES.quiet, seats, keys)

    def scripted_actions(self, rows: Ints) -> Ints:
        run, slots, setups = self.config.kernels.scripted.run, self.slots, self.config.setups
        out = np.empty(len(rows), np.int64)
        self._share(lambda part: run(slots, setups, rows[part], out[part]), rows)
        return out

    def returns(self) -> NDArray[np.float64]:
        """Each game's result for each seat; 0 while it runs."""
        return self.config.payoffs.take(self.winners, axis=0)

    def episode_numbers(self, rows: Ints) -> Ints:
        """A number for each game that no other game of this batch has had."""
        deals: Ints = self.earlier_deals[rows] + self.episodes["deals"][rows]
        return self.first_episode + deals * len(self.slots) + rows

    def take(self, rows: Ints) -> "Batch":
        """Copies of some games, as a batch of their own that keeps no history."""
        # As bytes: NumPy would copy field by field.
        raw = self.slots.view(np.uint8).reshape(len(self.slots), self.slots.itemsize).take(rows, 0)
        return Batch(self.config, raw.reshape(-1).view(self.slots.dtype), 0, self.threads)

    def recalled(self) -> Records:
        """Each seat's `keys.Recall` of each game: rows by seats."""
        raise InputError(NO_HISTORY)

    def past(self, rows: Ints) -> tuple[list[list[Any]], Records]:
        """Copies of these games' histories, and of their rows of `recalled`."""
        raise InputError(NO_HISTORY)

    def _share(self, work: Callable[[slice], Result], rows: Ints) -> list[Result]:
        return share(work, len(rows), self.slots.itemsize, self.threads)

    def _arguments(self) -> tuple[Any, ...]:
        """Those of `__init__` after the slots."""
        return self.first_episode, self.threads

    def __reduce__(self) -> tuple[Any, ...]:
        # Copied one by one, the cached views would come apart from the slots.
        arguments = type(self), self.config, self.slots.tobytes(), *self._arguments()
        return _restore, arguments, {"earlier_deals": self.earlier_deals}


def _restore(kind: type[Batch], config: Config, raw: bytes, *rest: Any) -> Batch:
    # NumPy would copy field by field: slower, and the padding would be left as noise.
    return kind(config, np.frombuffer(bytearray(raw), config.kernels.slot.dtype), *rest)


def check_size(what: str, size: object, config: Config, planes_bytes: int = 0) -> int:
    """A number of games that fits in memory, with two steps' observations, masks and planes."""
    count = whole_number(what, size, 1, MAX_GAMES)
    shown = 4 * len(config.features) + len(config.actions) + planes_bytes
    each = config.kernels.slot.dtype.itemsize + 2 * shown
    if count * each > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{what}={count:,} needs {count * each / 1e9:.1f} GB for {config.name}, and "
            f"{free / 1e9:.1f} GB is free; at most {free // each:,} games fit"
        )
    return count
