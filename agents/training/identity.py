"""Telling runs apart, so that a folder never holds parts of two."""

import hashlib
import json
from pathlib import Path

from ot_envs import InputError
from ot_envs.engine.config import Config

from ..players.identity import describe_player, identity_of
from ..players.loading import Agents, seat_players
from ..reporting.report import Report
from .mix import config_of, mix_of
from .recipe import Recipe

_HASHED = "sha256:"
_INPUTS = {"options": True, "opponents": True, "teacher": True}


def spelling_of(recipe: Recipe) -> Report:
    """Every key but `steps`, as it was typed. 0.1.0 kept no more than this of a run."""
    return dict(json.loads(recipe.model_dump_json(exclude={"steps"})))


def settings_of(recipe: Recipe) -> Report:
    """The keys that `inputs_of` does not cover, but for `steps`: a run may be given more."""
    covered = _INPUTS | {"steps": True, "imitation": _INPUTS, "mix": {"__all__": _INPUTS}}
    return dict(json.loads(recipe.model_dump_json(exclude=covered)))  # type: ignore[arg-type]


def inputs_of(recipe: Recipe, pack: Path | None) -> Report:
    """Its options, packs, opponents and teachers, by content. Their files may move."""
    main = config_of(recipe.game, recipe.options, pack)
    inputs = _game(main) | _players(main, "opponent", dict(recipe.opponents))
    for number, entry in enumerate(mix_of(recipe, pack), 1):
        seat = entry.config.seat_names[entry.seat]
        own = _game(entry.config) | _players(entry.config, "opponent", dict(entry.opponents))
        own |= _players(entry.config, "teacher", {seat: entry.teacher})
        where = f" in game {number} of the mix" if recipe.mix else ""
        inputs |= {key + where: value for key, value in own.items()}
    return inputs


def require_same(folder: Path, before: Report, now: Report) -> None:
    """A key that only `now` has is an option that the game has gained since."""
    for key, was in before.items():
        if was != now.get(key):
            how = f"was {was}, not {now.get(key)}"
            if _HASHED in how:
                undo = "put it back" if now.get(key) else "pass it again"
                how = f"has changed since it began; {undo}, or fine-tune into a new folder (--from)"
            elif key == "start":
                how += "; give the same --from"
            raise InputError(f"cannot resume {folder}: its {key} {how}")


def require_steps(folder: Path, before: int, now: int) -> None:
    if now < before:
        raise InputError(f"cannot resume {folder}: its steps were {before}, and may only go up")


def _game(config: Config) -> Report:
    options = config.options.model_dump(mode="json")
    texts = {key: _hashed(text) for key, text in options.items() if "\n" in str(text)}
    return options | texts | {"pack": _hashed(config.pack_hash)}


def _players(config: Config, what: str, names: Agents) -> Report:
    return {
        f"{what} for {seat}": _hashed(identity_of(describe_player(player)))
        for seat, player in seat_players(config, names).items()
    }


def _hashed(text: str) -> str:
    return _HASHED + hashlib.sha256(text.encode()).hexdigest()[:16]
