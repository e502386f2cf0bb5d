"""Each counter has a front and a back (§4). The sides of all counters are numbered in one list."""

from ot_envs.core.jit import rule

FRONT, BACK = 0, 1  # a troop or an OPFOR unit on its back is crashed


@rule
def side_number(counter: int, side: int) -> int:
    return 2 * counter + side


@rule
def front_of(counter: int) -> int:
    return side_number(counter, FRONT)


@rule
def back_of(counter: int) -> int:
    return side_number(counter, BACK)


@rule
def showing(counter: int, flipped: int) -> int:
    """The number of the side that is up, given the set of counters that lie on their backs."""
    return side_number(counter, flipped >> counter & 1)


@rule
def counter_of(number: int) -> int:
    return number // 2


@rule
def is_front(number: int) -> bool:
    return number % 2 == FRONT


@rule
def turned_over(flipped: int, counter: int) -> int:
    """The set of counters on their backs, once this one has been turned over."""
    return flipped ^ 1 << counter
