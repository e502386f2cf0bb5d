"""Who in the team is what, as `core.bits` sets, for the chapters to speak of.

They are built without a branch: every move needs some, and each test would be a coin toss.
"""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.jit import inlined
from ot_envs.core.records import wide

from .state import KIA, MAX_TEAM, State


@inlined
def with_status(state: State, status: int) -> int:
    """The places whose operator has this status."""
    places = 0
    for place in range(MAX_TEAM):
        places |= _only_if(state.team[place].status == status, place)
    return places


@inlined
def living(state: State) -> int:
    """The places whose operator is Active or Wounded."""
    return bits.first(MAX_TEAM) & ~with_status(state, KIA)


@inlined
def not_yet_deployed(state: State) -> int:
    places = 0
    for place in range(MAX_TEAM):
        places |= _only_if(not state.team[place].deployed, place)
    return places


@inlined
def not_yet_acted(state: State) -> int:
    places = 0
    for place in range(MAX_TEAM):
        places |= _only_if(not state.team[place].acted, place)
    return places


@inlined
def with_heals_left(state: State) -> int:
    places = 0
    for place in range(MAX_TEAM):
        places |= _only_if(state.team[place].heals > 0, place)
    return places


@inlined
def living_archetypes(state: State) -> int:
    archetypes = 0
    for operator in state.team:
        archetypes |= _only_if(operator.status != KIA, operator.archetype)
    return archetypes


@inlined
def every_pair(firsts: int, seconds: int) -> int:
    """Each of the first places with each of the second, as `first * MAX_TEAM + second`."""
    pairs = 0
    for first in range(MAX_TEAM):
        pairs |= where(bits.has(firsts, first), seconds << first * MAX_TEAM, 0)
    return pairs


@inlined
def with_card(cards: int, card: int) -> int:
    return cards | bits.only(wide(card))


@inlined
def overlap(some: int, others: int) -> bool:
    return some & others != 0


@inlined
def _only_if(condition: bool, member: int) -> int:
    """The set of this one member, or else the empty set."""
    return wide(condition) << member
