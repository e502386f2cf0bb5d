"""More ways to make the sets of `core.bits`. As in Python, `|` joins and `&` intersects."""

from ot_envs.core.jit import rule


@rule
def difference(members: int, unwanted: int) -> int:
    return members & ~unwanted


@rule
def without_lowest(members: int) -> int:
    return members & (members - 1)


@rule
def counted_from(first: int, members: int) -> int:
    """Each member plus `first`. With a verb and a set of its arguments, this gives the actions."""
    return members << first
