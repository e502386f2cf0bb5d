"""Shooting (§11) and the reactions to it (§10)."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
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
from ..flow.stages import push, push_blast, push_wound, top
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

# The manner of a shot. The first two are the unit's Shoot and the second of Desperation Fire.
OWN_SHOT, DESPERATE_SHOT, OVERWATCH_SHOT, RETURN_FIRE = range(4)
_RELAY_RANGE = 6
SHORT_BAND, MEDIUM_BAND, LONG_BAND, EXTREME_BAND = range(4)


@rule
def band(inches: int) -> int:
    """The range bands of §11."""
    if inches <= catalog.SHORT_RANGE:
        return SHORT_BAND
    if inches <= catalog.MEDIUM_RANGE:
        return MEDIUM_BAND
    return LONG_BAND if inches <= catalog.LONG_RANGE else EXTREME_BAND


@inlined
def hands_in_range(setup: Setup, unit: Unit, inches: int, on_watch: bool) -> int:
    """The set of hands whose weapon can fire this far now (§22, §24, ruling 4)."""
    hands = 0
    for hand in range(2):
        if unit.weapons[hand] != NONE and not unit.jammed[hand]:
            weapon = setup.weapons[unit.weapons[hand]]
            reaches = bits.has(weapon.bands, band(inches))
            if on_watch and carries(unit, catalog.SIGNAL_RELAY):
                reaches = reaches or 0 < inches - weapon.farthest <= _RELAY_RANGE
            hands |= only_if(reaches and not (weapon.heavy and unit.moved), hand)
    return hands


@rule
def hands_for(state: State, setup: Setup, unit: Unit, target: Unit, on_watch: bool) -> int:
    """The set of hands with which the unit can shoot at this target (§11)."""
    if not bits.has(targets(state, unit), target.slot):
        return 0
    hands = hands_in_range(setup, unit, distance(unit.cell, target.cell), on_watch)
    return hands if hands and sees(state.board, unit.cell, target.cell) else 0


@rule
def has_heavy_weapon(setup: Setup, unit: Unit, hand: int) -> bool:
    """For the specialization: an LMG counts, as does anything Heavy (§5)."""
    number = unit.weapons[hand]
    return number != NONE and (setup.weapons[number].heavy or setup.weapons[number].suppressive)


@rule
def attack_bonus(state: State, setup: Setup, unit: Unit, hand: int) -> int:
    """What helps the unit's next Shoot or Fight alike (§5)."""
    bonus = all_rolls(state, setup, unit)
    if unit.led:
        bonus += 1
    if unit.stimmed:
        bonus += 1
    if knows(unit, catalog.HEAVY_WEAPONS) and has_heavy_weapon(setup, unit, hand):
        bonus += 1
    if knows(unit, catalog.DOOR_KICKER) and unit.kicked_in:
        bonus += 1
    if may_use(unit, catalog.LAST_LINE) and unit.mw == 1:
        bonus += 1
    return bonus


@rule
def spend_attack_bonus(unit: Unit) -> None:
    """Last Line goes to the first attack at 1 MW (ruling 12)."""
    unit.led = unit.stimmed = False
    if unit.mw == 1:
        unit.spec_spent |= only(catalog.LAST_LINE)


@rule
def shot_need(state: State, setup: Setup, unit: Unit, target: Unit) -> int:
    """The SHOOT rating plus the target's AR (§11)."""
    return wide(unit.ratings[catalog.SHOOT]) + armor(state, setup, target)


@rule
def shooter_bonus(state: State, setup: Setup, unit: Unit, hand: int) -> int:
    """The modifiers that hold whatever the target: §11's, a Spotter (§5) and Grunts (§21)."""
    bonus = attack_bonus(state, setup, unit, hand) + stealth.ambush_bonus(unit)
    if unit.pinned:
        bonus -= 1
    if unit.assisted:
        bonus += 1
    if unit.aimed:
        bonus += 2
    if unit.spotted_for:
        bonus += 1
    if unit.suppressed:
        bonus -= 1
    if unit.commanded:
        bonus += setup.house.command_bonus
    return bonus


