"""What every job returns, and the stamp that says what produced it."""

from typing import TYPE_CHECKING, Any

from ot_envs import __version__

if TYPE_CHECKING:  # `--help` need not load the engine
    from ot_envs.engine.config import Config

Report = dict[str, Any]  # as JSON holds it


def stamp(config: "Config") -> Report:
    return {
        "version": __version__,
        "game": config.name,
        "options": config.options.model_dump(mode="json"),
        "rules_revision": config.rules.revision,
        "pack_hash": config.pack_hash,
    }
