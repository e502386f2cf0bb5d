"""Exact best play for HVT: solo, co-op, and the duel with its line-up shown.

The recursion is the solver's own. Every threshold, outcome and legal choice in it comes from
calling the game's rules.
"""

import time
from functools import cache
from statistics import fmean
from typing import Any

from ot_envs import InputError
from ot_envs.core.config import Config, configure

from ..progress import progress_bar
from ..scores import Report, stamp

_EXACT, _BOUNDED = ("hvt", "hvt-coop"), "hvt-duel"


def solve(game: str, **options: Any) -> Report:
    """The operators' win chance under best play, as `value`, averaged over what is left to a draw.

    In the duel `upper_bound` is true: the value is that of operators who are shown the line-up.
    """
    return solve_config(configure(game, options))


def is_solvable(config: Config) -> bool:
    """Whether the solver's value is the game's own, not a bound."""
    return config.name in _EXACT


def require_solver(config: Config) -> None:
    if config.name not in (*_EXACT, _BOUNDED):
        choices = ", ".join((*_EXACT, _BOUNDED))
        raise InputError(f"{config.name} has no solver; choose from: {choices}")


def solve_config(config: Config) -> Report:
    require_solver(config)
    from .duel import Duel
    from .matchups import Cards
    from .solo import Solo

    duel = config.name == _BOUNDED
    start, cards, value = time.perf_counter(), Cards(config), 0.0
    value_of = cache(lambda matchup: (Duel if duel else Solo)(cards, matchup).value)
    teams, targets = cards.teams(), cards.targets()
    with progress_bar("solving", len(teams)) as advance:
        for team, chance in teams.items():
            by_target = [value_of(cards.matchup(team, target)) for target in targets]
            value += chance * (min(by_target) if duel else fmean(by_target))
            advance(1)
    return stamp(config) | {
        "value": value,
        "upper_bound": duel,
        "setups": value_of.cache_info().currsize,
        "seconds": time.perf_counter() - start,
    }
