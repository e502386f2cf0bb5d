"""Search on worlds that a seat cannot tell from the real one, through the public `Games` alone."""

from numbers import Real

from ot_envs import InputError

MAX_BUDGET = 1_000_000


def check_budget(budget: float) -> int:
    is_number = isinstance(budget, Real) and not isinstance(budget, bool)
    if not (is_number and 1 <= budget <= MAX_BUDGET and budget % 1 == 0):
        given = f"{budget:g}" if is_number else repr(budget)
        raise InputError(f"a budget is a whole number from 1 to {MAX_BUDGET:,}, not {given}")
    return int(budget)
