"""The rulebook's "Evaluation": damage, then armor and healing, then money and the specials."""

from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import assign, clear, scratch, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import pack
from ..data.setup import Setup
from ..data.tokens import ARMOR, BLAST, FLASH, LIFE, MONEY, PIERCING, SHOT
from . import agenda, events, missions
from .state import PLAIN, RUBBER, SACRIFICED, SET_ASIDE, Operator, State, Tally, Team
from .team import bystander_who_can, can, fighter, gain, in_turn, other, support_teammates
from .tokens import count_kind, effect_of, kind_at, value_at

DRONE_PERIOD = 6
REVIVED_LIFE = 3


@rule
def guerilla_tactics(state: State, setup: Setup, table: Table) -> None:
    """Guerilla tactics: 1 armor for each knife, before the damage."""
    team = state.teams[state.side]
    knives = count_kind(setup, team, pack.KNIFE, team.drawn)
    if knives:
        gain(fighter(team), 0, knives, 0)
        report(table, events.USED, fighter(team).character, pack.GUERILLA_TACTICS)


@inlined
def damage(state: State, setup: Setup, table: Table) -> None:
    """Both sides' damage lands at once. Only a survivor evaluates the rest (ruling 2)."""
    for turn in range(2):
        _attack(state, setup, table, in_turn(state.attacker, turn))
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
    """One side's "Damage dealing tokens". A grenade hits every enemy, and the rest the fighter."""
    team, enemies, tally = state.teams[side], state.teams[other(side)], scratch(Tally)
    taken = _add_up(state, setup, team, tally)
    assign(team.tally, tally)
    aimed = wide(tally.value[SHOT]) + wide(tally.value[FLASH]) + _drone(table, team, enemies)

    # Sacrifice moves one token's damage to a bystander, and it keeps its type (ruling 17).
    guard, taken_piercing, taken_shot = NONE, 0, 0
    if taken != NONE:
        guard = bystander_who_can(enemies, pack.SACRIFICE)
        team.row[taken].use = PLAIN
        if effect_of(team, kind_at(setup, team, taken)) == PIERCING:
            taken_piercing = value_at(state, setup, team, taken)
        else:
            taken_shot = value_at(state, setup, team, taken)

    for place in range(enemies.joined):
        piercing, shot = 0, wide(tally.value[BLAST])
        if place == enemies.place:
            piercing, shot = wide(tally.value[PIERCING]) - taken_piercing, shot + aimed - taken_shot
        elif place == guard:
            piercing, shot = taken_piercing, shot + taken_shot
        if piercing + shot and enemies.members[place].life:
            _hurt(state, table, enemies.members[place], piercing, shot)


@inlined
def _add_up(state: State, setup: Setup, team: Team, tally: Tally) -> int:
    """Tally the draw. Returns where in the row the token that Sacrifice took is, or NONE."""
    taken = NONE
    for index in range(team.earlier, team.drawn):
        use = team.row[index].use
        if use == RUBBER:  # Rubber bullet: a flash-bang, and no damage
            tally.tokens[FLASH] += 1
        elif use != SET_ASIDE:
            effect = effect_of(team, kind_at(setup, team, index))
            tally.value[effect] += value_at(state, setup, team, index)
            tally.tokens[effect] += 1
            if use == SACRIFICED:
                taken = index
    return taken


@inlined
def _drone(table: Table, team: Team, enemies: Team) -> int:
    """Drone: 1 damage, with the draw that holds every sixth evaluated enemy token (ruling 13)."""
    sixths = enemies.evaluated // DRONE_PERIOD
    for index in range(enemies.earlier, enemies.drawn):
        enemies.evaluated += 1 if enemies.row[index].use != SET_ASIDE else 0
    if can(fighter(team), pack.DRONE) and enemies.evaluated // DRONE_PERIOD > sixths:
        report(table, events.USED, fighter(team).character, pack.DRONE)
        return 1
    return 0


@rule
def absorbed(operator: Operator, piercing: int, shot: int) -> int:
    """Armor must take what it can ("Evaluation"). With Impenetrable, that is any damage."""
    return min(operator.armor, shot + piercing if can(operator, pack.IMPENETRABLE) else shot)


@rule
def may_revive(state: State, operator: Operator) -> bool:
    """Nanotechnology works once a combat (ruling 15)."""
    return can(operator, pack.NANOTECHNOLOGY) and not state.revived


@inlined
def _hurt(state: State, table: Table, operator: Operator, piercing: int, shot: int) -> None:
    """A character who runs out of life is out, and loses armor and money too ("Battle")."""
    stopped = absorbed(operator, piercing, shot)
    operator.armor -= stopped
    operator.life = max(operator.life - (piercing + shot - stopped), 0)
    report(table, events.HIT, operator.character, piercing + shot, operator.life, operator.armor)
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
    """Armor and "Healing tokens", with Regeneration and First aid. The fallen's tally is empty."""
    for side in range(2):
        team = state.teams[side]
        operator, tally = fighter(team), team.tally
        life, healing_tokens = wide(tally.value[LIFE]), wide(tally.tokens[LIFE])
        if can(operator, pack.REGENERATION):
            life += healing_tokens
        gain(operator, life, wide(tally.value[ARMOR]), 0)
        if can(operator, pack.FIRST_AID):
            support_teammates(team, healing_tokens, 0)


@inlined
def collect(state: State, table: Table) -> None:
    """The "Money tokens", with Teamwork, and then the flash-bang ("Special tokens")."""
    for turn in range(2):
        side = in_turn(state.attacker, turn)
        team = state.teams[side]
        operator, tally = fighter(team), team.tally
        gain(operator, 0, 0, wide(tally.value[MONEY]))
        if can(operator, pack.TEAMWORK):
            support_teammates(team, 0, wide(tally.tokens[MONEY]))
        state.teams[other(side)].flash_banged = tally.tokens[FLASH] > 0
        clear(tally)
        if operator.life:
            life, armor, money = operator.life, operator.armor, operator.money
            report(table, events.EVALUATED, operator.character, life, armor, money)
