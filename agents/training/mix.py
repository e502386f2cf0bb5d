"""Where a recipe's learners sit: each seat of each game that it mixes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ot_envs import InputError
from ot_envs.core.spec import Seat
from ot_envs.engine.config import Config, configure, hash_of, read_pack, shipped_pack_files
from ot_envs.engine.players import PlayerLike
from ot_envs.registry import find_game

from .recipe import Mix, Recipe, SelfPlay
from .variants import check_options


class MixEntry(NamedTuple):
    """A seat that a learner plays in a `share` of its games. The teacher is a name."""

    config: Config
    seat: int
    opponents: Mapping[str, PlayerLike]
    share: float
    teacher: str = "scripted"
    fixed: tuple[str, ...] = ()  # the options that its part of the mix sets

    @property
    def role(self) -> str:
        return self.config.seats[self.seat].role

    @property
    def others(self) -> list[Seat]:
        return [other for i, other in enumerate(self.config.seats) if i != self.seat]


def built_in_pack(game: str, pack_hash: str | None) -> Path:
    """The file of the pack that was built in with this hash, or else of today's."""
    rules = find_game(game).load().rules
    earlier = shipped_pack_files(rules)[:-1] if pack_hash else []
    return next((f for f in earlier if hash_of(read_pack(rules, f)) == pack_hash), rules.pack_file)


def config_of(game: str, options: Mapping[str, Any], pack: Path | None = None) -> Config:
    """`pack` stands in for the built-in one, for a run that began when it was that."""
    return configure(game, {**options, "pack": options.get("pack") or pack})


def mix_of(recipe: Recipe, pack: Path | None = None) -> list[MixEntry]:
    main, entries = config_of(recipe.game, recipe.options, pack), []
    for part in recipe.mix or [Mix()]:
        game = find_game(part.game or recipe.game)
        if game.load().rules is not main.rules:
            raise InputError(f"{game.name} cannot be mixed with {main.name}: their rules differ")
        config = config_of(game.name, recipe.options | part.options, pack)
        teacher = (part.teacher or recipe.imitation.teacher) if recipe.imitation else "scripted"
        seatings = _every_seat(config) if recipe.self_play else [_seating(config, recipe, part)]
        share = part.share / len(seatings)
        entries += [MixEntry(config, *s, share, teacher, tuple(part.options)) for s in seatings]
    if recipe.vary:
        check_options(recipe.vary, [entry.config for entry in entries])
    if recipe.self_play:
        _check_self_play(recipe.self_play, main, entries)
    return entries


def _check_self_play(plan: SelfPlay, main: Config, entries: list[MixEntry]) -> None:
    if not any(entry.others for entry in entries):
        raise InputError(f"self_play needs a game of several seats, not {main.name}")
    scored = entries[:1] if plan.one_network else entries
    if not {entry.role for entry in scored} <= {seat.role for seat in main.seats}:
        raise InputError(f"self_play mixes in a role that {main.name} cannot score")


def _every_seat(config: Config) -> list[tuple[int, dict[str, str]]]:
    return [(seat, {}) for seat in range(len(config.seats))]


def _seating(config: Config, recipe: Recipe, part: Mix) -> tuple[int, dict[str, str]]:
    """A part that names its game or seat does not inherit the recipe's seating."""
    inherits = part.game is None and part.seat is None
    name = recipe.seat if inherits else part.seat
    opponents = (recipe.opponents if inherits else {}) | part.opponents
    seat = config.seat_index(name) if name else 0
    if seat in map(config.seat_index, opponents):
        name = config.seat_names[seat]
        raise InputError(f"seat {name!r} is the one being trained, so it has no opponent")
    return seat, opponents