@rule
def shot_bonus(state: State, setup: Setup, unit: Unit, target: Unit, hand: int, manner: int) -> int:
    """The Shoot modifiers (§11): the shooter's own, the shot's, light (§15) and abilities."""
    board, first = state.board, _is_own(manner) and not unit.has_shot
    shelter = cover(board, target.cell, unit.cell)
    if shelter and first and knows(unit, catalog.DESIGNATED_MARKSMAN):
        shelter -= 1
    bonus = shooter_bonus(state, setup, unit, hand) - shelter
    if target.prone:
        bonus -= 1
    if height(board, unit.cell) > height(board, target.cell):
        bonus += 1
    elif height(board, unit.cell) < height(board, target.cell):  # §14
        bonus -= 1
    if without(engaged_with(state, target), unit.slot):
        bonus -= 2
    inches = distance(unit.cell, target.cell)
    if inches > catalog.LONG_RANGE:
        bonus -= 2
    elif inches > catalog.MEDIUM_RANGE:
        bonus -= 1
    if manner == DESPERATE_SHOT:
        bonus -= 2
    bonus += stealth.light_bonus(state, setup, unit, target.cell)
    return bonus + _ability_bonus(setup, unit, target, first)


@inlined
def _ability_bonus(setup: Setup, unit: Unit, target: Unit, first: bool) -> int:
    """Specializations (§5) and Call Target (§9)."""
    bonus = 0
    if knows(unit, catalog.COUNTER_SNIPER) and target.shot_last_round:
        bonus += 1
    if knows(unit, catalog.BREACH_AND_CLEAR) and first and unit.first_through:
        bonus += 1
    if target.called:
        bonus += setup.house.call_bonus
    return bonus


@rule
def _is_own(manner: int) -> bool:
    """Whether the shot is part of the unit's own activation."""
    return manner == OWN_SHOT or manner == DESPERATE_SHOT


@rule
def faces_that_hit(
    state: State, setup: Setup, unit: Unit, target: Unit, hand: int, manner: int
) -> int:
    need = shot_need(state, setup, unit, target)
    bonus = shot_bonus(state, setup, unit, target, hand, manner)
    faces = 0
    for face in range(2, 7):
        if hits(face, bonus, need):
            faces += 1
    return faces


@rule
def note_attack(state: State, unit: Unit, target: Unit) -> None:
    """An attack shows where it came from (ruling 15), and its target remembers (§28)."""
    unit.from_stealth = bits.has(state.stealthed, unit.slot)
    stealth.give_away(unit)
    target.attacker, target.unaware = unit.slot, False


@rule
def declare(state: State, table: Table, unit: Unit, target: Unit, hand: int, manner: int) -> None:
    """The target may react before the die is rolled (§10, ruling 10)."""
    report(table, events.AIMS_AT, unit.slot, target.slot, unit.weapons[hand])
    note_attack(state, unit, target)
    shot = push(state, stages.SHOT, unit.slot)
    shot.target, shot.hand, shot.manner = target.slot, hand, manner
    if can_react(target) or shields(state, target):
        push(state, stages.REACTION, target.slot).target = unit.slot


@rule
def can_react(unit: Unit) -> bool:
    """Once a round (§10); among NPCs, only Elites and the HVT (§20)."""
    trained = is_operator(unit) or catalog.ELITE <= unit.kind <= catalog.HVT
    return trained and not unit.reacted and not unit.last_stand


@rule
def shields(state: State, target: Unit) -> int:
    """Those who could be the target's Body Shield (§10)."""
    able = 0
    for slot in members(beside(state, friends(state, target) & ~state.stealthed, target.cell)):
        able |= only_if(can_react(state.units[slot]), slot)
    return able


@rule
def hands_to_return_fire(state: State, setup: Setup, unit: Unit, shooter: Unit) -> int:
    """Not while Pinned (§10)."""
    return (
        hands_for(state, setup, unit, shooter, False) if can_react(unit) and not unit.pinned else 0
    )


@rule
def react(unit: Unit) -> None:
    """A reaction costs an action of the next activation (§10)."""
    unit.reacted = True
    unit.lost += 1


