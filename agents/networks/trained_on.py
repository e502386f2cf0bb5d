"""The options and the pack that a policy learnt, as its manifest's `training` holds them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ot_envs import InputError
from ot_envs.config.models import parse
from ot_envs.config.names import plain_key
from ot_envs.engine.config import Config, configure, first_pack_file, read_options

from .player import NetworkPlayer

FILE_OPTIONS = ("pack", "map")


def describe_game(config: Config) -> dict[str, Any]:
    """By content: a shared policy needs no other file, and tells of no folder of its author's."""
    return {
        "options": config.options.model_dump(mode="json"),
        "pack": config.pack.model_dump(mode="json", exclude_defaults=True),
        "pack_hash": config.pack_hash,
    }


def config_for(
    policy: NetworkPlayer,
    game: str | None,
    changes: Mapping[str, Any],
    files: Callable[[], Mapping[str, Any]],
) -> Config:
    """The game as the policy learnt it, with `changes` over its options and its pack.

    Another `game` of the same rules takes the options that the two have in common. A policy of
    0.1.0 knows only the names of its pack and its map; `files` says where its run found them.
    """
    own = configure(policy.manifest.game)
    wanted = configure(game) if game else own
    if wanted.rules is not own.rules:
        return wanted  # where `check_seat` refuses it
    training, source = policy.manifest.training, policy.source
    try:
        learnt = dict(training.get("options", training.get("recipe", {}).get("options", {})))
    except (AttributeError, TypeError, ValueError):
        raise InputError(f"the manifest of {source} has no table of options") from None

    changed = {plain_key(key) for key, value in changes.items() if value is not None}
    kept = {k: v for k, v in _in_common(learnt, own, wanted).items() if k not in changed}
    for key in FILE_OPTIONS:
        if key in kept and "\n" not in (name := str(kept[key]).strip()):
            kept[key] = _run_file(key, name, files(), source)
    settings = kept | {key: value for key, value in changes.items() if value is not None}

    if "pack" in changed | kept.keys():
        return configure(wanted.name, settings)
    if "pack" in training:
        pack = parse(own.rules.pack, training["pack"], f"the pack in {source}")
        return Config(wanted.name, read_options(wanted.name, settings), pack)
    released = first_pack_file(own.rules) if "recipe" in training else None
    return configure(wanted.name, settings | {"pack": released})


def _in_common(learnt: Mapping[str, Any], own: Config, wanted: Config) -> dict[str, Any]:
    """The learnt settings that are not their game's defaults, and that mean the same in both."""
    kinds, defaults = type(own.options).model_fields, own.options.model_dump(mode="json")
    shared = [
        key
        for key, field in type(wanted.options).model_fields.items()
        if key in kinds and kinds[key].annotation == field.annotation
    ]
    return {
        key: learnt[key]
        for key in (*shared, "pack")
        if key in learnt and str(learnt[key]).lower() != str(defaults.get(key)).lower()
    }


def _run_file(key: str, name: str, files: Mapping[str, Any], source: str) -> str:
    """A manifest alone never decides which file is read."""
    if Path(path := str(files.get(key, ""))).name != name or not name:
        raise InputError(
            f"{source} learnt the {key} {name!r}, and does not hold it; give --set {key}=FILE"
        )
    return path
