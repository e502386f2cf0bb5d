"""How good a player is: its score beside the baselines' on the same deals, and the optimum."""

from itertools import product
from typing import Any

from ot_envs.engine.config import configure
from ot_envs.engine.players import BUILT_IN

from ..hvt.solver import is_solvable, solve_config
from ..players.loading import Agents, seat_players, sides_of
from ..reporting.report import Report
from ..rollouts.episodes import span_of
from ..rollouts.matches import Match
from ..rollouts.scores import mean_interval, score_of
from ..rollouts.workers import open_workers

PURPOSE = "eval"


def evaluate(
    game: str,
    agents: Agents,
    *,
    episodes: int = 20_000,
    seed: int = 0,
    optimum: bool = True,
    threads: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> Report:
    """A rollout's report, on episodes that no training or rollout deals.

    Each seat also gets `baselines`: the score of `random` and of `scripted` in its side's place,
    and its `lead` over them, deal by deal. Where the game is solved, the report has the exact
    `optimum` and the `regret`, unless that is turned off.
    """
    config = configure(game, options)
    players, spans = seat_players(config, agents), [span_of(episodes)]
    match = Match(config, players, seed, PURPOSE)
    with open_workers(threads, ray) as workers:
        report, returns = match.play_keeping_returns(spans, workers)
        for seats, name in product(sides_of(config), BUILT_IN):
            instead = Match(config, players | dict.fromkeys(seats, name), match.seed, PURPOSE)
            theirs = instead.play_keeping_returns(spans, workers)[1]
            column = config.seat_index(seats[0])
            lead, ci95 = mean_interval((returns[:, column] > 0) * 1.0 - (theirs[:, column] > 0))
            baseline = score_of(theirs[:, column]) | {"lead": lead, "lead_ci95": ci95}
            for seat in seats:
                report["seats"][seat].setdefault("baselines", {})[name] = baseline
    if optimum and is_solvable(config):
        report["optimum"] = best = solve_config(config)["value"]
        report["regret"] = best - report["seats"][config.seat_names[0]]["win_rate"]
    return report
