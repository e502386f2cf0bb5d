"""Fighting hand to hand (§12)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import call_for, repels
from ..flow import stages
from ..flow.stages import push, push_move, push_wound
from ..state import State, Task, Unit
from ..terrain.board import PLACES_WITHIN, STRUCTURES, cell_of, in_contact, is_any
from ..units import armor, carries, knows, mobility
from . import stealth
from .shooting import attack_bonus, note_attack, spend_attack_bonus

HINGE_POINT, _HINGE_RANGE = 2, 3


@rule
def charge(state: State, setup: Setup, unit: Unit, target: Unit) -> None:
    """Surprise is judged as the unit sets off, since closing in may give it away (§12)."""
    surprise = stealth.ambush_bonus(unit)
    unit.from_stealth = bits.has(state.stealthed, unit.slot)
    if knows(unit, catalog.CLOSE_CUTS) and (target.unaware or unit.from_stealth):
        surprise += 1
    fight = push(state, stages.MELEE, unit.slot)
    fight.target, fight.bonus = target.slot, surprise
    if not in_contact(state.board, unit.cell, target.cell):
        push_move(state, stages.CHARGE, unit.slot, target.slot, mobility(setup, unit))


@rule
def fight_bonus(state: State, setup: Setup, unit: Unit) -> int:
    """A melee weapon adds 1, and the FIGHT rating nothing (§12, ruling 6)."""
    armed = 1 if carries(unit, catalog.MELEE_WEAPON) else 0
    return attack_bonus(state, setup, unit, catalog.PRIMARY) + armed


@rule
def _hinge_point(state: State, unit: Unit) -> int:
    """The Breacher's Doctrine Bonus (§5)."""
    if unit.kind == catalog.BREACHER:
        for place in range(PLACES_WITHIN[_HINGE_RANGE]):
            if is_any(state.board, cell_of(unit.cell, place), STRUCTURES):
                return HINGE_POINT
    return 0


@rule
def attack(state: State, setup: Setup, table: Table, task: Task) -> None:
    """The attacker rolls, if it has made contact (§12). Any Fight ends Stealth (§19)."""
    unit, target = state.units[task.unit], state.units[task.target]
    able = bits.has(state.present, target.slot) and not unit.prone
    if able and in_contact(state.board, unit.cell, target.cell):
        from_stealth = unit.from_stealth
        note_attack(state, unit, target)
        stealth.expose(state, table, unit)
        stealth.expose(state, table, target)
        unit.from_stealth, target.from_stealth = from_stealth, False
        bonus = fight_bonus(state, setup, unit) + task.bonus + _hinge_point(state, unit)
        call_for(state, stages.ATTACK_ROLL, unit, 0, bonus).target = target.slot
        spend_attack_bonus(unit)


@rule
def defend(state: State, setup: Setup, task: Task) -> None:
    """The defender must beat the attacker's total (§12)."""
    unit, need = state.units[task.target], task.face + task.bonus + 1
    defence = call_for(state, stages.DEFENCE_ROLL, unit, need, fight_bonus(state, setup, unit))
    defence.target, defence.attacker_face = task.unit, task.face
    spend_attack_bonus(unit)


@rule
def settle(state: State, setup: Setup, table: Table, task: Task) -> None:
    """The winner deals a wound, and the loser stays in contact (§12)."""
    winner, loser, face = state.units[task.target], state.units[task.unit], wide(task.attacker_face)
    if repels(task):
        winner, loser, face = loser, winner, task.face
    report(table, events.WON_FIGHT, winner.slot, loser.slot)
    winner.locked, loser.locked = False, True
    if bits.has(state.fighters, winner.slot) and penetrates(state, setup, table, loser):
        push_wound(state, loser.slot, winner.slot, face == 6)


@rule
def penetrates(state: State, setup: Setup, table: Table, unit: Unit) -> bool:
    """The armor check (§12)."""
    face = roll(table)
    if face == 6 or face > armor(state, setup, unit):
        return True
    report(table, events.ABSORBED, unit.slot, face)
    return False
