"""One game, move by move: for search, analysis and play with real dice."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.config.names import find_name, plain
from ot_envs.core.features import Feature
from ot_envs.core.spec import OVER
from ot_envs.errors import InputError

from . import history
from .config import configure
from .kernels import MOVER
from .scripts import Dice, list_outcomes, play_script
from .seeds import seed_keys
from .single import TO_MOVE, WINNER, Single, allowed_by

Action = int | np.integer[Any] | str
_WHOLE = (int, np.int64)  # the usual types of an action, which skip the other checks
Observation = dict[str, NDArray[Any]]


def new_game(
    game: str, /, *, seed: int | None = None, dice: Dice | None = None, **options: Any
) -> "Game":
    """Deal a game. `dice` scripts the deal, as in `Game.apply`."""
    config = configure(game, options) if options or type(game) is not str else _by_default(game)
    batch = Single.seeded(config, seed)
    if dice is not None:
        return Game(play_script(batch, 0, dice))
    batch.play(0)  # a finished game is dealt, whatever the action
    return Game(batch)


_by_default = cache(configure)  # not with options: one may name a file, which may change


class Game:
    """A game in progress. Get one from `new_game`."""

    def __init__(self, batch: Single) -> None:
        self._batch = batch
        self._config = batch.config

    @property
    def seats(self) -> tuple[str, ...]:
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
    def to_move(self) -> str | None:
        """The seat that decides next, or None once the game is over."""
        seat = self._batch.words[TO_MOVE]
        return None if seat == OVER else self._config.seat_names[seat]

    @property
    def is_over(self) -> bool:
        return self._batch.words[TO_MOVE] == OVER

    @property
    def returns(self) -> dict[str, float]:
        """+1, -1 or 0 for each seat; 0 until the end."""
        payoffs = self._config.payoffs[self._batch.words[WINNER]]
        return dict(zip(self.seats, payoffs.tolist(), strict=True))

    def legal_actions(self) -> list[int]:
        return allowed_by(self._batch.flags.tobytes()).copy()

    def action_name(self, action: Action) -> str:
        """What a legal action does here, in words. Any other action gets its fixed name."""
        number = self._number(action)
        if not self._batch.flags[number]:
            return self.actions[number]
        rules = self._config.rules
        verb = rules.actions.verbs[number]
        return rules.action_name(self._scene(), verb, number - verb)

    def observe(self, seat: str | None = None) -> Observation:
        """The position as a seat sees it; by default, the seat to move."""
        batch = self._batch
        if seat is None:
            return {"observation": batch.look(MOVER), "action_mask": batch.mask.copy()}
        index = self._seat(seat)
        mask = batch.mask.copy() if index == batch.words[TO_MOVE] else np.zeros_like(batch.mask)
        return {"observation": batch.look(index), "action_mask": mask}

    def describe(self, seat: str | None = None) -> str:
        """The same view as text."""
        return self._config.rules.describe(self._scene(), self._seat(seat))

    def picture(self, seat: str | None = None) -> NDArray[np.uint8]:
        """The same view as RGB pixels: height, width, 3."""
        from ot_envs.render.canvas import text_picture

        draw = self._config.rules.picture
        image = draw(self._scene(), self._seat(seat)) if draw else text_picture(self.describe(seat))
        return np.array(image)

    def log(self, seat: str | None = None) -> list[str]:
        """What a seat has seen happen so far; by default, what any seat has."""
        return list(history.narrate(self._batch, None if seat is None else self._seat(seat)))

    def apply(self, action: Action, dice: Dice | None = None) -> None:
        """Play an action, by number or name, and run to the next decision.

        `dice` gives every die face and card name that the move needs, in order. An illegal
        action, or a script that does not fit, raises `InputError` and changes nothing.
        """
        batch = self._batch
        if dice is not None:
            after = play_script(batch, self._legal(action), dice)
            batch.slots[:], batch.history = after.slots, after.history
        elif type(action) is int and 0 <= action < len(batch.flags) and batch.flags[action]:
            batch.play(action)
        else:
            batch.play(self._legal(action))

    def outcomes(self, action: Action, limit: int = 10_000) -> list[tuple[float, "Game"]]:
        """Each distinct position that an action can lead to, with its probability.

        Raises `InputError` if the dice can fall in more than `limit` ways.
        """
        if not isinstance(limit, int):
            raise InputError(f"limit is a whole number, not {limit!r}")
        merged: dict[bytes, tuple[float, Game]] = {}
        for chance, after in list_outcomes(self._batch, self._legal(action), limit):
            position = after.slots.tobytes()
            so_far, game = merged.get(position) or (0.0, Game(after))
            merged[position] = so_far + chance, game
        return list(merged.values())

    def clone(self, seed: int | None = None) -> "Game":
        """An independent copy: with the same dice to come or, given a seed, with others."""
        batch = Single.copy_of(self._batch)
        if seed is not None:
            batch.reseed(seed_keys(seed))
        return Game(batch)

    def resample(self, seat: str, seed: int | None = None) -> "Game":
        """A world that `seat` cannot tell from this one, with new dice and an empty log."""
        index = self._seat(seat)
        batch = Single.copy_of(self._batch)
        batch.history = []
        batch.reseed(seed_keys(seed))
        batch.resample(index)
        return Game(batch)

    def __copy__(self) -> "Game":
        return self.clone()

    def __repr__(self) -> str:
        status = f"over, {self.returns}" if self.is_over else f"{self.to_move} to move"
        return f"<Game {self._config.name}: {status}>"

    def _scene(self) -> Any:
        return self._config.scene(self._batch.states[0])

    def _seat(self, seat: str | None) -> int:
        if seat is None:
            return self._batch.movers.item()
        names = self._config.seat_names
        return names.index(seat) if seat in names else self._config.seat_index(seat)

    def _number(self, action: Any) -> int:
        """The number of an action in the table, legal or not."""
        if type(action) in _WHOLE and 0 <= (number := int(action)) < len(self._config.actions):
            return number
        if isinstance(action, str):
            if (fixed := self._config.action_numbers.get(plain(action))) is not None:
                return fixed
            if not (legal := self.legal_actions()):
                raise InputError(f"action {action!r} is illegal here; {self._choices()}")
            return legal[find_name("action", action, [self.action_name(a) for a in legal])]
        if isinstance(action, np.ndarray) and action.size == 1:
            action = action.item()
        whole = isinstance(action, int | np.integer) and not isinstance(action, bool)
        if whole and 0 <= (number := int(action)) < len(self.actions):
            return number
        raise InputError(
            f"action {action!r} is not a whole number from 0 to {len(self.actions) - 1}; "
            + self._choices()
        )

    def _legal(self, action: object) -> int:
        number = self._number(action)
        if not self._batch.flags[number]:
            raise InputError(
                f"action {number} ({self.actions[number]}) is illegal here; {self._choices()}"
            )
        return number

    def _choices(self) -> str:
        if self.is_over:
            return "the game is over"
        return "choose from: " + ", ".join(
            f"{action} ({self.action_name(action)})" for action in self.legal_actions()
        )
