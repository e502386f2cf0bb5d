"""A draw's tokens take effect: damage, then armor and healing, then money and the specials."""

from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import assign, clear, scratch, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import pack
from ..data.setup import Setup
from . import agenda, events, missions
from .state import (
    ARMOR,
    ASIDE,
    BLAST,
    FLASH,
    INTERCEPTED,
    LIFE,
    MONEY,
    PLAIN,
    RUBBER,
    SHOT,
    STAB,
    Operator,
    State,
    Tally,
    Team,
)
from .team import bystander_who_can, can, fighter, gain, support_teammates
from .tokens import EFFECT, count_kind, kind_at, value_at

DRONE_PERIOD = 6
REVIVED_LIFE = 3


@rule
def guerilla_tactics(state: State, setup: Setup, table: Table) -> None:
    team = state.teams[state.side]
    knives = count_kind(setup, team, pack.KNIFE, team.drawn)
    if knives:
        gain(fighter(team), 0, knives, 0)
        report(table, events.USED, fighter(team).character, pack.GUERILLA_TACTICS)


@rule
def effect_of(team: Team, kind: int) -> int:
    """A focused grenade works like a knife."""
    return STAB if team.focused and kind == pack.GRENADE else wide(EFFECT[kind])


@inlined
def damage(state: State, setup: Setup, table: Table) -> None:
    """Both sides' damage lands at once. Whoever survives it evaluates the rest."""
    for turn in range(2):
        _attack(state, setup, table, state.attacker ^ turn)
    for side in range(2):
        team = state.teams[side]
        team.focused = False
        operator = fighter(team)
        if operator.life:
            agenda.schedule_if(state, agenda.RECIPIENT, side, can(operator, pack.COMMANDER))
            agenda.schedule_if(state, agenda.ADRENALIN, side, can(operator, pack.ADRENALIN_BURST))
            grenades = count_kind(setup, team, pack.GRENADE, team.drawn)
            agenda.schedule_if(state, agenda.GRENADE, side, grenades > 0)
        else:
            clear(team.tally)
            missions.check_for_victor(state)
    agenda.schedule(state, agenda.RECOVER)
    agenda.schedule(state, agenda.COLLECT)


@inlined
def _attack(state: State, setup: Setup, table: Table, side: int) -> None:
    """Tally one side's draw, and deal its damage."""
    team, enemies = state.teams[side], state.teams[1 - side]
    tally, taken, taken_stab, taken_shot = scratch(Tally), NONE, 0, 0
    for index in range(team.earlier, team.drawn):
        use = team.row[index].use
        if use == RUBBER:
            tally.tokens[FLASH] += 1
        elif use != ASIDE:
            effect = effect_of(team, kind_at(setup, team, index))
            value = value_at(state, setup, team, index)
            tally.value[effect] += value
            tally.tokens[effect] += 1
            if use == INTERCEPTED:
                taken = index
                taken_stab, taken_shot = (value, 0) if effect == STAB else (0, value)
    assign(team.tally, tally)
    guard = NONE
    if taken != NONE:
        guard = bystander_who_can(enemies, pack.SACRIFICE)
        team.row[taken].use = PLAIN

    # The enemy's tokens are counted here, so that the Drone strikes along with the tokens.
    before = enemies.evaluated
    for index in range(enemies.earlier, enemies.drawn):
        enemies.evaluated += 1 if enemies.row[index].use != ASIDE else 0
    aimed = wide(tally.value[SHOT]) + wide(tally.value[FLASH])
    if (
        can(fighter(team), pack.DRONE)
        and enemies.evaluated // DRONE_PERIOD > before // DRONE_PERIOD
    ):
        aimed += 1
        report(table, events.USED, fighter(team).character, pack.DRONE)

    for place in range(enemies.joined):
        stab, shot = 0, wide(tally.value[BLAST])
        if place == enemies.place:
            stab, shot = wide(tally.value[STAB]) - taken_stab, shot + aimed - taken_shot
        elif place == guard:
            stab, shot = taken_stab, shot + taken_shot
        if stab + shot and enemies.members[place].life:
            _hurt(state, table, enemies.members[place], stab, shot)


@rule
def absorbed(operator: Operator, stab: int, shot: int) -> int:
    """How much of the damage armor takes. A stab goes through it."""
    return min(operator.armor, shot + stab if can(operator, pack.IMPENETRABLE) else shot)


@rule
def may_revive(state: State, operator: Operator) -> bool:
    return can(operator, pack.NANOTECHNOLOGY) and not state.revived


@rule
def _hurt(state: State, table: Table, operator: Operator, stab: int, shot: int) -> None:
    stopped = absorbed(operator, stab, shot)
    operator.armor -= stopped
    operator.life = max(operator.life - (stab + shot - stopped), 0)
    report(table, events.HIT, operator.character, stab + shot, operator.life, operator.armor)
    if operator.life:
        return
    if may_revive(state, operator):
        state.revived, operator.life = True, REVIVED_LIFE
        report(table, events.USED, operator.character, pack.NANOTECHNOLOGY)
    else:
        operator.armor = operator.money = 0
        report(table, events.FELL, operator.character)


@inlined
def recover(state: State) -> None:
    """Armor and healing. A fallen fighter's tally is empty."""
    for side in range(2):
        team = state.teams[side]
        operator, tally = fighter(team), team.tally
        remedies = wide(tally.tokens[LIFE])
        life = wide(tally.value[LIFE]) + (remedies if can(operator, pack.REGENERATION) else 0)
        gain(operator, life, wide(tally.value[ARMOR]), 0)
        if can(operator, pack.FIRST_AID):
            support_teammates(team, remedies, 0)


@inlined
def collect(state: State, table: Table) -> None:
    """Money, and the flash-bang."""
    for turn in range(2):
        side = state.attacker ^ turn
        team = state.teams[side]
        operator, tally = fighter(team), team.tally
        gain(operator, 0, 0, wide(tally.value[MONEY]))
        if can(operator, pack.TEAMWORK):
            support_teammates(team, 0, wide(tally.tokens[MONEY]))
        state.teams[1 - side].dazzled = tally.tokens[FLASH] > 0
        clear(tally)
        if operator.life:
            life, armor, money = operator.life, operator.armor, operator.money
            report(table, events.EVALUATED, operator.character, life, armor, money)
