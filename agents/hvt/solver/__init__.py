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
    """Work out the operators' exact win chance in HVT under best play.

    It is the mean over whatever the options leave to a draw. One team against one target takes
    under a second, and all of Easy takes minutes.

    Args:
        game: "hvt", "hvt-coop" or "hvt-duel", or its env id.
        **options: The game's options, and `pack`.

    Returns:
        A dict that names the game, its options and its pack, and has:

        - `value`: the win chance, from 0 to 1.
        - `upper_bound`: true in the duel, where `value` is for operators who are shown the
          line-up. Operators who are not can do no better.
        - `setups`: how many pairs of team and target were solved. Those that play alike count once.
        - `seconds`: how long it took.

    Example:
        >>> solved = ot_agents.solve("hvt", team="fighter,demo,medic", target="Gregor Vanchev")
        >>> round(solved["value"], 4), solved["upper_bound"]
        (0.5687, False)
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
