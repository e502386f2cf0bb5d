"""The choices that abilities and grenades give during a battle.

Most are the choice of a drawn token, which is named by its kind. Its colour is a second question,
which has more than one answer only where colour can matter.
"""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import pack
from ..data.setup import Setup
from . import agenda, events
from .actions import (
    DRAW_EXTRA,
    FOCUS,
    FRIEND,
    GIVE_ARMOR,
    GIVE_LIFE,
    MAY_PASS,
    OTHER_COLOUR,
    PASS,
    TOKEN,
)
from .state import (
    ARMOR,
    ASIDE,
    FLASH,
    INTERCEPTED,
    LIFE,
    MONEY,
    PLAIN,
    RUBBER,
    SPENT,
    Operator,
    State,
    Team,
)
from .team import (
    action_naming,
    bystander_who_can,
    can,
    fighter,
    gain,
    member,
    named_by,
    place_after,
)
from .tokens import (
    EFFECT,
    add_to_bag,
    colour,
    count_kind,
    draw_tokens,
    kind_at,
    return_to_bag,
    take_from_row,
    trash,
    value_at,
)

PER_VEST = 2  # tokens that Camouflage puts back

_AT_THE_ENEMY = 1 << agenda.SCOUT | 1 << agenda.CAMOUFLAGE | 1 << agenda.SACRIFICE
_TRASHING = 1 << agenda.GRENADE | 1 << agenda.SLEDGEHAMMER


@rule
def choices(state: State, setup: Setup) -> int:
    team, stage = state.teams[state.side], state.stage
    if stage == agenda.BULLET_STORM:
        end = team.drawn - state.used  # the extra tokens earn no more
        bullets = count_kind(setup, team, pack.BULLET, end)
        bullets += count_kind(setup, team, pack.THREE_BULLET, end)
        return MAY_PASS | wide(state.used < bullets and team.in_bag > 0) << DRAW_EXTRA
    if stage == agenda.RECIPIENT:
        return _recipients(team)
    if stage == agenda.SPLIT:
        return MAY_PASS | _gifts(team, team.members[state.partner])
    if stage == agenda.CAMOUFLAGE:
        if state.used >= PER_VEST * count_kind(setup, team, pack.VEST, team.drawn):
            return MAY_PASS
    elif stage == agenda.GRENADE and _live_grenade(setup, team) == NONE:
        return MAY_PASS

    found = 0
    owner = token_owner(state)
    for index in range(0 if bits.has(_TRASHING, stage) else owner.earlier, owner.drawn):
        if _may_pick(state, setup, owner, index):
            kind = kind_at(setup, owner, index)
            if state.kind == NONE:
                found |= 1 << TOKEN + kind
            elif state.kind == kind:
                found |= 1 << _colour_action(state, setup, wide(owner.row[index].token))
    if state.kind != NONE:
        return found
    if stage == agenda.AIM and can(fighter(team), pack.GRENADE_SPECIALIST) and not team.focused:
        found |= wide(count_kind(setup, team, pack.GRENADE, team.drawn) > 0) << FOCUS
    return found | MAY_PASS


@rule
def token_owner(state: State) -> Team:
    """The team from whose row a token is being chosen."""
    return state.teams[state.side ^ wide(bits.has(_AT_THE_ENEMY, state.stage))]


@rule
def _may_pick(state: State, setup: Setup, owner: Team, index: int) -> bool:
    stage, kind, use = state.stage, kind_at(setup, owner, index), wide(owner.row[index].use)
    if stage == agenda.SLEDGEHAMMER:
        return kind != pack.HOSTAGE
    if stage == agenda.GRENADE:
        return kind != pack.HOSTAGE and use != ASIDE and index != _live_grenade(setup, owner)
    if use != PLAIN:
        return False
    if stage == agenda.AIM:
        return kind == pack.BULLET and can(fighter(owner), pack.RUBBER_BULLET)
    if stage == agenda.SACRIFICE:
        return wide(EFFECT[kind]) <= FLASH and value_at(state, setup, owner, index) > 0
    if stage == agenda.ADRENALIN:
        return wide(EFFECT[kind]) == MONEY
    return True


@rule
def _live_grenade(setup: Setup, team: Team) -> int:
    """The first grenade of this draw that has not had its chance to trash."""
    for index in range(team.earlier, team.drawn):
        if kind_at(setup, team, index) == pack.GRENADE and team.row[index].use == PLAIN:
            return index
    return NONE


@rule
def _colour_action(state: State, setup: Setup, token: int) -> int:
    """Only Veteran, and the Jungle's return of gear, can tell colours apart."""
    if colour(token) != NONE:
        action = action_naming(state, colour(token))
        if setup.jungle or bits.has(named_by(state, action).abilities, pack.VETERAN):
            return action
    return OTHER_COLOUR


