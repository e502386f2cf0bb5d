"""The choices that "Character abilities" and grenades give during a battle.

The abilities that ask nothing are where they take effect: in tokens.py and evaluation.py.
"""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import pack
from ..data.setup import Setup
from ..data.tokens import ARMOR, LIFE, MONEY
from . import agenda, events, picks
from .actions import DRAW_EXTRA, FOCUS, FRIEND, GIVE_ARMOR, GIVE_LIFE, MAY_PASS, PASS
from .state import RUBBER, SACRIFICED, SET_ASIDE, SPENT, Operator, State, Team
from .team import bystander_who_can, can, fighter, gain, member, other, place_after
from .tokens import (
    add_to_bag,
    count_kind,
    draw_tokens,
    kind_at,
    take_from_row,
    trash,
    value_at,
)

PER_VEST = 2  # tokens that Camouflage puts back


@rule
def choices(state: State, setup: Setup) -> int:
    team, stage = state.teams[state.side], state.stage
    if stage == agenda.BULLET_STORM:
        return MAY_PASS | bits.only_if(_may_draw_extra(setup, team), DRAW_EXTRA)
    if stage == agenda.RECIPIENT:
        return _recipients(team)
    if stage == agenda.SPLIT:
        return MAY_PASS | _gifts(team, team.members[state.partner])
    if stage == agenda.CAMOUFLAGE and not _may_camouflage(state, setup, team):
        return MAY_PASS
    if stage == agenda.GRENADE and picks.live_grenade(setup, team) == NONE:
        return MAY_PASS
    tokens = picks.choices(state, setup)
    if state.kind != NONE:
        return tokens
    return MAY_PASS | tokens | bits.only_if(stage == agenda.AIM and _may_focus(setup, team), FOCUS)


@rule
def answer(state: State, setup: Setup, table: Table, action: int) -> None:
    team = state.teams[state.side]
    if state.kind != NONE:
        index = picks.picked(state, setup, action)
        state.kind = NONE
        _use_token(state, setup, table, index)
    elif action == PASS:
        _pass_grenade(state, setup, team)
    elif action == DRAW_EXTRA:
        _bullet_storm(state, setup, table, team)
    elif action == FOCUS:
        team.focused = True
        report(table, events.USED, fighter(team).character, pack.GRENADE_SPECIALIST)
    elif state.stage == agenda.RECIPIENT:
        state.partner = place_after(team, action - FRIEND)
        agenda.close(state)
        agenda.schedule_for(state, agenda.SPLIT, state.side)
    else:
        _give(table, team, team.members[state.partner], action)


@rule
def _use_token(state: State, setup: Setup, table: Table, index: int) -> None:
    team, enemies, stage = state.teams[state.side], state.teams[other(state.side)], state.stage
    if stage <= agenda.CAMOUFLAGE:
        if stage == agenda.SURVEILLANCE:
            redrawn = _surveillance(setup, table, team, enemies, index)
        elif stage == agenda.SCOUT:
            redrawn = _scout(state, setup, table, enemies, index)
        else:
            redrawn = _camouflage(state, setup, table, enemies, index)
        draw_tokens(setup, table, enemies, redrawn)
    elif stage == agenda.AIM:
        _rubber_bullet(table, team, index)
    elif stage == agenda.SACRIFICE:
        _sacrifice(state, table, team, enemies, index)
    elif stage == agenda.ADRENALIN:
        _adrenalin_burst(state, setup, table, team, index)
    elif stage == agenda.GRENADE:  # each grenade trashes one token (ruling 4)
        team.row[picks.live_grenade(setup, team)].use = SPENT
        _trash(setup, table, team, index)
    else:  # Sledgehammer trashes one
        agenda.close(state)
        _trash(setup, table, team, index)


@rule
def _put_back(setup: Setup, table: Table, ability: int, owner: Team, index: int) -> None:
    """A token goes back before any is redrawn, and may come out again (ruling 11)."""
    token = take_from_row(owner, index)
    add_to_bag(setup, owner, token, 1)
    report(table, events.PUT_BACK, ability, fighter(owner).character, token)


@rule
def _surveillance(setup: Setup, table: Table, team: Team, enemies: Team, index: int) -> int:
    """Surveillance: one of mine goes back, and all the enemy's. Returns how many they redraw.

    What Bullet storm set aside is no longer a current token, and stays (ruling 12).
    """
    _put_back(setup, table, pack.SURVEILLANCE, team, index)
    redrawn = 0
    for current in range(enemies.drawn - 1, enemies.earlier - 1, -1):
        if enemies.row[current].use != SET_ASIDE:
            add_to_bag(setup, enemies, take_from_row(enemies, current), 1)
            redrawn += 1
    enemies.stormed = 0
    return redrawn


@rule
def _scout(state: State, setup: Setup, table: Table, enemies: Team, index: int) -> int:
    """Scout: once a draw, the enemy redraws one token."""
    _put_back(setup, table, pack.SCOUT, enemies, index)
    enemies.stormed = 0
    agenda.close(state)
    return 1