@rule
def duck(table: Table, unit: Unit) -> None:
    """Duck Down (§10, ruling 10)."""
    react(unit)
    unit.prone = unit.stopped = True
    unit.stride = 0
    report(table, events.DUCKED, unit.slot)


@rule
def shield(state: State, table: Table, unit: Unit) -> None:
    """Body Shield (§10)."""
    shot = top(state)
    react(unit)
    report(table, events.SHIELDED, unit.slot, shot.target)
    shot.target, shot.shielded = unit.slot, True
    unit.attacker, unit.unaware = shot.unit, False


@rule
def fire(state: State, setup: Setup, table: Table, task: Task) -> None:
    """The target has reacted. Work out the roll, if there is still a shot (§11)."""
    unit, target = state.units[task.unit], state.units[task.target]
    hand, manner = wide(task.hand), wide(task.manner)
    if not bits.has(state.present, target.slot):
        return
    weapon = setup.weapons[unit.weapons[hand]]
    if not weapon.silent:
        push(state, stages.ALERT, unit.slot).cause = catalog.GUNFIRE
    hands = hands_for(state, setup, unit, target, manner == OVERWATCH_SHOT)
    if task.shielded or bits.has(hands, hand):
        need = shot_need(state, setup, unit, target)
        bonus = shot_bonus(state, setup, unit, target, hand, manner)
        roll = call_for(state, stages.SHOT_ROLL, unit, need, bonus)
        roll.target, roll.hand, roll.manner = target.slot, hand, manner
    else:
        report(table, events.SHOT_LOST, unit.slot)
    spend_attack_bonus(unit)
    unit.aimed = unit.ambush = unit.assisted = unit.spotted_for = unit.suppressed = False
    unit.shot_this_round = True
    if _is_own(manner):
        unit.has_shot, unit.shot_heavy = True, weapon.heavy


@rule
def resolve(state: State, setup: Setup, table: Table, task: Task) -> None:
    """A miss may jam (§9, §23). A hit wounds (§11), with the weapon's properties (§22)."""
    unit, target, hand = state.units[task.unit], state.units[task.target], wide(task.hand)
    weapon = setup.weapons[unit.weapons[hand]]
    if not hits(task.face, task.bonus, task.need):
        report(table, events.MISSED, unit.slot)
        if task.face == 1 and (task.manner == DESPERATE_SHOT or unit.stressed[hand]):
            unit.jammed[hand] = True
            report(table, events.JAMMED, unit.slot)
        return
    if not weapon.silent:
        stealth.expose(state, table, unit)
    if weapon.suppressive and not target.was_pinned:
        if may_use(target, catalog.CALM_UNDER_FIRE):
            push(state, stages.CALM, target.slot)
        else:
            pin(table, target)
    if unit.kind == catalog.MARKSMAN and distance(unit.cell, target.cell) > catalog.MEDIUM_RANGE:
        push(state, stages.DISCIPLINE, unit.slot).target = target.slot
    if weapon.scatter:
        near = caught(state, target.cell, catalog.BLAST_RADIUS)
        push_blast(state, unit.slot, without(without(near, unit.slot), target.slot), False)
    push_wound(state, target.slot, unit.slot, task.face == 6 and task.need <= 6)


@rule
def pin(table: Table, unit: Unit) -> None:
    """Until the end of its next activation (§19)."""
    unit.pinned = unit.was_pinned = unit.stopped = True
    unit.began_pinned, unit.stride = False, 0
    report(table, events.PINNED, unit.slot)


@rule
def second_targets(state: State, setup: Setup, task: Task) -> int:
    """Desperation Fire's second shot may switch targets only with a Rapid weapon (ruling 4)."""
    unit, hand, found = state.units[task.unit], wide(task.hand), 0
    candidates = targets(state, unit)
    if not setup.weapons[unit.weapons[hand]].rapid:
        candidates &= only(task.target)
    for slot in members(candidates):
        if bits.has(hands_for(state, setup, unit, state.units[slot], False), hand):
            found |= only(slot)
    return found
