"""Checks that each task of `standard-v2` separates players, and writes its table in the manual.

    python -m experiments.suites [--tasks NAME ...] [--only pages]

A task's reference must win under 95%, and be clear of both `scripted` and a blind ranking of the
actions. The ranking starts from `pretrained`'s habits, and is then fitted to the task.
"""

import argparse
import sys
from collections.abc import Iterator

import ot_agents
from ot_agents.evaluation import tables
from ot_agents.evaluation.aggregates import aggregate
from ot_agents.evaluation.suites.plan import Task, read_suite
from ot_agents.reporting.report import Report

from .blind import Blind, fit_blind, habits_of
from .figures import keep, kept, percent, publish

SUITE, SATURATED = "standard-v2", 0.95
PLAYERS = "random", "blind", "scripted", "pretrained"
FITTING = {"hvt": (40, 4096), "operators": (12, 4096), "phobos": (6, 2048), "tactics": (3, 512)}
KEYS = "score", "score_ci95", "normalised_error", "agent_key", "episodes", "rules_revision"


def blind_for(task: Task, seat: str) -> Blind:
    config, rival = task.config, task.opponent or "scripted"
    start = habits_of(config, seat, dict.fromkeys(config.seat_names, rival) | {seat: "pretrained"})
    rounds, games = FITTING[config.rules.name]
    return fit_blind(config, rounds, seat, rival, start, games)


def measure(name: str, task: Task) -> Report:
    config = task.config
    by_role = {config.seats[config.seat_index(s)].role: s for s in task.seats_in(config)}
    fitted = {role: blind_for(task, seat) for role, seat in by_role.items()}
    blind = {
        f"{name}/{seat.name}": fitted[seat.role] for seat in config.seats if seat.role in fitted
    }
    figures = {}
    for player in PLAYERS:
        agent = blind if player == "blind" else player
        score = ot_agents.evaluate_suite(SUITE, agent, tasks=name)["tasks"][name]
        figures[player] = {key: score[key] for key in (*KEYS, "normalised_runs")}
    return figures


def separates(task: Task, figures: Report) -> bool:
    """The solver's reference is exact. Elsewhere it is `pretrained`, with an interval."""
    low = task.optimum or figures["pretrained"]["score_ci95"][0]
    others = (figures[player]["score_ci95"][1] for player in ("blind", "scripted"))
    return max(others) < low and (task.optimum or figures["pretrained"]["score"]) < SATURATED


def task_rows(figures: Report) -> Iterator[list[str]]:
    yield ["task", "games", "`random`", "blind", "`scripted`", "`pretrained`", "optimum"]
    tasks, scores = read_suite(SUITE).tasks, figures["suite"]
    for name, task in tasks.items():
        *others, ours = (scores[name][player] for player in PLAYERS)
        margin = 100 * (ours["score_ci95"][1] - ours["score"])
        best = f"{percent(ours['score'])} ± {margin:.{2 if margin < 0.1 else 1}f}"
        cells = *(percent(each["score"]) for each in others), best
        yield [
            f"`{name}`",
            f"{ours['episodes']:,}",
            *cells,
            percent(task.optimum) if task.optimum else "",
        ]
    overall = (aggregate({name: scores[name][player] for name in tasks}) for player in PLAYERS)
    cells = (tables.cell(each, "iqm") for each in overall)
    yield ["**overall, normalised**", "", *cells, ""]


def main() -> None:
    tasks = read_suite(SUITE).tasks
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=tasks, default=tasks)
    parser.add_argument("--only", choices=["pages"])
    given = parser.parse_args()
    for name in () if given.only else given.tasks:
        keep("suite", {name: measure(name, tasks[name])})
    publish({"suite": task_rows})
    if unfit := [
        name for name, task in tasks.items() if not separates(task, kept()["suite"][name])
    ]:
        sys.exit(f"these tasks do not separate players: {', '.join(unfit)}")


if __name__ == "__main__":
    main()
