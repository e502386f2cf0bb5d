"""Picking a drawn token, as a grenade and most abilities ask a player to.

A token is named by its kind. Its colour is a second question, which has more than one answer only
where colour can matter.
"""

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from ..data import pack
from ..data.setup import Setup
from ..data.tokens import EFFECT, MONEY
from . import agenda
from .actions import OTHER_COLOUR, TOKEN
from .state import PLAIN, SET_ASIDE, State, Team
from .team import action_naming, can, fighter, named_by, other
from .tokens import colour, is_unused, is_weapon, kind_at, value_at

FROM_THE_ENEMY = bits.of([agenda.SCOUT, agenda.CAMOUFLAGE, agenda.SACRIFICE])
_FROM_THE_WHOLE_BATTLE = bits.of([agenda.GRENADE, agenda.SLEDGEHAMMER])


@rule
def token_owner(state: State) -> Team:
    """The team from whose row a token is being picked."""
    return state.teams[other(state.side) if bits.has(FROM_THE_ENEMY, state.stage) else state.side]


@rule
def _first_index(state: State, owner: Team) -> int:
    return 0 if bits.has(_FROM_THE_WHOLE_BATTLE, state.stage) else owner.earlier


@rule
def live_grenade(setup: Setup, team: Team) -> int:
    """The first grenade of this draw that has not had its chance to trash, or NONE."""
    for index in range(team.earlier, team.drawn):
        if is_unused(setup, team, index, pack.GRENADE):
            return index
    return NONE


@rule
def _may_pick(state: State, setup: Setup, owner: Team, index: int) -> bool:
    stage, kind, use = state.stage, kind_at(setup, owner, index), wide(owner.row[index].use)
    if stage == agenda.SLEDGEHAMMER:  # any drawn token but a hostage (ruling 12)
        return kind != pack.HOSTAGE
    if stage == agenda.GRENADE:  # any evaluated token but itself or a hostage (ruling 4)
        return kind != pack.HOSTAGE and use != SET_ASIDE and index != live_grenade(setup, owner)
    if use != PLAIN:
        return False
    if stage == agenda.AIM:
        return kind == pack.BULLET and can(fighter(owner), pack.RUBBER_BULLET)
    if stage == agenda.SACRIFICE:  # one that deals damage (ruling 17)
        return is_weapon(kind) and value_at(state, setup, owner, index) > 0
    if stage == agenda.ADRENALIN:
        return wide(EFFECT[kind]) == MONEY
    if stage == agenda.SCOUT:  # not one that Bullet storm drew (ruling 10)
        return index < owner.drawn - owner.stormed
    return True  # Surveillance and Camouflage


@rule
def _colour_action(state: State, setup: Setup, token: int) -> int:
    """Only Veteran, and the Jungle's return of gear, can tell colours apart (ruling 3)."""
    if colour(token) != NONE:
        action = action_naming(state, colour(token))
        if setup.jungle or bits.has(named_by(state, action).abilities, pack.VETERAN):
            return action
    return OTHER_COLOUR


@rule
def choices(state: State, setup: Setup) -> int:
    """The kinds that may be picked or, once one is named, its colours."""
    found, owner = 0, token_owner(state)
    for index in range(_first_index(state, owner), owner.drawn):
        if _may_pick(state, setup, owner, index):
            kind = kind_at(setup, owner, index)
            if state.kind == NONE:
                found |= bits.only(TOKEN + kind)
            elif state.kind == kind:
                found |= bits.only(_colour_action(state, setup, wide(owner.row[index].token)))
    return found


@rule
def picked(state: State, setup: Setup, colour_action: int) -> int:
    """Where the token of the named kind and that colour lies in its owner's row."""
    owner = token_owner(state)
    index = _first_index(state, owner)
    while not (
        kind_at(setup, owner, index) == state.kind
        and _may_pick(state, setup, owner, index)
        and _colour_action(state, setup, wide(owner.row[index].token)) == colour_action
    ):
        index += 1
    return index
