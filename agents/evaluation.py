"""How good a player is: its score beside the baselines' on the same deals, and the optimum."""

from typing import Any

from ot_envs.core.config import configure
from ot_envs.core.players import BUILT_IN

from .players import Agents, seat_players
from .rollouts import play_match
from .scores import Report
from .solver import is_solvable, solve_config

PURPOSE = "eval"


def evaluate(
    game: str,
    agents: Agents,
    *,
    episodes: int = 20_000,
    seed: int = 0,
    optimum: bool = True,
    **options: Any,
) -> Report:
    """A rollout's report, on episodes that no training or rollout deals.

    Each seat also gets `baselines`: the score of `random` and of `scripted` in its side's place.
    Where the game is solved, the report has the exact `optimum` unless that is turned off.
    """
    config = configure(game, options)
    players = seat_players(config, agents)
    report = play_match(config, players, episodes, seed, PURPOSE)
    for side in dict.fromkeys(seat.side for seat in config.seats):
        seats = [seat.name for seat in config.seats if seat.side == side]
        for name in BUILT_IN:
            instead = players | dict.fromkeys(seats, name)
            scores = play_match(config, instead, episodes, report["seed"], PURPOSE)["seats"]
            for seat in seats:
                report["seats"][seat].setdefault("baselines", {})[name] = scores[seat]
    if optimum and is_solvable(config):
        report["optimum"] = solve_config(config)["value"]
    return report
