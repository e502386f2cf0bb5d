"""What a player is shown."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ot_envs.core.streams import stream, uniform
from ot_envs.errors import InputError

from . import history
from .arrays import check_rows
from .batch import NO_HISTORY, Batch
from .config import Config
from .kernels import Ints, Masks, Observations
from .keys import Keys
from .lazy import lazy
from .logged import LoggedBatch
from .single import Single

if TYPE_CHECKING:
    from .games import Games
    from .players import PlayerLike


class Turn:
    """The games in which a player is to move, one to a row. Read it only during `act`.

    Example:
        >>> class FirstLegal:
        ...     def act(self, turn):
        ...         return turn.masks.argmax(axis=1)
        >>> ot_envs.new_game("hvt", seed=0).ask(FirstLegal())
        0
    """

    def __init__(
        self, batch: Batch, rows: Ints, player: object = None, episode_offset: int = 0
    ) -> None:
        self._batch = batch
        self._rows = rows
        self._player = player
        self._episode_offset = episode_offset

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def config(self) -> Config:
        """What the games were dealt from: the game's `name`, its `options` and its `pack`."""
        return self._batch.config

    @lazy
    def observations(self) -> Observations:
        """What the seat to move sees. Shape (rows, features)."""
        return self._batch.observe(self._rows)

    @lazy
    def masks(self) -> Masks:
        """1 for each legal action. Shape (rows, actions)."""
        return self._batch.legal[self._rows]

    @lazy
    def planes(self) -> NDArray[np.uint8]:
        """Its view of the board, as in `Game.planes`. Shape (rows, channels, height, width)."""
        return self._batch.planes(self._rows)

    @property
    def seats(self) -> Ints:
        """The seat to move, as an index into `Game.seats`. Shape (rows,)."""
        return self._batch.to_move[self._rows]

    @property
    def rows(self) -> Ints:
        """Where each game lies in the batch or vector env that plays it. Shape (rows,)."""
        return self._rows.copy()

    @property
    def episodes(self) -> Ints:
        """A number that stays with a game to its end, and that no other in the env or job has."""
        return self._batch.episode_numbers(self._rows) + self._episode_offset

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """A seed for each episode, apart from its dice. Shape (rows,)."""
        seeds: NDArray[np.uint64] = self._batch.episodes["seed"][self._rows]
        return seeds

    @property
    def uniforms(self) -> NDArray[np.float64]:
        """A number in [0, 1) that depends only on the episode's seed and the move's number."""
        return np.asarray(uniform(self.seeds, self._batch.episodes["moves"][self._rows]))

    @property
    def keys(self) -> Keys:
        """The mover's information state, as in `Game.key`. The player must set `needs_history`."""
        self._require("needs_history", "Turn.keys")
        return np.asarray(self._batch.recalled()["key"][self._rows, self.seats])

    def logs(self) -> list[list[str]]:
        """What the seat to move has seen happen. The player must set `needs_history`.

        Example:
            >>> class Reader:
            ...     needs_history = True
            ...     def act(self, turn):
            ...         self.read = turn.logs()
            ...         return turn.ask("scripted")
            >>> action = ot_envs.new_game("hvt", seed=0).ask(Reader())
        """
        self._require("needs_history", "Turn.logs()")
        if not isinstance(self._batch, LoggedBatch | Single):
            raise InputError(NO_HISTORY)
        pairs = zip(self._rows.tolist(), self.seats.tolist(), strict=True)
        return [list(history.narrate(Single.copy_of(self._batch, r), seat)) for r, seat in pairs]

    def games(self) -> "Games":
        """For each game, a world that the seat to move cannot tell from it, with new dice.

        Each call gives the same worlds; `Games.resample` gives more. They have keys if the player
        sets `needs_history`.

        Example:
            >>> class Describer:
            ...     def act(self, turn):
            ...         self.seen = [game.describe() for game in turn.games()]
            ...         return turn.ask("scripted")
            >>> action = ot_envs.new_game("hvt", seed=0).ask(Describer())
        """
        from .games import Games

        worlds = self._copies()
        # Negative indices of the players' stream, which `uniforms` never reads.
        worlds.resample(self.seats, stream(self.seeds, ~self._batch.episodes["moves"][self._rows]))
        return Games(worlds)

    def true_games(self) -> "Games":
        """Copies of the games, with their secrets and their dice to come.

        The player must set `sees_secrets`, which reports then record.

        Example:
            >>> class Cheat:
            ...     sees_secrets = True
            ...     def act(self, turn):
            ...         return turn.true_games().ask("scripted")
            >>> action = ot_envs.new_game("hvt", seed=0).ask(Cheat())
        """
        from .games import Games

        self._require("sees_secrets", "Turn.true_games()")
        return Games(self._copies())

    def take(self, rows: ArrayLike) -> "Turn":
        """The same turn in only some of its games, such as to hand them to another player.

        Args:
            rows: Row numbers, or a boolean for each row.

        Example:
            >>> class Halves:
            ...     def act(self, turn):
            ...         actions, odd = turn.ask("scripted"), turn.episodes % 2 == 1
            ...         actions[odd] = turn.take(odd).ask("random")
            ...         return actions
            >>> actions = ot_envs.new_games("hvt", 4, seed=0).ask(Halves())
        """
        some = self._rows[check_rows(rows, len(self))]
        return Turn(self._batch, some, self._player, self._episode_offset)

    def ask(self, player: "PlayerLike") -> Ints:
        """Another player's moves here. It may see only as much as the player whose turn it is.

        Args:
            player: A name such as "scripted" or "pretrained", a policy's path, or a player.

        Returns:
            Actions, of shape (rows,).

        Example:
            >>> class Copycat:
            ...     def act(self, turn):
            ...         return turn.ask("pretrained")
            >>> action = ot_envs.new_game("hvt", seed=0).ask(Copycat())
        """
        from .players import act, seated

        return act(seated(player, self.config, set(self.seats.tolist())), self)

    def _copies(self) -> Batch:
        if getattr(self._player, "needs_history", False):
            return LoggedBatch.copy_of(self._batch, self._rows)
        return self._batch.take(self._rows)

    def _require(self, attribute: str, what: str) -> None:
        if not getattr(self._player, attribute, False):
            raise InputError(f"{what} is for a player that sets {attribute} = True")
