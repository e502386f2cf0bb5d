"""Shooting (§11) and the reactions to it (§10)."""

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import all_rolls, call_for, hits
from ..flow import stages
from ..flow.stages import push, top
from ..state import State, Task, Unit
from ..terrain.board import cover, distance, height, sees
from ..units import (
    armor,
    beside,
    carries,
    caught,
    engaged_with,
    friends,
    is_operator,
    knows,
    may_use,
    targets,
)
from . import stealth

# A shot's manner is its hand, PRIMARY or SIDEARM, plus any of these.
OWN_SHOT, OVERWATCH_SHOT, DESPERATE, SHIELDED = 2, 4, 8, 16
_RELAY_RANGE = 6
MEDIUM_BAND = 1


@rule
def band(inches: int) -> int:
    """0 for Short, up to 3 for Extreme."""
    beyond_medium = wide(inches > catalog.MEDIUM_RANGE) + wide(inches > catalog.LONG_RANGE)
    return wide(inches > catalog.SHORT_RANGE) + beyond_medium


@inlined
def hands_in_range(setup: Setup, unit: Unit, inches: int, manner: int) -> int:
    """The set of hands whose weapon can fire this far now."""
    hands = 0
    for hand in range(2):
        if unit.weapons[hand] != NONE and not unit.jammed[hand]:
            weapon = setup.weapons[unit.weapons[hand]]
            reaches = bits.has(weapon.bands, band(inches))
            if manner & OVERWATCH_SHOT and carries(unit, catalog.SIGNAL_RELAY):
                reaches = reaches or 0 < inches - weapon.farthest <= _RELAY_RANGE
            hands |= wide(reaches and not (weapon.heavy and unit.moved)) << hand
    return hands


@rule
def hands_for(state: State, setup: Setup, unit: Unit, target: Unit, manner: int) -> int:
    """The set of hands with which the unit can shoot at this target."""
    if not bits.has(targets(state, unit), target.slot):
        return 0
    hands = hands_in_range(setup, unit, distance(unit.cell, target.cell), manner)
    return hands if hands and sees(state.board, unit.cell, target.cell) else 0


@rule
def has_heavy_weapon(setup: Setup, unit: Unit, hand: int) -> bool:
    """For the specialization: an LMG counts, as does anything Heavy."""
    number = unit.weapons[hand]
    return number != NONE and (setup.weapons[number].heavy or setup.weapons[number].suppressive)


@rule
def attack_bonus(state: State, setup: Setup, unit: Unit, hand: int) -> int:
    """What helps the unit's next Shoot or Fight alike."""
    bonus = all_rolls(state, setup, unit) + wide(unit.led) + wide(unit.stimmed)
    bonus += wide(knows(unit, catalog.HEAVY_WEAPONS) and has_heavy_weapon(setup, unit, hand))
    bonus += wide(knows(unit, catalog.DOOR_KICKER) and unit.kicked_in)
    return bonus + wide(may_use(unit, catalog.LAST_LINE) and unit.mw == 1)


@rule
def spend_attack_bonus(unit: Unit) -> None:
    unit.led = unit.stimmed = False
    if unit.mw == 1:
        unit.spec_spent |= 1 << catalog.LAST_LINE


@rule
def shot_need(state: State, setup: Setup, unit: Unit, target: Unit) -> int:
    return wide(unit.ratings[catalog.SHOOT]) + armor(state, setup, target)


@rule
def shot_bonus(state: State, setup: Setup, unit: Unit, target: Unit, manner: int) -> int:
    board, house = state.board, setup.house
    first = manner & OWN_SHOT != 0 and not unit.has_shot
    shelter = cover(board, target.cell, unit.cell)
    if shelter and first and knows(unit, catalog.DESIGNATED_MARKSMAN):
        shelter -= 1
    bonus = attack_bonus(state, setup, unit, manner & 1) + stealth.ambush_bonus(unit) - shelter
    bonus += stealth.light_bonus(state, setup, unit, target.cell)
    bonus += max(min(height(board, unit.cell) - height(board, target.cell), 1), -1)
    bonus -= max(band(distance(unit.cell, target.cell)) - MEDIUM_BAND, 0)
    bonus -= wide(target.prone) + wide(unit.pinned) + wide(unit.suppressed)
    bonus += wide(unit.assisted) + wide(unit.spotted_for) + 2 * wide(unit.aimed)
    bonus += house.call_bonus * wide(target.called) + house.command_bonus * wide(unit.commanded)
    bonus += wide(knows(unit, catalog.COUNTER_SNIPER) and target.shot_last_round)
    bonus += wide(knows(unit, catalog.BREACH_AND_CLEAR) and first and unit.first_through)
    if engaged_with(state, target) & ~(1 << unit.slot):
        bonus -= 2
    return bonus - (2 if manner & DESPERATE else 0)


@rule
def faces_that_hit(state: State, setup: Setup, unit: Unit, target: Unit, manner: int) -> int:
    need, bonus = (
        shot_need(state, setup, unit, target),
        shot_bonus(state, setup, unit, target, manner),
    )
    faces = 0
    for face in range(2, 7):
        faces += wide(hits(face, bonus, need))
    return faces


