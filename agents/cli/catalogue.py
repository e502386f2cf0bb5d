"""What is installed: games, their options, players and recipes."""

from ot_envs import __version__, game_names
from ot_envs.engine.config import configure
from ot_envs.registry import find_game

from ..evaluation.suites import SUITES
from ..players.loading import NAMES
from ..reporting.options import options_of
from ..reporting.report import Report
from ..training.recipe_files import built_in_recipes


def everything() -> Report:
    return {
        "version": __version__,
        "games": [game(name) for name in game_names()],
        "players": list(NAMES),
        "recipes": list(built_in_recipes()),
        "suites": list(SUITES),
    }


def game(name: str) -> Report:
    entry, config = find_game(name), configure(name)
    options = options_of(config.options)
    options["pack"] = {
        "default": None,
        "choices": [],
        "description": "a TOML file of your own cards",
    }
    return {
        "name": entry.name,
        "id": entry.id,
        "summary": entry.load().summary,
        "seats": list(config.seat_names),
        "actions": len(config.actions),
        "features": len(config.features),
        "options": options,
    }
