"""A suite's file. It fixes the games, options, opponents and seed for good."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded, read_toml
from ot_envs.config.models import Model, Problem, parse
from ot_envs.engine.config import Config, configure
from ot_envs.errors import unknown

from ...hvt.solver import has_solver
from ...players.loading import sides_of
from ...training.recipe_files import import_of, options_beside, player_beside
from ..regret import SOLVERS_OPPONENTS
from . import SUITES

MAX_EPISODES = 10_000_000


def _label(text: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.+-]{0,59}", text):
        raise ValueError(f"{text!r} is no name: use up to 60 letters, digits, hyphens and dots")
    return text


Label = Annotated[str, AfterValidator(_label)]
Rate = Annotated[float, Field(ge=0, le=1)]


class Task(Model):
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    seats: tuple[str, ...] = ()  # the player takes each one's side in turn; by default, every side
    opponent: str | None = None
    episodes: int = Field(ge=2, le=MAX_EPISODES)  # in each seat
    track: Label = "main"
    optimum: Rate | None = None  # a win rate that no player can beat
    judged_by: Literal["wins", "regret"] = "wins"
    # The scores that are normalised to 0 and 1.
    random: Rate | None = None
    reference: Rate | None = None

    def conflicts(self) -> Iterator[Problem]:
        if self.judged_by == "regret" and (self.optimum is None or self.opponent):
            yield Problem(("judged_by",), "regret needs an optimum, and its opponent is the solver")
        if None not in (self.random, self.reference) and self.reference <= self.random:  # type: ignore[operator]
            yield Problem(("reference",), "it must be above random")

    @property
    def config(self) -> Config:
        return configure(self.game, self.options)

    def seats_in(self, config: Config) -> list[str]:
        seats = self.seats or [side[0] for side in sides_of(config)]
        return [config.seat_names[config.seat_index(seat)] for seat in seats]

    def opponents(self, config: Config) -> Any:
        if self.judged_by == "regret":
            return SOLVERS_OPPONENTS if "hvt" in config.seat_names else None
        return self.opponent


class Suite(Model):
    format: Literal[1] = 1
    seed: int = Field(ge=0)
    reference: str | None = None  # the player who scores 1, in the tasks that give no figure
    shared_deals: bool = False  # else each task has its own, so that their errors are independent
    revisions: dict[str, int] = Field(default_factory=dict)  # of the rules behind its figures
    tasks: dict[Label, Task] = Field(min_length=1, max_length=1000)


def read_suite(name: PathLike) -> Suite:
    """A built-in suite or a file, with the files that it names made absolute."""
    path = SUITES.get(str(name).strip().lower()) or expanded(name)
    if not os.path.exists(path):  # noqa: PTH110 (pathlib raises on a very long name)
        raise unknown("suite or file", str(name), SUITES)
    suite = parse(Suite, read_toml(path, "suite"), where := f"suite {name}")
    tasks = {}
    for label, task in suite.tasks.items():
        options = options_beside(path.parent, task.options)
        opponent = _player(path, task.opponent, where)
        tasks[label] = task.model_copy(update={"options": options, "opponent": opponent})
        _check(tasks[label], f"{where}, task {label}")
    reference = _player(path, suite.reference, where)
    return suite.model_copy(update={"tasks": tasks, "reference": reference})


def _player(path: Path, name: str | None, where: str) -> str | None:
    found = name and player_beside(path.parent, name)
    if found and import_of(found):
        raise InputError(f"{where} names {name}, and a suite runs no code; save it as a policy")
    return found


def _check(task: Task, where: str) -> None:
    try:
        config = task.config
        task.seats_in(config)
        if task.judged_by == "regret" and not has_solver(config):
            raise InputError(f"no solver can judge {config.name} by regret")
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
