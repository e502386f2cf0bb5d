"""What a player is, the two that every game has, and seating them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ot_envs.config.files import PathLike
from ot_envs.errors import InputError, quoted, unknown

from .arrays import check_actions
from .autoplay import Autoplay, Compiled, autoplay
from .batch import UNSEEN, Batch, Timestep
from .config import Config
from .kernels import MOVER, Ints, Observation
from .sampling import pick_legal
from .turn import Turn


@runtime_checkable
class Player(Protocol):
    """Any object with `act`. It may also have any of these:

    - `name`: what reports call it.
    - `games_ended(episodes, returns)`: called once for each game at whose table it sat, when that
      game ends or is abandoned. `episodes` are as in `Turn`, and `returns` is games by seats.
    - `needs_history = True`: its turns have `keys` and `logs()`.
    - `sees_secrets = True`: its turns have `true_games()`. Reports record this.

    Example:
        >>> class Counting:
        ...     finished = 0
        ...     def act(self, turn):
        ...         return turn.masks.argmax(axis=1)
        ...     def games_ended(self, episodes, returns):
        ...         self.finished += len(episodes)
        >>> isinstance(Counting(), ot_envs.Player)
        True
    """

    def act(self, turn: Turn) -> ArrayLike:
        """Choose a move in each game.

        Args:
            turn: The games in which this player is to move.

        Returns:
            Legal actions, of shape (rows,).
        """


PlayerLike = Player | Callable[[Observation], ArrayLike] | PathLike


class RandomPlayer:
    """Takes each legal action equally often."""

    name = "random"

    def as_compiled(self, config: Config, seat: int) -> Compiled:
        return "random"

    def act(self, turn: Turn) -> Ints:
        return pick_legal(turn.masks, turn.uniforms)


class ScriptedPlayer:
    """The game's own rules of thumb. They read only what the seat can see."""

    name = "scripted"

    def as_compiled(self, config: Config, seat: int) -> Compiled:
        return "scripted"

    def act(self, turn: Turn) -> Ints:
        return turn._batch.scripted_actions(turn._rows)


class FunctionPlayer:
    """A function from a batch of observations to actions."""

    def __init__(self, function: Callable[[Observation], ArrayLike]) -> None:
        self.function = function

    def act(self, turn: Turn) -> ArrayLike:
        return self.function({"observation": turn.observations, "action_mask": turn.masks})


BUILT_IN: dict[str, Callable[[], Player]] = {"random": RandomPlayer, "scripted": ScriptedPlayer}


def as_player(player: PlayerLike) -> Player:
    if isinstance(player, str) and player in BUILT_IN:
        return BUILT_IN[player]()
    if isinstance(player, str | os.PathLike):
        return _loader()(player)
    if hasattr(player, "act"):
        return player
    if callable(player):
        return FunctionPlayer(player)
    raise InputError(f"a player is a name, a function or has act(turn); {quoted(player)} is none")


@cache
def _loader() -> Callable[[PathLike], Player]:
    """Trained players live a layer above this package, which offers them as an entry point."""
    for point in entry_points(group="ot_envs.players", name="load"):
        load: Callable[[PathLike], Player] = point.load()
        return load

    def refuse(name: PathLike) -> Player:
        raise unknown("player", name, BUILT_IN)

    return refuse


def seated(given: PlayerLike, config: Config, seats: Iterable[int]) -> Player:
    """The player, once it has agreed to each of these seats."""
    player = as_player(given)
    if check := getattr(player, "check_seat", None):
        for seat in seats:
            check(config, seat)
    return player


def compiled_form(player: Player, config: Config, seat: int) -> Compiled | None:
    """What plays as it does without Python, if anything. A subclass with its own `act` has none."""
    for owner in (player, *type(player).__mro__):
        members = getattr(owner, "__dict__", {})
        if "as_compiled" in members:
            form: Compiled = members["as_compiled"](player, config, seat)
            return form
        if "act" in members:
            break
    return None


def act_compiled(form: Compiled, turn: Turn) -> Ints:
    """For a compiled player's `act`."""
    return autoplay(turn.config, (form,) * len(turn.config.seats)).choose(turn._batch, turn._rows)


