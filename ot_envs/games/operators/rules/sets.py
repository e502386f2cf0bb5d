"""Making the sets of `core.bits`. As with Python's own sets, `|` joins two and `&` intersects."""

from ot_envs.core.jit import rule
from ot_envs.core.records import wide


@rule
def only(member: int) -> int:
    return 1 << member


@rule
def only_if(member: int, wanted: bool) -> int:
    """The set of that member, or the empty set. It takes no branch."""
    return wide(wanted) << member


@rule
def without(members: int, unwanted: int) -> int:
    return members & ~unwanted


@rule
def counted_from(first: int, members: int) -> int:
    """Each member plus `first`. With a verb and a set of its arguments, this gives the actions."""
    return members << first