@rule
def _may_camouflage(state: State, setup: Setup, team: Team) -> bool:
    return state.used < PER_VEST * count_kind(setup, team, pack.VEST, team.drawn)


@rule
def _camouflage(state: State, setup: Setup, table: Table, enemies: Team, index: int) -> int:
    """Camouflage: an enemy token goes back, and none is redrawn."""
    _put_back(setup, table, pack.CAMOUFLAGE, enemies, index)
    state.used += 1
    return 0


@rule
def _may_draw_extra(setup: Setup, team: Team) -> bool:
    """Bullet storm: one token for each bullet and 3-bullet. The extra tokens earn no more."""
    end = team.drawn - team.stormed
    bullets = count_kind(setup, team, pack.BULLET, end)
    bullets += count_kind(setup, team, pack.THREE_BULLET, end)
    return team.stormed < bullets and team.in_bag > 0


@rule
def _bullet_storm(state: State, setup: Setup, table: Table, team: Team) -> None:
    """Bullet storm: an extra token counts only if it is a bullet or a 3-bullet (ruling 12)."""
    state.used += 1
    team.stormed += 1
    report(table, events.USED, fighter(team).character, pack.BULLET_STORM)
    draw_tokens(setup, table, team, 1)
    kind = kind_at(setup, team, team.drawn - 1)
    if kind != pack.BULLET and kind != pack.THREE_BULLET:
        team.row[team.drawn - 1].use = SET_ASIDE


@rule
def _may_focus(setup: Setup, team: Team) -> bool:
    """Grenade specialist is decided for all of a draw's grenades together (ruling 14)."""
    if team.focused or not can(fighter(team), pack.GRENADE_SPECIALIST):
        return False
    return count_kind(setup, team, pack.GRENADE, team.drawn) > 0


@rule
def _rubber_bullet(table: Table, team: Team, index: int) -> None:
    """Rubber bullet is decided token by token (ruling 14)."""
    drawn = team.row[index]
    drawn.use = RUBBER
    report(table, events.USED_ON, fighter(team).character, pack.RUBBER_BULLET, wide(drawn.token))


@rule
def _sacrifice(state: State, table: Table, team: Team, enemies: Team, index: int) -> None:
    """Sacrifice takes one token a draw (ruling 17)."""
    drawn, guard = enemies.row[index], team.members[bystander_who_can(team, pack.SACRIFICE)]
    drawn.use = SACRIFICED
    report(table, events.USED_ON, guard.character, pack.SACRIFICE, wide(drawn.token))
    agenda.close(state)


@rule
def _gifts(team: Team, recipient: Operator) -> int:
    """Commander hands out the draw's armor and life, a point at a time."""
    armor = team.tally.value[ARMOR] > 0 and recipient.armor < pack.TRACK
    life = team.tally.value[LIFE] > 0 and recipient.life < pack.TRACK
    return bits.only_if(armor, GIVE_ARMOR) | bits.only_if(life, GIVE_LIFE)


@rule
def _recipients(team: Team) -> int:
    """Commander shares with one living teammate a draw (ruling 16)."""
    found = 0
    for steps in range(1, team.joined):
        if member(team, steps).life and _gifts(team, member(team, steps)):
            found |= bits.only(FRIEND + steps)
    # A lone candidate is not asked about: the split that follows can still be passed.
    return found if bits.count(found) == 1 else found | MAY_PASS


@rule
def _give(table: Table, team: Team, recipient: Operator, action: int) -> None:
    if action == GIVE_LIFE:
        team.tally.value[LIFE] -= 1
        gain(recipient, 1, 0, 0)
        report(table, events.GAVE_LIFE, fighter(team).character, recipient.character)
    else:
        team.tally.value[ARMOR] -= 1
        gain(recipient, 0, 1, 0)
        report(table, events.GAVE_ARMOR, fighter(team).character, recipient.character)


@rule
def _adrenalin_burst(state: State, setup: Setup, table: Table, team: Team, index: int) -> None:
    """Adrenalin burst: 1 life in place of a token's money, token by token (ruling 14)."""
    drawn = team.row[index]
    drawn.use = SPENT
    team.tally.value[MONEY] -= value_at(state, setup, team, index)
    gain(fighter(team), 1, 0, 0)
    report(table, events.USED_ON, fighter(team).character, pack.ADRENALIN_BURST, wide(drawn.token))


@rule
def _pass_grenade(state: State, setup: Setup, team: Team) -> None:
    """Each grenade is passed on its own (ruling 4)."""
    index = picks.live_grenade(setup, team)
    if index == NONE:
        agenda.close(state)
    else:
        team.row[index].use = SPENT


@rule
def _trash(setup: Setup, table: Table, team: Team, index: int) -> None:
    report(table, events.TRASHED, fighter(team).character, wide(team.row[index].token))
    trash(setup, team, index)