@rule
def note_attack(state: State, unit: Unit, target: Unit) -> None:
    unit.from_stealth = bits.has(state.stealthed, unit.slot)
    stealth.give_away(unit)
    target.attacker, target.unaware = unit.slot, False


@rule
def declare(state: State, table: Table, unit: Unit, target: Unit, manner: int) -> None:
    report(table, events.AIMS_AT, unit.slot, target.slot, unit.weapons[manner & 1])
    note_attack(state, unit, target)
    push(state, stages.SHOT, unit.slot, target.slot, manner)
    if can_react(target) or shields(state, target):
        push(state, stages.REACTION, target.slot, unit.slot, 0)


@rule
def can_react(unit: Unit) -> bool:
    trained = is_operator(unit) or catalog.ELITE <= unit.kind <= catalog.HVT
    return trained and not unit.reacted and not unit.last_stand


@rule
def shields(state: State, target: Unit) -> int:
    able = 0
    for slot in members(beside(state, friends(state, target) & ~state.stealthed, target.cell)):
        able |= wide(can_react(state.units[slot])) << slot
    return able


@rule
def hands_to_return_fire(state: State, setup: Setup, unit: Unit, shooter: Unit) -> int:
    return hands_for(state, setup, unit, shooter, 0) if can_react(unit) and not unit.pinned else 0


@rule
def react(unit: Unit) -> None:
    unit.reacted = True
    unit.lost += 1


@rule
def duck(table: Table, unit: Unit) -> None:
    react(unit)
    unit.prone = unit.stopped = True
    unit.stride = 0
    report(table, events.DUCKED, unit.slot)


@rule
def shield(state: State, table: Table, unit: Unit) -> None:
    shot = top(state)
    react(unit)
    report(table, events.SHIELDED, unit.slot, shot.target)
    shot.target, shot.value = unit.slot, shot.value | SHIELDED
    unit.attacker, unit.unaware = shot.unit, False


@rule
def fire(state: State, setup: Setup, table: Table, task: Task) -> None:
    """The target has reacted. Work out the roll, if there is still a shot."""
    unit, target, manner = state.units[task.unit], state.units[task.target], task.value
    if not bits.has(state.present, target.slot):
        return
    weapon = setup.weapons[unit.weapons[manner & 1]]
    if not weapon.silent:
        push(state, stages.ALERT, unit.slot, NONE, catalog.GUNFIRE)
    if manner & SHIELDED or bits.has(hands_for(state, setup, unit, target, manner), manner & 1):
        need = shot_need(state, setup, unit, target)
        bonus = shot_bonus(state, setup, unit, target, manner)
        call_for(state, stages.SHOT_ROLL, unit, target.slot, need, bonus)
        top(state).value = manner
    else:
        report(table, events.SHOT_LOST, unit.slot)
    spend_attack_bonus(unit)
    unit.aimed = unit.ambush = unit.assisted = unit.spotted_for = unit.suppressed = False
    unit.shot_this_round = True
    if manner & OWN_SHOT:
        unit.has_shot, unit.shot_heavy = True, weapon.heavy


@rule
def resolve(state: State, setup: Setup, table: Table, task: Task) -> None:
    unit, target, hand = state.units[task.unit], state.units[task.target], task.value & 1
    weapon = setup.weapons[unit.weapons[hand]]
    if not hits(task.face, task.bonus, task.need):
        report(table, events.MISSED, unit.slot)
        if task.face == 1 and (task.value & DESPERATE or unit.stressed[hand]):
            unit.jammed[hand] = True
            report(table, events.JAMMED, unit.slot)
        return
    if not weapon.silent:
        stealth.expose(state, table, unit)
    if weapon.suppressive and not target.was_pinned:
        if may_use(target, catalog.CALM_UNDER_FIRE):
            push(state, stages.CALM, target.slot, NONE, 0)
        else:
            pin(table, target)
    if unit.kind == catalog.MARKSMAN and distance(unit.cell, target.cell) > catalog.MEDIUM_RANGE:
        push(state, stages.DISCIPLINE, unit.slot, target.slot, 0)
    if weapon.scatter:
        near = caught(state, target.cell, catalog.BLAST_RADIUS)
        push(state, stages.BLAST, unit.slot, near & ~(1 << unit.slot | 1 << target.slot), 0)
    push(state, stages.WOUND, target.slot, unit.slot, wide(task.face == 6 and task.need <= 6))


@rule
def pin(table: Table, unit: Unit) -> None:
    unit.pinned = unit.was_pinned = unit.stopped = True
    unit.began_pinned, unit.stride = False, 0
    report(table, events.PINNED, unit.slot)


@rule
def second_targets(state: State, setup: Setup, task: Task) -> int:
    """Desperation Fire's second shot may switch targets only with a Rapid weapon."""
    unit, hand, found = state.units[task.unit], task.value, 0
    rapid = setup.weapons[unit.weapons[hand]].rapid
    for slot in members(targets(state, unit) & (-1 if rapid else 1 << task.target)):
        found |= (hands_for(state, setup, unit, state.units[slot], 0) >> hand & 1) << slot
    return found
