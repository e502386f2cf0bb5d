"""Many games, moved together: for search and for training loops of your own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ot_envs.core.features import Feature
from ot_envs.core.spec import OVER
from ot_envs.errors import InputError

from .arrays import check_actions, check_rows, whole_numbers
from .batch import Batch, check_size
from .config import Config, configure
from .entities import Entities
from .game import Game, batch_of
from .kernels import MOVER, Flags, Ints, Masks, Observation, Records, Rewards
from .keys import Keys
from .logged import LoggedBatch
from .players import PlayerLike, ask
from .seeds import row_keys, seed_keys
from .single import Single
from .threads import check_threads


def new_games(
    game: str,
    count: int,
    /,
    *,
    seed: int | None = None,
    history: bool = False,
    threads: int = 1,
    **options: Any,
) -> "Games":
    """Deal a batch of games. Row i is the game that `new_game(game, seed=seed + i)` deals.

    Args:
        game: A name from `game_names()`, or an env id.
        count: How many games, from 1 to 1,048,576.
        seed: Decides the deals and all later dice. By default it is drawn at random.
        history: Keep each game's log and keys. Moves are then several times slower.
        threads: How many threads share each call. The results are the same for any number.
        **options: The game's options, and `pack`.

    Example:
        >>> games = ot_envs.new_games("hvt", 100, seed=0, difficulty="easy")
        >>> while not games.is_over.all():
        ...     games.apply(games.ask("scripted"))
        >>> games.returns.shape
        (100, 1)
    """
    config = configure(game, options)
    keys = seed_keys(seed, check_size("count", count, config))
    batch = (LoggedBatch if history else Batch).of(config, keys, threads=check_threads(threads))
    batch.deal()
    return Games(batch)


class Games(Sequence[Game]):
    """Games with the same options, one to a row. Get them from `new_games` or `Games.of`.

    Every array that it returns is yours to keep. `games[i]` and iteration give copies, as `Game`s.

    Example:
        >>> games = ot_envs.new_games("operators", 8, seed=0)
        >>> len(games), games[0].is_over
        (8, False)
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    @classmethod
    def of(cls, games: Iterable[Game], *, history: bool = False) -> "Games":
        """Copies of single games, as one batch.

        Args:
            games: At least one. All must have the same name, options and pack.
            history: Keep each game's log and keys.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=0)
            >>> len(ot_envs.Games.of([game, game]))
            2
        """
        singles = [batch_of(game) for game in games]
        if not singles:
            raise InputError("Games.of takes at least one game")
        config = singles[0].config
        for row, single in enumerate(singles):
            if not config.is_like(single.config):
                raise InputError(f"game {row} differs from game 0 in its name, options or pack")
        raw = bytearray().join(single.slots.tobytes() for single in singles)
        slots = np.frombuffer(raw, config.kernels.slot.dtype)
        if not history:
            return cls(Batch(config, slots))
        histories, recall = zip(*(single.past(single.rows) for single in singles), strict=True)
        return cls(LoggedBatch(config, slots, 0, 1, [h for (h,) in histories], np.vstack(recall)))

    @property
    def config(self) -> Config:
        """What they were dealt from: the game's `name`, its `options` and its `pack`."""
        return self._batch.config

    @property
    def seats(self) -> tuple[str, ...]:
        """The seats' names, in the order of `to_move`'s numbers and `returns`' columns."""
        return self.config.seat_names

    @property
    def actions(self) -> tuple[str, ...]:
        """The action table: a fixed name for each action number."""
        return self.config.actions

    @property
    def features(self) -> Mapping[str, Feature]:
        """The observation's layout, by name."""
        return MappingProxyType(self.config.features)

    @property
    def entities(self) -> Mapping[str, Entities]:
        """The things that the observation lists, such as units, cards or places, by kind."""
        return MappingProxyType(self.config.entities)

    @property
    def to_move(self) -> Ints:
        """The seat that decides next, as an index into `seats`, or -1 at the end. Shape (rows,)."""
        return self._batch.to_move.copy()

    @property
    def is_over(self) -> Flags:
        """Which games have ended. Shape (rows,)."""
        return np.equal(self._batch.to_move, OVER)

    @property
    def returns(self) -> Rewards:
        """+1, -1 or 0 for each seat; 0 until the end. Shape (rows, seats)."""
        return self._batch.returns()

    @property
    def masks(self) -> Masks:
        """1 for each legal action; a finished game has none. Shape (rows, actions)."""
        return self._batch.legal.copy()

    @property
    def states(self) -> Records:
        """The rules' own records, read-only. Their fields may change between releases."""
        states = self._batch.states.view()
        states.flags.writeable = False
        return states

    def observe(self, seat: str | None = None) -> Observation:
        """Each position as a seat sees it.

        Args:
            seat: A seat's name. By default, each row's seat to move.

        Returns:
            "observation", of shape (rows, features), and "action_mask", of shape (rows, actions).
            The mask is empty in rows where the seat is not to move.

        Example:
            >>> seen = ot_envs.new_games("hvt-duel", 4, seed=0).observe("operators")
            >>> seen["action_mask"].any()
            np.False_
        """
        batch, masks = self._batch, self.masks
        if seat is None:
            return {"observation": batch.observe(batch.rows), "action_mask": masks}
        index = self.config.seat_index(seat)
        masks[batch.to_move != index] = 0
        return {"observation": batch.observe(batch.rows, index), "action_mask": masks}

    def planes(self, seat: str | None = None) -> NDArray[np.uint8]:
        """A seat's view of each board, as in `Game.planes`.

        Args:
            seat: A seat's name. By default, each row's seat to move.

        Returns:
            uint8 of shape (rows, channels, height, width).

        Example:
            >>> ot_envs.new_games("tactics", 2, seed=0).planes().shape[2:]
            (36, 36)
        """
        viewer = MOVER if seat is None else self.config.seat_index(seat)
        return self._batch.planes(self._batch.rows, viewer)

    def apply(self, actions: ArrayLike) -> None:
        """Play an action in each game, and run each to its next decision.

        Args:
            actions: Whole numbers, of shape (rows,). A finished game ignores its own.

        Raises:
            InputError: An action is illegal. No game has changed.

        Example:
            >>> games = ot_envs.new_games("phobos", 4, seed=0)
            >>> games.apply(games.masks.argmax(axis=1))
        """
        batch = self._batch
        rows = np.flatnonzero(batch.to_move != OVER)
        given = whole_numbers("action", actions, len(self))[rows]
        played = check_actions(given, len(rows), len(self.actions))
        for i in np.flatnonzero(batch.legal[rows, played] == 0)[:1]:
            try:
                self[rows[i]].apply(played[i])
            except InputError as error:
                raise InputError(f"game {rows[i]}: {error}") from None
        batch.advance(rows, played)

    def ask(self, player: PlayerLike) -> Ints:
        """A player's move in each game. No game changes.

        Args:
            player: A name such as "scripted" or "pretrained", a policy's path, or a player.

        Returns:
            Actions, of shape (rows,). A finished game gets 0.

        Example:
            >>> games = ot_envs.new_games("hvt", 4, seed=0)
            >>> games.apply(games.ask("pretrained"))
        """
        rows = np.flatnonzero(self._batch.to_move != OVER)
        actions = np.zeros(len(self), np.int64)
        actions[rows] = ask(player, self._batch, rows)
        return actions

    def take(self, rows: ArrayLike) -> "Games":
        """Copies of some of the games, each with the same dice to come.

        Args:
            rows: Row numbers, which may repeat, or a boolean for each row.

        Example:
            >>> len(ot_envs.new_games("hvt", 2, seed=0).take([0, 0, 1]))
            3
        """
        _keep_freed_memory()
        batch, chosen = self._batch, check_rows(rows, len(self))
        if isinstance(batch, LoggedBatch):
            return Games(LoggedBatch.copy_of(batch, chosen))
        return Games(batch.take(chosen))

    def resample(self, seat: str | None = None, seed: ArrayLike | None = None) -> "Games":
        """For each game, a world that the seat cannot tell from it, with new dice and no log.

        Args:
            seat: A seat's name. By default, each row's seat to move.
            seed: A number, from which row i takes `seed + i`, or one for each row. Copies of a
                game that are given one seed become the same world, with the same dice.

        Example:
            >>> games = ot_envs.new_games("phobos", 1, seed=0)
            >>> worlds = games.take([0] * 64).resample(seed=1)
        """
        keys, seats = row_keys(seed, len(self)), self._seats(seat)
        worlds = self.take(self._batch.rows)
        worlds._batch.resample(seats, keys)
        return worlds

    def keys(self, seat: str | None = None) -> Keys:
        """Each game's information state for a seat, as in `Game.key`. It needs `history=True`.

        Args:
            seat: A seat's name. By default, each row's seat to move.

        Returns:
            Unsigned 64-bit numbers, of shape (rows,).

        Example:
            >>> games = ot_envs.new_games("hvt-duel", 4, seed=0, history=True)
            >>> len(set(games.keys("hvt")))
            4
        """
        batch = self._batch
        return np.asarray(batch.recalled()["key"][batch.rows, self._seats(seat)])

    def __len__(self) -> int:
        return len(self._batch.slots)

    @overload
    def __getitem__(self, row: int) -> Game: ...
    @overload
    def __getitem__(self, row: slice) -> "Games": ...
    def __getitem__(self, row: int | slice) -> "Game | Games":
        if not isinstance(row, slice) and not -len(self) <= row < len(self):
            raise IndexError(f"there is no row {row} among {len(self)} games")
        rows = range(len(self))[row]
        return (
            self.take(rows) if isinstance(rows, range) else Game(Single.copy_of(self._batch, rows))
        )

    def __iter__(self) -> Iterator[Game]:
        return (self[row] for row in range(len(self)))

    def __copy__(self) -> "Games":
        return self.take(self._batch.rows)

    def __repr__(self) -> str:
        return f"<Games {self.config.name}: {len(self)}, of which {self.is_over.sum()} are over>"

    def _seats(self, seat: str | None) -> Ints:
        if seat is None:
            return self._batch.movers.copy()
        return np.full(len(self), self.config.seat_index(seat))


@cache
def _keep_freed_memory() -> None:
    """A search drops batch after batch, and faulting their pages in anew can outweigh the rules.

    glibc keeps up to twice the largest block that it has seen freed: see mallopt(3).
    """
    np.empty(16 << 20, np.uint8)
