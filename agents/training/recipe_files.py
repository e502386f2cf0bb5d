"""Finding and reading recipes, and the files that they name."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from importlib import resources
from pathlib import Path
from typing import Any

from ot_envs.config.files import PathLike, expanded, read_toml
from ot_envs.config.models import parse
from ot_envs.errors import InputError, unknown

from ..networks.trained_on import FILE_OPTIONS
from ..players.levels import LEVELS
from ..players.loading import IMPORT_NAME, NAMES
from .recipe import Recipe
from .recipe_changes import changed

RECIPE_FILE = "recipe.toml"  # inside a run's folder
_SETTING = re.compile(rf"@([\d.]+|{'|'.join(LEVELS)})$", re.IGNORECASE)


def built_in_recipes() -> dict[str, Path]:
    folder = Path(str(resources.files("ot_agents.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read_recipe(name: PathLike, changes: Mapping[str, Any] | None = None) -> Recipe:
    """A built-in recipe or a file. See `changed` for `changes`."""
    recipes = built_in_recipes()
    path = recipes.get(str(name).strip().lower(), expanded(name))
    if not os.path.exists(path):  # noqa: PTH110 (pathlib raises on a very long name)
        raise unknown("recipe or file", str(name), recipes)
    where = f"recipe {name}"
    values = _anchored(parse(Recipe, read_toml(path, "recipe"), where), path.parent)
    values = changed(values, changes or {})
    if values.get("ppo") is None and values.get("dqn") is None:
        values["ppo"] = {}  # so that the saved recipe spells the defaults out
    return parse(Recipe, _anchored(parse(Recipe, values, where), Path()), where)


def trusted_recipe(name: PathLike, changes: Mapping[str, Any], trust: Iterable[str]) -> Recipe:
    """A recipe that is fit to run: each player that it would import, the caller has named."""
    recipe = read_recipe(name, changes)
    named = {
        import_of(text)
        for text in _texts([changes, trust if isinstance(trust, str) else list(trust)])
    }
    players = [*recipe.opponents.values(), recipe.imitation.teacher if recipe.imitation else ""]
    players.append(recipe.start or "")
    for part in recipe.mix:
        players += [*part.opponents.values(), part.teacher or ""]
    for wanted in map(import_of, players):
        if wanted and wanted not in named:
            raise InputError(
                f"recipe {name} would import and run {wanted}; if you trust that code, "
                f"give --trust {wanted}, or in Python trust=[{wanted!r}]"
            )
    return recipe


def import_of(player: str) -> str | None:
    """What loading this player would import. Files that exist have their full paths by now."""
    name = player.strip().partition("@")[0]
    return name if IMPORT_NAME.fullmatch(name) else None


def _texts(value: Any) -> Iterator[str]:
    """Every string among the values, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple | Set):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(part)


def _anchored(recipe: Recipe, folder: Path) -> dict[str, Any]:
    """Its values, with the files that it names made absolute: a saved recipe runs from anywhere."""
    values = recipe.model_dump()
    for part in (values, *values["mix"]):
        part["options"], opponents = options_beside(folder, part["options"]), part["opponents"]
        for seat, player in opponents.items():
            opponents[seat] = player_beside(folder, player)
    for part in (values["imitation"], *values["mix"]):
        if part and part["teacher"]:
            part["teacher"] = player_beside(folder, part["teacher"])
    if values["start"]:
        values["start"] = player_beside(folder, values["start"])
    return values


def options_beside(folder: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    def is_file(key: str, value: Any) -> bool:
        return isinstance(value, str) and bool(key in FILE_OPTIONS or Path(value).suffix)

    return {k: _beside(folder, v) if is_file(k.lower(), v) else v for k, v in options.items()}


def player_beside(folder: Path, player: str) -> str:
    name, at, setting = player.rpartition("@") if _SETTING.search(player) else (player, "", "")
    return player if name.lower() in NAMES else _beside(folder, name) + at + setting


def _beside(folder: Path, name: str) -> str:
    return str((folder / name).resolve()) if name and os.path.exists(folder / name) else name  # noqa: PTH110
