"""Named suites. Each fixes its games, options, opponents and seed for good.

Scores on a task compare with one another as long as they carry the same rules revision.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from ot_envs import InputError, __version__
from ot_envs.config.files import read_toml
from ot_envs.config.models import Model, parse
from ot_envs.engine.config import configure
from ot_envs.errors import unknown
from ot_envs.registry import find_game

from ...players.loading import Agent, can_sit, seat_players
from ...reporting.report import Report
from ...rollouts.episodes import span_of
from ...rollouts.matches import Match
from ...rollouts.scores import score_of
from ...rollouts.workers import Workers, open_workers

SUITES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


class Task(Model):
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    seats: tuple[str, ...]  # the player takes each in turn, on the same deals
    opponent: str | None = None
    episodes: int  # in each seat
    optimum: float | None = None  # a win rate that no player can beat


class Suite(Model):
    seed: int
    tasks: dict[str, Task]


def read_suite(name: str) -> Suite:
    if (path := SUITES.get(str(name).strip().lower())) is None:
        raise unknown("suite", name, SUITES)
    return parse(Suite, read_toml(path, "suite"), f"suite {name}")


def evaluate_suite(
    suite: str,
    agent: Agent,
    *,
    game: str | None = None,
    threads: int | None = None,
    ray: str | None = None,
) -> Report:
    """Score one player on a named set of tasks.

    Args:
        suite: A suite's name, such as "standard-v1".
        agent: The player, as in `rollout`.
        game: Play only this game's tasks.
        threads: How many threads play. By default, only the caller's.
        ray: The address of a Ray cluster to play on.

    Returns:
        A report. Each of its `tasks` has `win_rate`, `ci95`, `mean_return` and a stamp; compare two
        scores only if their `rules_revision` is the same. `skipped` lists the tasks that the
        player cannot take.

    Example:
        >>> report = ot_agents.evaluate_suite("standard-v1", "random", game="hvt")  # doctest: +SKIP
        >>> report["tasks"]["hvt-hard"]["regret"]  # doctest: +SKIP
    """
    plan, wanted = read_suite(suite), game and find_game(game).name
    tasks = {name: task for name, task in plan.tasks.items() if wanted in (None, task.game)}
    offsets = count(0, max(task.episodes for task in plan.tasks.values()))
    matches = {name: list(_matches(t, agent, plan.seed, offsets)) for name, t in tasks.items()}
    if not any(matches.values()):
        raise InputError(
            f"suite {suite} has no task{f' in {game}' if game else ''} for that player"
        )
    with open_workers(threads, ray) as workers:
        scores = {name: _score(tasks[name], own, workers) for name, own in matches.items() if own}
    skipped = [name for name in tasks if name not in scores]
    return {"version": __version__, "suite": suite, "tasks": scores, "skipped": skipped}


def _matches(task: Task, agent: Agent, seed: int, offsets: Iterator[int]) -> Iterator[Match]:
    """One for each of the task's seats, or none."""
    config = configure(task.game, task.options)
    own, rivals = seat_players(config, agent), seat_players(config, task.opponent)
    if all(can_sit(own[seat], config, seat) for seat in task.seats):
        for seat in task.seats:
            yield Match(config, rivals | {seat: own[seat]}, seed, "suite", next(offsets))


def _score(task: Task, matches: list[Match], workers: Workers) -> Report:
    results, illegal = [], 0
    for seat, match in zip(task.seats, matches, strict=True):
        report, returns = match.play_keeping_returns([span_of(task.episodes)], workers)
        results.append(returns[:, match.config.seat_index(seat)])
        illegal += report["illegal_actions"]
    score = score_of(np.concatenate(results))
    if task.optimum is not None:
        score |= {"optimum": task.optimum, "regret": task.optimum - score["win_rate"]}
    games = {"episodes": task.episodes * len(matches), "illegal_actions": illegal}
    return matches[0].heading | games | score
