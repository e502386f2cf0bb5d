"""The game that an export describes."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ot_envs.engine.config import Config

from ..networks.player import NetworkPlayer
from ..networks.trained_on import config_for
from ..training.recipe_files import RECIPE_FILE, read_recipe


def learnt_config(policy: NetworkPlayer, game: str | None, changes: Mapping[str, Any]) -> Config:
    return config_for(policy, game, changes, partial(_run_options, policy))


def _run_options(policy: NetworkPlayer) -> Mapping[str, Any]:
    """A 0.1.0 policy holds no pack or map, but the recipe in its run's folder has their paths."""
    nearest = Path(policy.source).parents[:2]  # self-play has a folder for each role
    recipes = (folder / RECIPE_FILE for folder in nearest if (folder / RECIPE_FILE).is_file())
    return next((read_recipe(path).options for path in recipes), {})
