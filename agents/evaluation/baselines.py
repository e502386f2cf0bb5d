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
    """Score players beside the baselines, on episodes that no training or rollout deals.

    Args:
        game: A name from `ot_envs.game_names()`.
        agents: One player for every seat, or `{seat: player}`, as in `rollout`.
        episodes: How many to play, and to play again with each baseline.
        seed: The same seed plays the same episodes.
        optimum: Whether to solve the game too, where that can be done.
        threads: How many threads play. By default, only the caller's.
        ray: The address of a Ray cluster to play on.
        **options: The game's options, and `pack`.

    Returns:
        A report as from `rollout`. Each seat also has `baselines`: the scores of `random` and
        `scripted` in its side's place, and its `lead` over each, deal by deal. A solved game adds
        the exact `optimum`, and the `regret`.

    Example:
        >>> report = ot_agents.evaluate("hvt", "scripted", episodes=500, optimum=False)
        >>> report["seats"]["operators"]["baselines"]["random"]["lead"] > 0
        True
    """
    config = configure(game, options)
    players, spans = seat_players(config, agents), [span_of(episodes)]
    match = Match(config, players, seed, PURPOSE)
    with open_workers(threads, ray) as workers:
        report, returns = match.play_keeping_returns(spans, workers)
        for played, (seats, name) in enumerate(product(sides_of(config), BUILT_IN), 1):
            replaced = players | dict.fromkeys(seats, name)
            instead = Match(config, replaced, match.seed, PURPOSE, played * len(returns))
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
