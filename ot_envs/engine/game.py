"""One game, move by move: for search, analysis and play with real dice."""

from collections.abc import Mapping
from functools import cache
from math import prod
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.config.names import find_name, plain
from ot_envs.config.numbers import whole_number
from ot_envs.core.features import Feature
from ot_envs.core.spec import OVER, Scene
from ot_envs.errors import InputError, quoted

from . import history
from .config import Config, configure
from .entities import Entities
from .kernels import MOVER, Observation
from .players import PlayerLike, ask
from .scripts import Dice, list_outcomes, play_script
from .seeds import seed_keys
from .single import TO_MOVE, WINNER, Single, allowed_by

if TYPE_CHECKING:
    from PIL.Image import Image

    from ot_envs.render.canvas import Canvas

Action = int | np.integer[Any] | str
_WHOLE = (int, np.int64)  # the usual types of an action, which skip the other checks


def new_game(
    game: str, /, *, seed: int | None = None, dice: Dice | None = None, **options: Any
) -> "Game":
    """Deal a game.

    Args:
        game: A name from `game_names()`, or an env id.
        seed: Decides the deal and all later dice. By default it is drawn at random.
        dice: The die faces and card names of the deal, as in `Game.apply`.
        **options: The game's options, and `pack`.

    Example:
        >>> ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
        <Game hvt: operators to move>
    """
    config = configure(game, options) if options or type(game) is not str else _by_default(game)
    return deal(config, seed, dice)


def deal(config: Config, seed: int | None, dice: Dice | None = None) -> "Game":
    batch = Single.seeded(config, seed)
    if dice is not None:
        return Game(play_script(batch, 0, dice))
    batch.play(0)  # a finished game is dealt, whatever the action
    return Game(batch)


_by_default = cache(configure)  # not with options: one may name a file, which may change


