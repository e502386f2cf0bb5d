"""What a player is, what it is shown, and the two that every game has."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ot_envs.core.streams import stream
from ot_envs.errors import InputError, unknown

from .batch import Batch
from .config import Config
from .game import Game, Observation
from .kernels import Ints, Masks, Observations
from .lazy import lazy
from .sampling import pick_legal
from .single import Single


class Turn:
    """The games in which a player is to move, one to a row. Read it only during `act`."""

    def __init__(self, batch: Batch, rows: Ints) -> None:
        self._batch = batch
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    @lazy
    def observations(self) -> Observations:
        return self._batch.observe(self._rows)

    @lazy
    def masks(self) -> Masks:
        return self._batch.legal[self._rows]

    @property
    def seats(self) -> Ints:
        """The seat to move, as an index into `Game.seats`."""
        return self._batch.to_move[self._rows]

    @property
    def episodes(self) -> Ints:
        """A number that stays with a game from its deal to its end."""
        return self._batch.episode_numbers(self._rows)

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """A seed for each episode, apart from its dice."""
        seeds: NDArray[np.uint64] = self._batch.episodes["seed"][self._rows]
        return seeds

    @property
    def uniforms(self) -> NDArray[np.float64]:
        """A number in [0, 1) that depends only on the episode's seed and the move's number."""
        noise = stream(self.seeds, self._batch.episodes["moves"][self._rows])
        return np.asarray((noise >> np.uint64(11)) * 2.0**-53)

    def games(self) -> list[Game]:
        """Copies of the games, secrets and dice included. A fair player resamples them."""
        return [Game(Single.copy_of(self._batch, row)) for row in self._rows]


@runtime_checkable
class Player(Protocol):
    def act(self, turn: Turn) -> ArrayLike:
        """One action for each row of the turn."""


PlayerLike = Player | Callable[[Observation], ArrayLike] | str


class RandomPlayer:
    """Takes each legal action equally often."""

    name = "random"

    def act(self, turn: Turn) -> Ints:
        return pick_legal(turn.masks, turn.uniforms)


class ScriptedPlayer:
    """The game's own rules of thumb. They read only what the seat can see."""

    name = "scripted"

    def act(self, turn: Turn) -> Ints:
        return turn._batch.scripted_actions(turn._rows)


class _FunctionPlayer:
    def __init__(self, function: Callable[[Observation], ArrayLike]) -> None:
        self.function = function

    def act(self, turn: Turn) -> ArrayLike:
        return self.function({"observation": turn.observations, "action_mask": turn.masks})


BUILT_IN: dict[str, Callable[[], Player]] = {"random": RandomPlayer, "scripted": ScriptedPlayer}


def as_player(player: PlayerLike) -> Player:
    if isinstance(player, str):
        if player not in BUILT_IN:
            raise unknown("player", player, [*BUILT_IN, "or one from ot_agents.load()"])
        return BUILT_IN[player]()
    if isinstance(player, Player):
        return player
    if callable(player):
        return _FunctionPlayer(player)
    raise InputError(f"a player is a name, a function or has act(turn); {player!r} is none")


class Lineup:
    """The players of some of a game's seats."""

    def __init__(
        self,
        config: Config,
        seats: Sequence[int],
        players: PlayerLike | Mapping[str, PlayerLike] | None,
    ) -> None:
        """`players` is one for all of `seats`, or one a seat by name; the rest play at random."""
        default: PlayerLike = "random"
        by_seat = {}
        if isinstance(players, Mapping):
            open_seats = [config.seat_names[seat] for seat in seats]
            for name, player in players.items():
                if name not in open_seats:
                    raise unknown("seat for a player", name, open_seats)
                by_seat[config.seat_index(name)] = player
        elif players is not None:
            default = players

        self.players: list[Player] = []
        # For each seat, its player's index or -1. The extra last entry serves OVER.
        self._player_of = np.full(len(config.seats) + 1, -1)
        indices: dict[int, int] = {}
        for seat in seats:
            given = by_seat.get(seat, default)
            if id(given) not in indices:
                indices[id(given)] = len(self.players)
                self.players.append(as_player(given))
            self._player_of[seat] = indices[id(given)]
            if check := getattr(given, "check_seat", None):
                check(config, seat)

    def waiting(self, batch: Batch, rows: Ints) -> Ints:
        """Those of `rows` in which one of these players is to move."""
        return rows[self._player_of[batch.to_move[rows]] >= 0]

    def choose(self, batch: Batch, rows: Ints) -> Ints:
        """An action for each of the waiting `rows`."""
        if len(self.players) == 1:
            return _ask(self.players[0], batch, rows)
        actions = np.empty(len(rows), np.int64)
        whose = self._player_of[batch.to_move[rows]]
        for index, player in enumerate(self.players):
            if (mine := whose == index).any():
                actions[mine] = _ask(player, batch, rows[mine])
        return actions


def _ask(player: Player, batch: Batch, rows: Ints) -> Ints:
    return check_actions(player.act(Turn(batch, rows)), len(rows), len(batch.config.actions))


def check_actions(actions: Any, count: int, size: int) -> Ints:
    """`count` actions from a table of `size`, as a fresh array that a kernel can trust."""
    given = np.asarray(actions)
    if given.size != count or given.dtype.kind not in "iu":
        raise InputError(
            f"expected one whole-number action for each of {count} games, "
            f"not {given.dtype} values of shape {given.shape}"
        )
    checked = given.astype(np.int64).reshape(count)
    # A negative number wraps around to a huge one.
    if count and not 0 <= (worst := checked.item(checked.view(np.uint64).argmax())) < size:
        raise InputError(f"action {worst} is not from 0 to {size - 1}")
    return checked