@rule
def _gifts(team: Team, recipient: Operator) -> int:
    armor = team.tally.value[ARMOR] > 0 and recipient.armor < pack.TRACK
    life = team.tally.value[LIFE] > 0 and recipient.life < pack.TRACK
    return wide(armor) << GIVE_ARMOR | wide(life) << GIVE_LIFE


@rule
def _recipients(team: Team) -> int:
    found = 0
    for steps in range(1, team.joined):
        if member(team, steps).life and _gifts(team, member(team, steps)):
            found |= 1 << FRIEND + steps
    # A lone candidate is not asked about: the split that follows can still be passed.
    return found if bits.count(found) == 1 else found | MAY_PASS


@rule
def answer(state: State, setup: Setup, table: Table, action: int) -> None:
    team = state.teams[state.side]
    who = fighter(team).character
    if state.kind != NONE:
        owner = token_owner(state)
        index = 0 if bits.has(_TRASHING, state.stage) else owner.earlier
        while not (
            kind_at(setup, owner, index) == state.kind
            and _may_pick(state, setup, owner, index)
            and _colour_action(state, setup, wide(owner.row[index].token)) == action
        ):
            index += 1
        state.kind = NONE
        _use_token(state, setup, table, owner, index)
    elif action == PASS:  # each grenade is passed on its own
        index = _live_grenade(setup, team)
        if index == NONE:
            agenda.close(state)
        else:
            team.row[index].use = SPENT
    elif action == DRAW_EXTRA:
        state.used += 1
        report(table, events.USED, who, pack.BULLET_STORM)
        draw_tokens(setup, table, team, 1)
        kind = kind_at(setup, team, team.drawn - 1)
        if kind != pack.BULLET and kind != pack.THREE_BULLET:
            team.row[team.drawn - 1].use = ASIDE
    elif action == FOCUS:
        team.focused = True
        report(table, events.USED, who, pack.GRENADE_SPECIALIST)
    elif state.stage == agenda.RECIPIENT:
        state.partner = place_after(team, action - FRIEND)
        agenda.close(state)
        agenda.schedule_if(state, agenda.SPLIT, state.side, True)
    else:
        life, recipient = action == GIVE_LIFE, team.members[state.partner]
        team.tally.value[LIFE if life else ARMOR] -= 1
        gain(recipient, wide(life), wide(not life), 0)
        report(table, events.GAVE_LIFE if life else events.GAVE_ARMOR, who, recipient.character)


@rule
def _use_token(state: State, setup: Setup, table: Table, owner: Team, index: int) -> None:
    team, stage, token = state.teams[state.side], state.stage, wide(owner.row[index].token)
    who = fighter(team).character
    if stage <= agenda.CAMOUFLAGE:
        _put_back(state, setup, table, owner, index)
    elif stage == agenda.AIM:
        owner.row[index].use = RUBBER
        report(table, events.USED_ON, who, pack.RUBBER_BULLET, token)
    elif stage == agenda.SACRIFICE:
        owner.row[index].use = INTERCEPTED
        guard = team.members[bystander_who_can(team, pack.SACRIFICE)]
        report(table, events.USED_ON, guard.character, pack.SACRIFICE, token)
        agenda.close(state)
    elif stage == agenda.ADRENALIN:
        owner.row[index].use = SPENT
        team.tally.value[MONEY] -= value_at(state, setup, team, index)
        gain(fighter(team), 1, 0, 0)
        report(table, events.USED_ON, who, pack.ADRENALIN_BURST, token)
    else:
        if stage == agenda.GRENADE:
            team.row[_live_grenade(setup, team)].use = SPENT
        else:
            agenda.close(state)
        trash(setup, team, index)
        report(table, events.TRASHED, who, token)


@rule
def _put_back(state: State, setup: Setup, table: Table, owner: Team, index: int) -> None:
    """Surveillance, Scout and Camouflage differ in what the enemy draws afterwards."""
    enemies, token = state.teams[1 - state.side], take_from_row(owner, index)
    add_to_bag(setup, owner, token, 1)
    if state.stage == agenda.SURVEILLANCE:
        ability, redrawn = pack.SURVEILLANCE, enemies.drawn - enemies.earlier
        return_to_bag(setup, enemies, enemies.earlier)
    elif state.stage == agenda.SCOUT:
        ability, redrawn = pack.SCOUT, 1
        agenda.close(state)
    else:
        ability, redrawn = pack.CAMOUFLAGE, 0
        state.used += 1
    report(table, events.PUT_BACK, ability, fighter(owner).character, token)
    draw_tokens(setup, table, enemies, redrawn)
