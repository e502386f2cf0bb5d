"""Who plays each task of a suite: one player, or one for each training seed."""

import os
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, TypeGuard

from ot_envs import InputError, game_names
from ot_envs.config.files import PathLike, expanded
from ot_envs.engine.config import Config
from ot_envs.engine.players import PlayerLike, as_player
from ot_envs.errors import unknown

from ...players.loading import Agent
from ...players.pretrained import settled
from ...training.seed_runs import SUMMARY_FILE
from .plan import Suite

Runs = Agent | Sequence[Agent]
Entry = Runs | Mapping[str, Runs]
EVERYWHERE = "*"


class Entrant(NamedTuple):
    key: str  # the tasks of one key share their runs, and so their luck in training
    runs: list[PlayerLike]


class Entrants:
    """A key is a task's name, a game, a rulebook or "*", and may end in "/SEAT"."""

    def __init__(self, entry: Entry, suite: Suite) -> None:
        given = entry if isinstance(entry, Mapping) else {EVERYWHERE: entry}
        self._runs = {str(key).strip().lower(): _runs(runs) for key, runs in given.items()}
        self._loaded: dict[int, PlayerLike] = {}
        known = [EVERYWHERE, *map(str.lower, suite.tasks), *game_names()]
        for place, _, seat in (key.partition("/") for key in self._runs):
            if place not in known:
                raise unknown("task or game for an agent", place, known[1:])
            if seat and (seats := _seats_at(place, suite)) and seat not in seats:
                raise unknown(f"seat of {place}", seat, seats)

    def of(self, task: str, config: Config, seat: str) -> Entrant:
        role = config.seats[index := config.seat_index(seat)].role
        for place in _places(task, config):
            for key in (f"{place}/{seat}", place):
                if key in self._runs:
                    runs = [self._load(run, role) for run in self._runs[key]]
                    return Entrant(key, [settled(run, config, index) for run in runs])
        raise InputError("no agent was given for it")

    def _load(self, run: Any, role: str) -> Any:
        if _is_path(run) and os.path.isdir(own := expanded(run) / role):  # noqa: PTH112
            return as_player(own)  # self-play has a folder for each role
        if id(run) not in self._loaded:
            self._loaded[id(run)] = as_player(run)
        return self._loaded[id(run)]

    def load_all(self) -> None:
        """So that a misspelt name is refused at once, and not listed as unable to play."""
        for runs in self._runs.values():
            for run in runs:
                if not (_is_path(run) and any(expanded(run).glob("*/policy.*"))):
                    self._load(run, "")


def chosen_tasks(suite: Suite, patterns: str | Sequence[str] | None) -> Iterator[str]:
    """Those whose name or track fits one of the patterns, in which * stands for anything."""
    given = [EVERYWHERE] if patterns is None else patterns
    wanted = [p.strip().lower() for p in (given.split(",") if isinstance(given, str) else given)]
    labels = {name: (name.lower(), task.track.lower()) for name, task in suite.tasks.items()}
    for pattern in wanted:
        if not any(fnmatchcase(label, pattern) for own in labels.values() for label in own):
            raise unknown(
                "task or track", pattern, {label: 0 for own in labels.values() for label in own}
            )
    return (n for n, own in labels.items() if any(fnmatchcase(x, p) for x in own for p in wanted))


def _places(task: str, config: Config) -> tuple[str, ...]:
    """The keys that cover a task, the most specific first."""
    return task.lower(), config.name, config.rules.name, EVERYWHERE


def _seats_at(place: str, suite: Suite) -> list[str]:
    configs = {name: task.config for name, task in suite.tasks.items()}
    covered = (config for name, config in configs.items() if place in _places(name, config))
    return list({seat: None for config in covered for seat in config.seat_names})


def _runs(given: Runs) -> list[Agent]:
    if isinstance(given, list | tuple):
        if not given:
            raise InputError("a list of runs needs at least one player")
        return list(given)
    if _is_path(given) and os.path.exists(expanded(given) / SUMMARY_FILE):  # noqa: PTH110
        folders = expanded(given).glob("seed-*[0-9]")
        return _runs(sorted(folders, key=lambda folder: (len(folder.name), folder.name)))
    return [given]  # type: ignore[list-item]


def _is_path(agent: object) -> TypeGuard[PathLike]:
    return isinstance(agent, str | os.PathLike) and bool(os.fspath(agent))