def act(player: Player, turn: Turn) -> Ints:
    """The player's actions, each known to be in the table."""
    if not len(turn):
        return np.empty(0, np.int64)
    return check_actions(player.act(turn), len(turn), len(turn.config.actions))


def ask(given: PlayerLike, batch: Batch, rows: Ints) -> Ints:
    """A legal action for each of these unfinished games."""
    config, seats = batch.config, set(batch.to_move[rows].tolist())
    player = seated(given, config, seats)
    if len(seats) == 1 and (form := compiled_form(player, config, *seats)):
        return autoplay(config, (form,) * len(config.seats)).choose(batch, rows)
    actions = act(player, Turn(batch, rows, player))
    for action in actions[batch.legal[rows, actions] == 0][:1]:
        raise InputError(f"the player chose {batch.config.actions[action]}, which is illegal here")
    return actions


class Lineup:
    """The players of some of a game's seats."""

    def __init__(
        self,
        config: Config,
        seats: Sequence[int],
        players: PlayerLike | Mapping[str, PlayerLike] | None,
        episode_offset: int = 0,
    ) -> None:
        """`players` is one for all of `seats`, or one a seat by name; the rest play at random.

        A job that plays the same episodes twice tells them apart for its players by the offset.
        """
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
        self._episode_offset = episode_offset
        # For each seat, its player's index or -1. The extra last entry serves OVER.
        self._player_of = np.full(len(config.seats) + 1, -1)
        indices: dict[int, int] = {}
        for seat in seats:
            given = by_seat.get(seat, default)
            if id(given) not in indices:
                indices[id(given)] = len(self.players)
                self.players.append(as_player(given))
            self._player_of[seat] = indices[id(given)]
            seated(self.players[indices[id(given)]], config, [seat])
        forms = [
            None if index < 0 else compiled_form(self.players[index], config, seat)
            for seat, index in enumerate(self._player_of[:-1].tolist())
        ]
        self._config, self._forms = config, tuple(forms)
        self.is_compiled = all(forms[seat] for seat in seats)
        self.needs_history = any(getattr(p, "needs_history", False) for p in self.players)
        self.hears_endings = any(hasattr(player, "games_ended") for player in self.players)

    @cached_property
    def autoplay(self) -> Autoplay:
        return autoplay(self._config, self._forms)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "autoplay"}

    def waiting(self, batch: Batch, rows: Ints) -> Ints:
        """Those of `rows` in which one of these players is to move."""
        return rows[self._player_of[batch.to_move[rows]] >= 0]

    def play_compiled(
        self,
        batch: Batch,
        rows: Ints,
        viewer: int = MOVER,
        timestep: Timestep = UNSEEN,
    ) -> Ints:
        """Let the compiled players make their moves. Returns the rows that are still `waiting`.

        A batch with a history needs each move by itself, so there they are left to `choose`.
        """
        if any(self._forms) and type(batch) is Batch:
            self.autoplay.play_on(batch, rows, viewer, timestep)
            if self.is_compiled:
                return rows[:0]
        return self.waiting(batch, rows)

    def choose(self, batch: Batch, rows: Ints) -> Ints:
        """An action for each of the waiting `rows`."""
        if self.is_compiled:
            return self.autoplay.choose(batch, rows)
        if len(self.players) == 1:
            return self._act(self.players[0], batch, rows)
        actions = np.empty(len(rows), np.int64)
        whose = self._player_of[batch.to_move[rows]]
        for index, player in enumerate(self.players):
            mine = whose == index
            actions[mine] = self._act(player, batch, rows[mine])
        return actions

    def tell_ended(self, batch: Batch, rows: Ints, staying: Sequence[Player] = ()) -> None:
        """Call it once for each game that has ended or is abandoned, before the next deal.

        Where other players take the games over, those `staying` are not told.
        """
        for player in self.players if len(rows) else ():
            listen = getattr(player, "games_ended", None)
            if listen and not any(player is other for other in staying):
                listen(batch.episode_numbers(rows) + self._episode_offset, batch.returns()[rows])

    def _act(self, player: Player, batch: Batch, rows: Ints) -> Ints:
        return act(player, Turn(batch, rows, player, self._episode_offset))
