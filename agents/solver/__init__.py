"""Exact best play for solo and co-op HVT.

The recursion is the solver's own. Every threshold, outcome and legal choice in it comes from
calling the game's rules.
"""

import time
from typing import Any

from ot_envs import InputError
from ot_envs.core.config import Config, configure

from ..progress import progress_bar
from ..scores import Report, stamp

_SOLVABLE = ("hvt", "hvt-coop")


def solve(game: str, **options: Any) -> Report:
    """The win chance under best play, as `value`. What the options leave to a draw is averaged."""
    return solve_config(configure(game, options))


def is_solvable(config: Config) -> bool:
    return config.name in _SOLVABLE


def require_solvable(config: Config) -> None:
    if not is_solvable(config):
        raise InputError(f"{config.name} has no exact solver; choose from: {', '.join(_SOLVABLE)}")


def solve_config(config: Config) -> Report:
    require_solvable(config)
    from .matchups import Cards
    from .mission import Mission

    start, cards, value = time.perf_counter(), Cards(config), 0.0
    chances = cards.draws()
    with progress_bar("solving", len(chances)) as advance:
        for matchup, chance in chances.items():
            value += chance * Mission(cards, matchup).value
            advance(1)
    seconds = time.perf_counter() - start
    return stamp(config) | {"value": value, "setups": len(chances), "seconds": seconds}
