"""What a unit may do with its activation (§9), and to whom."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Record, wide
from ot_envs.core.spec import NONE

from ...data import catalog
from ...data.setup import Setup
from .. import actions
from ..combat import shooting, support
from ..mission import alert, objectives
from ..state import State, Unit
from ..terrain import movement
from ..terrain.board import DIRECTIONS, DOOR, distance, in_cover
from ..terrain.paths import INCH
from ..units import (
    beside,
    carries,
    foes,
    friends,
    in_sight,
    is_machine,
    is_operator,
    is_sustaining,
    is_threat,
    knows,
    may_use,
    mobility,
    requisitioned,
    targets,
    vacancy,
    within,
)
from . import turns

_ANY_DIRECTION = bits.first(len(DIRECTIONS))
_COMMAND_RANGE = 6


class Menu(Record):
    # For each deed, the set of its possible targets, or 1 if it needs none; 0 if it is illegal.
    choices: Annotated[Array[int], actions.DEEDS]


@rule
def cost(unit: Unit, deed: int) -> int:
    """In actions (§9), or as Pinned (§19), a Marksman (§5) or Command (§21) change that."""
    if unit.pinned and (deed == actions.MOVE or deed == actions.ESCORT or deed == actions.CLIMB):
        return max(unit.actions, 1)
    if deed == actions.OVERWATCH and unit.cheap_watch:
        return 1
    if deed == actions.COMMAND:
        return max(unit.actions, 1)
    return wide(actions.COSTS[deed])


@rule
def may_move(state: State, setup: Setup, unit: Unit) -> bool:
    """A Pinned unit's Move takes its whole activation (§19, §22)."""
    if unit.shot_heavy or (unit.pinned and unit.acted) or mobility(setup, unit) < INCH:
        return False
    if unit.unaware and (unit.acted or not alert.patrol_moves(state)):
        return False
    return not movement.is_held(state, unit)


@rule
def may_resume(unit: Unit) -> bool:
    """A Move can be split around another action (§9)."""
    return unit.may_resume and unit.stride >= INCH and not (unit.shot_heavy or unit.locked)


@rule
def may_search(state: State, setup: Setup, unit: Unit) -> bool:
    """NPCs look for Stealth once attacked, or from Elevated (ruling 15)."""
    if not state.stealthed & foes(state, unit):
        return False
    provoked = unit.attacker != NONE or state.mission.alert >= catalog.ELEVATED
    return provoked or not is_threat(setup, unit)


@rule
def may_command(state: State, unit: Unit) -> bool:
    """One Grunt of a group may, in place of acting (§21)."""
    fresh = unit.kind == catalog.GRUNT and not unit.acted and not unit.commanded
    return fresh and state.group & state.ready != 0


@rule
def may_raise_alarm(state: State, setup: Setup, unit: Unit) -> bool:
    """It is a noncombatant's one weapon (§16, §20). A guard with a radio may try before it acts."""
    if state.mission.alarm or unit.unaware:
        return False
    if not bits.has(state.fighters, unit.slot):
        return True
    return (
        setup.scenarios[state.mission.scenario].radios and is_threat(setup, unit) and not unit.acted
    )


@rule
def fill(state: State, setup: Setup, unit: Unit, menu: Menu) -> None:
    """Every legal action of §9, with its targets."""
    choices = menu.choices
    choices[actions.END] = 1
    choices[actions.RESUME] = may_resume(unit)
    _moves(state, setup, unit, menu)
    if not unit.unaware:
        seen = in_sight(state, targets(state, unit), unit.cell)
        choices[actions.SEARCH] = may_search(state, setup, unit)
        choices[actions.RAISE_ALARM] = seen != 0 and may_raise_alarm(state, setup, unit)
        if bits.has(state.fighters, unit.slot):
            _attacks(state, setup, unit, seen, menu)
        if bits.has(state.fighters, unit.slot) and not is_machine(unit):
            _fieldcraft(state, setup, unit, seen, menu)
            _teamwork(state, setup, unit, menu)
            _interactions(state, setup, unit, menu)
    if unit.actions < turns.ACTIONS:
        for deed in range(actions.DEEDS):
            if choices[deed] and cost(unit, deed) > unit.actions:
                choices[deed] = 0


@rule
def _moves(state: State, setup: Setup, unit: Unit, menu: Menu) -> None:
    """§9; breaking free (§12); climbing (§14); escorting (§25)."""
    choices = menu.choices
    choices[actions.STAND_UP] = unit.prone
    if may_move(state, setup, unit):
        choices[actions.MOVE] = 1
        choices[actions.SPRINT] = not (
            unit.prone or unit.pinned or is_sustaining(unit) or unit.unaware
        )
        if not unit.prone:
            choices[actions.CLIMB] = movement.can_climb(state, unit)
        choices[actions.ESCORT] = objectives.can_escort(state, setup, unit)
    elif not unit.acted and not unit.struggled and unit.mobi:
        choices[actions.BREAK_FREE] = movement.is_held(state, unit)