class Game:
    """A game in progress. Get one from `new_game`.

    Example:
        >>> game = ot_envs.new_game("phobos", seed=0)
        >>> while not game.is_over:
        ...     game.apply(game.ask("scripted"))
    """

    def __init__(self, batch: Single) -> None:
        self._batch = batch
        self._config = batch.config

    @property
    def config(self) -> Config:
        """What it was dealt from: the game's `name`, its `options` and its `pack`."""
        return self._config

    @property
    def seats(self) -> tuple[str, ...]:
        """The seats' names."""
        return self._config.seat_names

    @property
    def actions(self) -> tuple[str, ...]:
        """The action table: a fixed name for each action number."""
        return self._config.actions

    @property
    def features(self) -> Mapping[str, Feature]:
        """The observation's layout, by name."""
        return MappingProxyType(self._config.features)

    @property
    def entities(self) -> Mapping[str, Entities]:
        """The things that the observation lists, such as units, cards or places, by kind."""
        return MappingProxyType(self.config.entities)

    @property
    def to_move(self) -> str | None:
        """The seat that decides next, or None once the game is over."""
        seat = self._batch.words[TO_MOVE]
        return None if seat == OVER else self._config.seat_names[seat]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._batch.words[TO_MOVE] == OVER

    @property
    def returns(self) -> dict[str, float]:
        """+1, -1 or 0 for each seat; 0 until the end."""
        payoffs = self._config.payoffs[self._batch.words[WINNER]]
        return dict(zip(self.seats, payoffs.tolist(), strict=True))

    def legal_actions(self) -> list[int]:
        """The numbers of the legal actions, in order. A finished game has none.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> [game.actions[action] for action in game.legal_actions()]
            ['deploy_0', 'deploy_1', 'deploy_2']
        """
        return allowed_by(self._batch.flags.tobytes()).copy()

    def action_name(self, action: Action) -> str:
        """What a legal action does here, in words. Any other action gets its fixed name.

        Args:
            action: A number, or a fixed name.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> game.action_name(0)
            'deploy The Fighter'
        """
        number = action_number(self, action)
        if not self._batch.flags[number]:
            return self.actions[number]
        rules = self._config.rules
        verb = rules.actions.verbs[number]
        return rules.action_name(scene_of(self), verb, number - verb)

    def observe(self, seat: str | None = None) -> Observation:
        """The position as a seat sees it.

        Args:
            seat: A seat's name. By default, the seat to move.

        Returns:
            "observation", float32 of shape (features,), and "action_mask", int8 of shape
            (actions,). The mask is empty unless the seat is to move.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> int(game.observe()["action_mask"].sum())
            3
        """
        batch = self._batch
        if seat is None:
            return {"observation": batch.look(MOVER), "action_mask": batch.mask.copy()}
        index = self._seat(seat)
        mask = batch.mask.copy() if index == batch.words[TO_MOVE] else np.zeros_like(batch.mask)
        return {"observation": batch.look(index), "action_mask": mask}

    def planes(self, seat: str | None = None) -> NDArray[np.uint8]:
        """A seat's view of the board, for a convolutional network. Only Operator Tactics has one.

        Args:
            seat: A seat's name. By default, the seat to move.

        Returns:
            uint8 of shape (channels, height, width). `config.planes` names the channels.

        Example:
            >>> ot_envs.new_game("tactics", seed=0).planes().shape[1:]
            (36, 36)
        """
        return np.asarray(self._batch.planes(self._batch.rows, self._seat(seat))[0])

    def describe(self, seat: str | None = None) -> str:
        """A seat's view as text.

        Args:
            seat: A seat's name. By default, the seat to move.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> "Fighter" in game.describe()
            True
        """
        return self._config.rules.describe(scene_of(self), self._seat(seat))

    def picture(self, seat: str | None = None) -> NDArray[np.uint8]:
        """A seat's view as a picture.

        Args:
            seat: A seat's name. By default, the seat to move.

        Returns:
            RGB pixels: uint8 of shape (height, width, 3).

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> game.picture().shape[2]
            3
        """
        drawn = drawing_of(self, seat)
        return np.array(drawn.finish() if hasattr(drawn, "finish") else drawn)

    def log(self, seat: str | None = None) -> list[str]:
        """What a seat has seen happen so far, a line for each event.

        Args:
            seat: A seat's name. By default the log holds every seat's secrets too.

        Example:
            >>> game = ot_envs.new_game("hvt-duel", seed=0)
            >>> lines = game.log("operators")
        """
        return list(history.narrate(self._batch, None if seat is None else self._seat(seat)))

    def apply(self, action: Action, dice: Dice | None = None) -> None:
        """Play an action, by number or name, and run to the next decision.

        An illegal action, or dice that do not fit, raise `InputError` and change nothing.

        Args:
            action: A number, a fixed name, or enough words of its `action_name`.
            dice: Exactly the die faces and card names that the move needs, in order. By default
                the game rolls its own.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> game.apply("deploy Fighter", dice=[5, "Ambush", 3])
        """
        batch = self._batch
        if dice is not None:
            batch.become(play_script(batch, self._legal(action), dice))
        elif type(action) is int and 0 <= action < len(batch.flags) and batch.flags[action]:
            batch.play(action)
        else:
            batch.play(self._legal(action))

    def ask(self, player: PlayerLike) -> int:
        """A player's move here. The game does not change.

        Args:
            player: A name such as "scripted" or "pretrained", a policy's path, or a player.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> game.apply(game.ask("pretrained"))
        """
        if self.is_over:
            raise InputError("the game is over, so there is no move to ask for")
        return int(ask(player, self._batch, self._batch.rows)[0])

    def key(self, seat: str | None = None) -> int:
        """A seat's information state: a 64-bit hash of all that it has seen and done.

        Two games have the same key exactly when the seat took the same actions, was told the same
        events and observed the same things, in the same order. A `resample` for that seat leaves
        its key alone, and starts the other seats' afresh from the new world.

        Args:
            seat: A seat's name. By default, the seat to move.

        Example:
            >>> game = ot_envs.new_game("hvt-duel", seed=0)
            >>> game.key("operators") == game.resample("operators").key("operators")
            True
        """
        return int(self._batch.recalled()["key"][0, self._seat(seat)])

    def outcomes(self, action: Action, limit: int = 10_000) -> list[tuple[float, "Game"]]:
        """Each distinct position that an action can lead to, with its probability.

        Raises `InputError` if the dice can fall in more than `limit` ways.

        Args:
            action: As in `apply`.
            limit: The most ways to try.

        Returns:
            Pairs of a probability and a game.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> round(sum(chance for chance, _ in game.outcomes(0)), 9)
            1.0
        """
        limit = whole_number("limit", limit, 1)
        merged: dict[bytes, tuple[float, Game]] = {}
        for chance, after in list_outcomes(self._batch, self._legal(action), limit):
            position = after.slots.tobytes()
            so_far, game = merged.get(position) or (0.0, Game(after))
            merged[position] = so_far + chance, game
        return list(merged.values())

    def clone(self, seed: int | None = None) -> "Game":
        """An independent copy: with the same dice to come or, given a seed, with others.

        Args:
            seed: Decides the copy's dice. It keeps the secrets: a fair search uses `resample`.

        Example:
            >>> game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
            >>> game.clone().apply(0)
        """
        batch = Single.copy_of(self._batch)
        if seed is not None:
            batch.reseed(seed_keys(seed))
        return Game(batch)

    def resample(self, seat: str, seed: int | None = None) -> "Game":
        """A world that `seat` cannot tell from this one, with new dice and an empty log.

        Args:
            seat: A seat's name.
            seed: Decides the world and its dice. By default it is drawn at random.

        Example:
            >>> game = ot_envs.new_game("hvt-duel", seed=0)
            >>> world = game.resample("operators", seed=1)
        """
        index = self._seat(seat)
        batch = Single.copy_of(self._batch)
        batch.resample(np.array([index], np.int64), seed_keys(seed))
        return Game(batch)

    def __copy__(self) -> "Game":
        return self.clone()

    def __repr__(self) -> str:
        status = f"over, {self.returns}" if self.is_over else f"{self.to_move} to move"
        return f"<Game {self._config.name}: {status}>"

    def _seat(self, seat: str | None) -> int:
        if seat is None:
            return self._batch.movers.item()
        names = self._config.seat_names
        return names.index(seat) if seat in names else self._config.seat_index(seat)

    def _legal(self, action: object) -> int:
        number = action_number(self, action)
        if not self._batch.flags[number]:
            raise InputError(
                f"action {number} ({self.actions[number]}) is illegal here; {_choices(self)}"
            )
        return number


