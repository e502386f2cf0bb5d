"""Many games in one array. A single game is a batch of one."""

from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .config import Config
from .kernels import MOVER, Flags, Ints, Ledger, Masks, Observations, Rewards, derive_streams
from .records import zeros
from .spec import NOBODY, OVER
from .table import TABLES

MAX_GAMES = 1 << 20


class Sight(NamedTuple):
    """What `advance` shows its viewer, one row for each game."""

    observations: Observations
    masks: Masks
    rewards: Rewards
    ended: Flags

    @classmethod
    def empty(cls, games: int, features: int, actions: int) -> "Sight":
        return cls(
            np.empty((games, features), np.float32),
            np.empty((games, actions), np.int8),
            np.empty(games, np.float64),
            np.empty(games, np.bool_),
        )

    def part(self, rows: slice) -> "Sight":
        return Sight(
            self.observations[rows], self.masks[rows], self.rewards[rows], self.ended[rows]
        )


_UNSEEN = Sight.empty(0, 0, 0)


class Batch:
    """Its games start out finished: `advance` deals them.

    `history` is kept only for a batch of one that was given a list. It holds the current game's
    moves, each as its action (-1 for the deal) and the bytes of its events.
    """

    def __init__(
        self,
        config: Config,
        slots: NDArray[Any],
        history: list[tuple[int, bytes]] | None = None,
        first_episode: int = 0,
    ) -> None:
        self.config = config
        self.slots = slots
        self.history = history
        self.first_episode = first_episode

    @classmethod
    def of(
        cls, config: Config, keys: NDArray[np.uint64], *, log: bool = False, first_episode: int = 0
    ) -> "Batch":
        slots = zeros(config.kernels.slot, len(keys))
        batch = cls(config, slots, [] if log else None, first_episode)
        batch.rekey(batch.rows, keys)
        return batch

    # Views into the slots. They are made on demand, which keeps a clone cheap.

    @cached_property
    def rows(self) -> Ints:
        return np.arange(len(self.slots), dtype=np.int64)

    @cached_property
    def states(self) -> NDArray[Any]:
        return self.slots["state"]

    @cached_property
    def ledgers(self) -> NDArray[Any]:
        return self.slots["ledger"]

    @cached_property
    def legal(self) -> Masks:
        return self.slots["legal"]

    @cached_property
    def to_move(self) -> Ints:
        return self.states["to_move"]

    @cached_property
    def winners(self) -> Ints:
        return self.states["winner"]

    @cached_property
    def movers(self) -> Ints:
        return self.ledgers["mover"]

    @cached_property
    def forfeited(self) -> Flags:
        return self.ledgers["forfeited"]

    def rekey(self, rows: Ints, keys: NDArray[np.uint64]) -> None:
        """Abandon these games. Their next deal is the first of each key's series."""
        self.abandon(rows)
        self.ledgers["key"][rows] = keys
        self.ledgers["deals"][rows] = -1

    def abandon(self, rows: Ints) -> None:
        self.to_move[rows] = OVER
        self.winners[rows] = NOBODY

    def reseed(self, keys: NDArray[np.uint64]) -> None:
        """Give every game, as it stands, a new future."""
        self.ledgers["key"] = keys
        self.ledgers["deals"] = 0
        derive_streams(cast(Ledger, self.ledgers.view(np.recarray)))

    def advance(
        self,
        rows: Ints,
        actions: Ints,
        viewer: int = MOVER,
        sight: Sight = _UNSEEN,
    ) -> int:
        """Run `kernels.advance`. The actions must be in the table: nothing checks that here."""
        config, history = self.config, self.history
        tables = TABLES.quiet if history is None else TABLES.logged
        dealing = history is not None and self.to_move[0] == OVER
        forfeits: int = config.kernels.advance.run(
            self.slots, config.setups, tables, rows, actions, viewer, *sight
        )
        if history is not None and len(rows):
            if dealing:
                history.clear()
            events = TABLES.events[: TABLES.reported[0]].tobytes()
            history.append((-1 if dealing else int(actions[0]), events))
        return forfeits

    def deal(self) -> None:
        """Start the next game in every row."""
        self.abandon(self.rows)
        self.advance(self.rows, self.rows)

    def observe(self, rows: Ints, viewer: int = MOVER) -> Observations:
        config = self.config
        out = np.empty((len(rows), len(config.features)), np.float32)
        config.kernels.observe.run(self.slots, config.setups, rows, viewer, out)
        return out

    def resample(self, seat: int) -> None:
        self.config.kernels.resample.run(self.slots, self.config.setups, TABLES.quiet, seat)

    def scripted_actions(self, rows: Ints) -> Ints:
        out = np.empty(len(rows), np.int64)
        self.config.kernels.scripted.run(self.slots, self.config.setups, rows, out)
        return out

    def returns(self) -> NDArray[np.float64]:
        """Each game's result for each seat; 0 while it runs."""
        return self.config.payoffs.take(self.winners, axis=0)

    def episodes(self, rows: Ints) -> Ints:
        """A number for each game that no other game of this batch has had."""
        deals: Ints = self.ledgers["deals"][rows]
        return self.first_episode + deals * len(self.slots) + rows

    def copy(self, row: int = 0) -> "Batch":
        """One game as a batch of its own."""
        history = [] if self.history is None else self.history.copy()
        return _restore(self.config, self.slots[row].tobytes(), history, 0)

    def take(self, rows: Ints) -> "Batch":
        """Copies of some games, as a batch that keeps no log."""
        raw = self.slots.view(np.uint8).reshape(len(self.slots), -1)[rows]
        return Batch(self.config, raw.view(self.slots.dtype)[:, 0])

    def __reduce__(self) -> tuple[Any, ...]:
        # Copied one by one, the cached views would come apart from the slots.
        return _restore, (self.config, self.slots.tobytes(), self.history, self.first_episode)


def _restore(config: Config, raw: bytes, history: Any, first_episode: int) -> Batch:
    # NumPy would copy field by field: slower, and the padding would be left as noise.
    slots = np.frombuffer(bytearray(raw), config.kernels.slot.dtype)
    return Batch(config, slots, history, first_episode)


def check_size(what: str, size: object) -> int:
    if not isinstance(size, int | np.integer) or not 1 <= size <= MAX_GAMES:
        raise InputError(f"{what} is a whole number from 1 to {MAX_GAMES:,}, not {size!r}")
    return int(size)