@rule
def _attacks(state: State, setup: Setup, unit: Unit, seen: int, menu: Menu) -> None:
    """§9, with one Shoot an activation (ruling 4); grenades (§13)."""
    choices = menu.choices
    if not unit.has_shot:
        for slot in members(seen):
            inches = distance(unit.cell, state.units[slot].cell)
            for hand in members(shooting.hands_in_range(setup, unit, inches, False)):
                choices[actions.SHOOT + hand] |= only(slot)
                choices[actions.DESPERATION + hand] |= only(slot)
    if not bits.has(state.watching, unit.slot):
        choices[actions.OVERWATCH] = _ANY_DIRECTION
        choices[actions.WATCH_BREACH] = knows(unit, catalog.OVERWATCH_FIRE)
    choices[actions.STEADY_AIM] = unit.kind == catalog.MARKSMAN and not (unit.aimed or unit.moved)
    for hand in range(2):
        choices[actions.CLEAR_JAM + hand] = unit.jammed[hand]
    if unit.actions and not unit.prone and not is_machine(unit):
        choices[actions.FIGHT] = movement.can_charge(state, setup, unit)
    if not (unit.has_thrown and _rationed(state, setup, unit)):
        for item in members(unit.carried & catalog.THROWABLES):
            choices[actions.THROW + item] = 1
    if requisitioned(state, unit, catalog.AIR_SUPPORT) and is_operator(unit):
        choices[actions.AIR_STRIKE] = seen


@rule
def _rationed(state: State, setup: Setup, unit: Unit) -> bool:
    """Strained Supply (§8, ruling 18)."""
    return state.mission.supply == catalog.STRAINED and not is_threat(setup, unit)


@rule
def _fieldcraft(state: State, setup: Setup, unit: Unit, seen: int, menu: Menu) -> None:
    """Hide and Field Read (§9); Phantom (§27); a flashlight (§15)."""
    choices = menu.choices
    may_hide = not bits.has(state.stealthed, unit.slot)
    if may_hide and not seen and in_cover(state.board, unit.cell):
        choices[actions.HIDE] = 1
    if may_hide and unit.evolution == catalog.PHANTOM and not unit.evolution_spent:
        choices[actions.VANISH] = in_cover(state.board, unit.cell)
    if carries(unit, catalog.FLASHLIGHT) and not unit.turned_light:
        choices[actions.SHINE] = _ANY_DIRECTION
    for slot in members(seen):
        choices[actions.SPOT_WEAKNESS] |= only_if(not state.units[slot].exposed, slot)
        choices[actions.CALL_TARGET] |= only_if(not state.units[slot].called, slot)
    choices[actions.READ_ROOM] = 1


@rule
def _teamwork(state: State, setup: Setup, unit: Unit, menu: Menu) -> None:
    """Field Stabilize (§8, §9), and the abilities that help an ally (§5, §21, §27)."""
    choices, allies = menu.choices, friends(state, unit) & state.fighters
    has_kit = support.has_kit(state, unit)
    may_treat = has_kit and not (unit.has_treated and _rationed(state, setup, unit))
    may_boost = knows(unit, catalog.ASSAULT_LEADER) or knows(unit, catalog.SPOTTER)
    for slot in members(beside(state, allies, unit.cell)):
        ally = state.units[slot]
        curable = ally.mw > (0 if unit.kind == catalog.MEDIC else ally.old_wound)
        choices[actions.STABILIZE] |= only_if(may_treat and curable and not ally.last_stand, slot)
        choices[actions.ASSIST] |= only_if(not ally.assisted, slot)
        choices[actions.BOOST] |= only_if(may_boost and not unit.boosted, slot)
        if knows(unit, catalog.BATTLE_CHEMIST) and not is_machine(ally):
            choices[actions.STIM] |= only_if(not ally.had_stim, slot)
    if is_operator(unit):
        choices[actions.IMPROVISE] = state.mission.supply == catalog.CRITICAL and not has_kit
    own_turn = unit.slot == state.mission.active
    if unit.evolution == catalog.WEIGHT_OF_COMMAND and not unit.evolution_spent and own_turn:
        choices[actions.ORDER] = within(state, allies, unit.cell, _COMMAND_RANGE)
    if may_use(unit, catalog.DRONE_OPERATOR):
        choices[actions.LAUNCH] = vacancy(state, setup, unit.side) != NONE
    choices[actions.COMMAND] = may_command(state, unit)


@rule
def _interactions(state: State, setup: Setup, unit: Unit, menu: Menu) -> None:
    """Doors and walls (ruling 13), the objective (§25) and salvage (§23)."""
    choices = menu.choices
    choices[actions.FORCE] = support.breachable(state, unit, support.breakable(unit))
    if carries(unit, catalog.BREACHING_CHARGES):
        choices[actions.BLOW] = support.breachable(state, unit, support.BREACHABLE)
    for way in members(objectives.ways_to_interact(state, setup, unit)):
        choices[actions.INTERACT + way] = 1
    choices[actions.DETONATE] = objectives.can_detonate(state, unit)
    if state.bodies and is_operator(unit):
        for supplies in range(2):
            choices[actions.SALVAGE + supplies] = support.body_with(state, unit, supplies) != NONE
    if unit.kind == catalog.TECH:
        _overrides(state, setup, unit, menu)


@rule
def _overrides(state: State, setup: Setup, unit: Unit, menu: Menu) -> None:
    """What a Circuit Override can reach (§5)."""
    choices, board = menu.choices, state.board
    for door in range(board.door_count):
        if board.terrain[board.doors[door]] == DOOR and support.in_reach(unit, board.doors[door]):
            choices[actions.OVERRIDE_DOOR] |= only(door)
    for slot in members(targets(state, unit)):
        if is_machine(state.units[slot]) and support.in_reach(unit, state.units[slot].cell):
            choices[actions.OVERRIDE_MACHINE] |= only(slot)
    near = support.in_reach(unit, state.mission.prize)
    choices[actions.OVERRIDE_TERMINAL] = near and objectives.can_override(state, setup, unit)