def batch_of(game: Game) -> Single:
    """The engine's side of a game, for the packages that are built on it."""
    if not isinstance(game, Game):
        raise InputError(f"expected a Game, not a {type(game).__name__}")
    return game._batch


def scene_of(game: Game) -> Scene[Any, Any, Any]:
    return game.config.scene(game._batch.states[0])


def drawing_of(game: Game, seat: str | None) -> "Canvas | Image":
    from ot_envs.render.canvas import text_picture

    if draw := game.config.rules.draw or game.config.rules.picture:
        return draw(scene_of(game), game._seat(seat))
    return text_picture(game.describe(seat))


def action_number(game: Game, action: Any) -> int:
    """The number of an action in the table, legal or not."""
    config = game._config
    if type(action) in _WHOLE and 0 <= (number := int(action)) < len(config.actions):
        return number
    if isinstance(action, str):
        if (fixed := config.action_numbers.get(plain(action))) is not None:
            return fixed
        if not (legal := game.legal_actions()):
            raise InputError(f"action {action!r} is illegal here; {_choices(game)}")
        return legal[find_name("action", action, [game.action_name(a) for a in legal])]
    if hasattr(action, "shape") and prod(action.shape) == 1:  # from NumPy or torch
        action = action.item()
    whole = isinstance(action, int) and not isinstance(action, bool)
    if whole and 0 <= (number := int(action)) < len(config.actions):
        return number
    raise InputError(
        f"action {quoted(action)} is not a whole number from 0 to {len(config.actions) - 1}; "
        + _choices(game)
    )


def _choices(game: Game) -> str:
    if game.is_over:
        return "the game is over"
    return "choose from: " + ", ".join(
        f"{action} ({game.action_name(action)})" for action in game.legal_actions()
    )
