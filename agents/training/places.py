"""Where a recipe's learners sit: each seat of each game that it mixes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ot_envs import InputError
from ot_envs.core.spec import Seat
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import PlayerLike
from ot_envs.registry import find_game

from .recipe import Mix, Recipe
from .vec_env import Matchup


class Place(NamedTuple):
    config: Config
    seat: int
    opponents: Mapping[str, str]
    share: float
    teacher: str | None

    @property
    def role(self) -> str:
        return self.config.seats[self.seat].role

    @property
    def others(self) -> list[Seat]:
        return [other for i, other in enumerate(self.config.seats) if i != self.seat]

    def table(self, opponents: Mapping[str, PlayerLike]) -> Matchup:
        return Matchup(
            self.config, self.config.seat_names[self.seat], opponents or None, self.share
        )


def config_of(game: str, options: Mapping[str, Any], pack: Path | None = None) -> Config:
    """`pack` stands in for the built-in one, for a run that began when it was that."""
    return configure(game, {**options, "pack": options.get("pack") or pack})


def places_of(plan: Recipe, pack: Path | None = None) -> list[Place]:
    main, places = config_of(plan.game, plan.options, pack), []
    for part in plan.mix or [Mix()]:
        game = find_game(part.game or plan.game)
        if game.load().rules is not main.rules:
            raise InputError(f"{game.name} cannot be mixed with {main.name}: their rules differ")
        config = config_of(game.name, plan.options | part.options, pack)
        places += _self_play(config, part) if plan.self_play else [_seated(config, plan, part)]
    if plan.self_play and not {p.role for p in places} <= {seat.role for seat in main.seats}:
        raise InputError(f"self_play mixes in a role that {main.name} cannot score")
    return places


def _self_play(config: Config, part: Mix) -> list[Place]:
    if len(config.seats) == 1:
        raise InputError(f"self_play needs a game of several seats, not {config.name}")
    seats = range(len(config.seats))
    return [Place(config, seat, {}, part.share / len(seats), part.teacher) for seat in seats]


def _seated(config: Config, plan: Recipe, part: Mix) -> Place:
    """A part that names its game or seat does not inherit the recipe's seating."""
    inherits = part.game is None and part.seat is None
    name = plan.seat if inherits else part.seat
    opponents = (plan.opponents if inherits else {}) | part.opponents
    seat = config.seat_index(name) if name else 0
    if seat in map(config.seat_index, opponents):
        name = config.seat_names[seat]
        raise InputError(f"seat {name!r} is the one being trained, so it has no opponent")
    return Place(config, seat, opponents, part.share, part.teacher)
