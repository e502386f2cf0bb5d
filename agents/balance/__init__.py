"""A report for a game's designer: who wins how often, by setting and by card."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ot_envs.config.names import plain_key
from ot_envs.config.names import words as words
from ot_envs.engine.config import configure
from ot_envs.engine.seeds import check_seed
from ot_envs.registry import find_game

from ..hvt.solver import has_solver, is_solvable, require_solver
from ..players.identity import describe_player
from ..players.loading import Agent, seat_players
from ..reporting.report import Report, stamp
from ..reporting.stand_ins import stand_ins
from ..rollouts.episodes import span_of
from ..rollouts.workers import open_workers
from .games import plan_for
from .study import Study

FORMAT = 1


def measure(game: str, agents: Mapping[str, Agent] | None = None, **settings: Any) -> Report:
    """Play a game under each setting of its plan. The arguments are those of `prepare`."""
    return prepare(game, agents, **settings)()


def prepare(
    game: str,
    agents: Mapping[str, Agent] | None = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    exact: bool | None = None,
    threads: int | None = None,
    **options: Any,
) -> Callable[[], Report]:
    """Check the arguments, and return a function that plays `episodes` games of each setting.

    `options` are held fixed. Seats that `agents` leaves out are `scripted`. The solver takes every
    setting if `exact`, none if that is False, and by default those that are quick.
    """
    config = configure(game, options)
    options = {plain_key(key): value for key, value in options.items()}
    if exact:
        require_solver(config)
    plan, seed = plan_for(config), check_seed(seed)
    span = span_of(plan.episodes if episodes is None else episodes)
    players = seat_players(
        config, dict.fromkeys(config.seat_names, "scripted") | {**(agents or {})}
    )
    agents_stamp = {seat: describe_player(player) for seat, player in players.items()}

    def run() -> Report:
        study = Study(config, options, plan)
        with open_workers(threads) as workers:
            study.play(players, span, seed, workers)
        if exact is None or exact:
            study.solve(everything=bool(exact))

        played = [setting.sample for setting in study.settings.values()]
        return stamp(config) | {
            "format": FORMAT,
            "summary": find_game(game).load().summary,
            "seed": seed,
            "agents": agents_stamp,
            "episodes": len(span),
            "total_episodes": len(span) * len(played),
            "illegal_actions": sum(int(sample.forfeited.sum()) for sample in played),
            "solver": "exact"
            if is_solvable(config)
            else "upper_bound"
            if has_solver(config)
            else None,
            "pack": Path(pack).name
            if isinstance(pack := options.get("pack"), str | PathLike)
            else None,
            "stand_ins": stand_ins(config.pack),
            "subject": plan.subject,
            "note": plan.note,
            "overall": study.base.score(),
            "tables": study.tables(),
        }

    return run
