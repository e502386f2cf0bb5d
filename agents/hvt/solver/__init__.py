"""Exact best play for HVT: solo, co-op, and the duel with its line-up shown.

The recursion is the solver's own. Every threshold, outcome and legal choice in it comes from
calling the game's rules.
"""

import time
from typing import Any

from ot_envs import InputError
from ot_envs.engine.config import Config, configure

from ...reporting.report import Report, stamp

_EXACT, _BOUNDED = ("hvt", "hvt-coop"), "hvt-duel"


def solve(game: str, **options: Any) -> Report:
    """The operators' win chance under best play, as `value`, averaged over what is left to a draw.

    In the duel `upper_bound` is true: the value is that of operators who are shown the line-up.
    """
    return solve_config(configure(game, options))


def is_solvable(config: Config) -> bool:
    """Whether the solver's value is the game's own, not a bound."""
    return config.name in _EXACT


def has_solver(config: Config) -> bool:
    return config.name in (*_EXACT, _BOUNDED)


def require_solver(config: Config) -> None:
    if not has_solver(config):
        choices = ", ".join((*_EXACT, _BOUNDED))
        raise InputError(f"{config.name} has no solver; choose from: {choices}")


def solve_config(config: Config) -> Report:
    require_solver(config)
    from .draws import Solver

    start = time.perf_counter()
    solution = Solver().solve(config)
    return stamp(config) | {
        "value": solution.value,
        "upper_bound": not is_solvable(config),
        "setups": solution.setups,
        "seconds": time.perf_counter() - start,
    }
