"""A recipe: everything that decides a training run, as a TOML file."""

import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ot_envs.core.files import PathLike, read_toml
from ot_envs.core.models import Model, parse
from ot_envs.errors import unknown

from ..players import NAMES

_MAX_ROLLOUT = 1 << 21  # decisions held in memory at once


class Network(Model):
    layers: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = Field(
        default=(128, 128), max_length=8
    )
    activation: Literal["relu", "tanh"] = "relu"


class Ppo(Model):
    """The keys are MaskablePPO's own, apart from `num_envs` and `anneal`."""

    num_envs: int = Field(default=512, ge=1)
    n_steps: int = Field(default=32, ge=2)
    batch_size: int = Field(default=2048, ge=2)
    n_epochs: int = Field(default=2, ge=1)
    learning_rate: float = Field(default=1e-3, gt=0)
    anneal: bool = True  # the learning rate falls in a straight line to 0
    gamma: float = Field(default=1.0, gt=0, le=1)
    gae_lambda: float = Field(default=0.9, ge=0, le=1)
    clip_range: float = Field(default=0.2, gt=0)
    ent_coef: float = Field(default=0.01, ge=0)
    vf_coef: float = Field(default=0.5, ge=0)

    @property
    def rollout(self) -> int:
        return self.num_envs * self.n_steps

    @model_validator(mode="after")
    def _sizes_fit(self) -> Self:
        if self.rollout > _MAX_ROLLOUT:
            raise ValueError(
                f"num_envs x n_steps is {self.rollout:,}; the limit is {_MAX_ROLLOUT:,}"
            )
        if self.rollout % self.batch_size:
            raise ValueError(
                f"batch_size {self.batch_size} must divide num_envs x n_steps, {self.rollout}"
            )
        return self


class Curve(Model):
    """At each point the policy is scored, and it and a checkpoint are saved."""

    points: int = Field(default=20, ge=1)
    episodes: int = Field(default=8192, ge=1)


class Recipe(Model):
    format: Literal[1] = 1
    game: str
    seat: str | None = None  # by default, the first
    options: dict[str, Any] = Field(default_factory=dict)
    opponents: dict[str, str] = Field(default_factory=dict)  # by seat; the rest play at random
    algorithm: Literal["ppo"] = "ppo"
    steps: int = Field(ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    temperature: float = Field(default=0.0, ge=0)  # of the saved policy; 0 takes the best action
    network: Network = Field(default_factory=Network)
    ppo: Ppo = Field(default_factory=Ppo)
    curve: Curve = Field(default_factory=Curve)


def built_in_recipes() -> dict[str, Path]:
    folder = Path(str(resources.files("ot_agents.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read_recipe(name: PathLike, changes: Mapping[str, Any] | None = None) -> Recipe:
    """A built-in recipe or a file. A table in `changes` is merged into the recipe's own."""
    recipes = built_in_recipes()
    path = recipes.get(str(name).strip().lower(), Path(name).expanduser())
    if not os.path.exists(path):  # noqa: PTH110 (pathlib raises on a very long name)
        raise unknown("recipe or file", str(name), recipes)
    where = f"recipe {name}"
    values = _anchored(parse(Recipe, read_toml(path, "recipe"), where), path.parent)
    for key, change in (changes or {}).items():
        merge = isinstance(values.get(key), dict) and isinstance(change, Mapping)
        values[key] = values[key] | _with_plain_paths(change) if merge else change
    return parse(Recipe, _anchored(parse(Recipe, values, where), Path()), where)


def _with_plain_paths(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: str(value) if isinstance(value, Path) else value for key, value in table.items()}


def _anchored(recipe: Recipe, folder: Path) -> dict[str, Any]:
    """Its values, with the files that it names made absolute: a saved recipe runs from anywhere."""
    values = recipe.model_dump()
    for table, exists in (
        (values["options"], os.path.isfile),
        (values["opponents"], os.path.exists),
    ):
        for key, value in table.items():
            if isinstance(value, str) and value not in NAMES and exists(folder / value):
                table[key] = str((folder / value).resolve())
    return values
