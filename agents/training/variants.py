"""Drawing a game's options, and varying its pack."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ot_envs import InputError
from ot_envs.config.models import Model, parse
from ot_envs.config.names import plain_key
from ot_envs.engine.config import Config, reconfigure
from ot_envs.errors import unknown

from ..networks.trained_on import FILE_OPTIONS
from .recipe import Vary

Place = tuple[str | int, ...]  # the way to a value in a pack
_TRIES = 100


class Variants:
    """Of one game. The options that it lacks, and those that are `fixed`, are not drawn."""

    def __init__(self, config: Config, vary: Vary, fixed: Collection[str] = ()) -> None:
        self._config, self._vary = config, vary
        own = type(config.options).model_fields.keys() - fixed
        self._options = {key: values for key, values in vary.options.items() if key in own}
        values = _values(config.pack)
        self._lists = [place for path in vary.shuffle for place in _find(values, path)]
        for place in self._lists:
            if not isinstance(_at(values, place), list):
                raise InputError(f"only a list can be shuffled, and {place[-1]} is none")
        found = (place for path in vary.nudge for place in _find(values, path))
        self._numbers = [number for place in found for number in _numbers(values, place)]
        if vary.nudge and not self._nudges:
            raise InputError(f"no number in {', '.join(vary.nudge)} can go up or down by 1")

    def draw(self, rng: np.random.Generator) -> Config:
        """Values that are each valid may not be together, and are then drawn again."""
        if rng.random() >= self._vary.share:
            return self._config
        for _ in range(_TRIES - 1):
            with suppress(InputError):
                return self._try(rng)
        return self._try(rng)

    def _try(self, rng: np.random.Generator) -> Config:
        settings = {key: each[rng.integers(len(each))] for key, each in self._options.items()}
        if self._lists or self._numbers:
            values = settings["pack"] = _values(self._config.pack)
            for place, steps in self._nudges.items():
                if rng.random() < self._vary.chance:
                    _at(values, place[:-1])[place[-1]] += int(rng.choice(steps))
            for place in self._lists:
                rng.shuffle(_at(values, place))
        return reconfigure(self._config, settings)

    @cached_property
    def _nudges(self) -> dict[Place, list[int]]:
        """For each number, the steps that by themselves leave its card valid."""
        steps = {n: [step for step in (-1, 1) if self._allows(n, step)] for n in self._numbers}
        return {place: allowed for place, allowed in steps.items() if allowed}

    def _allows(self, place: Place, step: int) -> bool:
        """Only the card that holds the number is checked: the whole pack would take far longer."""
        part: Any = self._config.pack
        card, inside = part, place
        for depth, key in enumerate(place[:-1], 1):
            part = getattr(part, str(key)) if isinstance(part, Model) else part[key]
            if isinstance(part, Model):
                card, inside = part, place[depth:]
        values = _values(card)
        _at(values, inside[:-1])[inside[-1]] += step
        with suppress(InputError):
            return bool(parse(type(card), values, "the card"))
        return False


def _values(model: Model) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_none=True)


def check_options(vary: Vary, configs: Sequence[Config]) -> None:
    """Some game must take each value, and none may seat others for it."""
    for key in FILE_OPTIONS:
        if key in vary.options:
            raise InputError(f"to train on several {key}s, give each to an entry of the mix")
    choices = [{key: value} for key, values in vary.options.items() for value in values]
    for choice in choices:
        try:
            _check_choice(choice, configs)
        except InputError:  # it may need another's value, as a large squad needs a large budget
            if not any(_is_taken(other | choice, configs) for other in choices):
                raise


def _is_taken(choice: dict[str, Any], configs: Sequence[Config]) -> bool:
    with suppress(InputError):
        _check_choice(choice, configs)
        return True
    return False


def _check_choice(choice: dict[str, Any], configs: Sequence[Config]) -> None:
    refusals = []
    for config in configs:
        try:
            seats = reconfigure(config, choice).seats
        except InputError as error:
            refusals.append(error)
            continue
        if seats != config.seats:
            typed = ", ".join(f"{key}={value}" for key, value in choice.items())
            raise InputError(f"{typed} changes the seats, so put it in a mix instead")
    if len(refusals) == len(configs):
        raise refusals[0]


def _at(values: Any, place: Place) -> Any:
    for step in place:
        values = values[step]
    return values


def _find(values: dict[str, Any], path: str) -> list[Place]:
    """ "targets.attacks" leads to the attacks of every target."""
    places: list[Place] = [()]
    for key in map(plain_key, path.split(".")):
        tables = [table for place in places for table in _tables(values, place)]
        places = [(*table, key) for table in tables if key in _at(values, table)]
        if not places:
            keys = {name: None for table in tables for name in _at(values, table)}
            raise unknown(f"key of the pack in {path!r}:", key, keys)
    return places


def _tables(values: Any, place: Place) -> Iterator[Place]:
    if isinstance(value := _at(values, place), dict):
        yield place
    for index in range(len(value)) if isinstance(value, list) else ():
        yield from _tables(values, (*place, index))


def _numbers(values: Any, place: Place) -> Iterator[Place]:
    """Every whole number from there down."""
    if type(value := _at(values, place)) is int:
        yield place
    elif isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from _numbers(values, (*place, step))
