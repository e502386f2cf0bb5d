"""A player that plays the objective, uses cover, focuses its fire and treats its wounded."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.bits import members
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, wide
from ot_envs.core.spec import NONE

from .data import catalog
from .data.options import SKIRMISH
from .data.setup import Setup
from .rules import actions
from .rules.checks import stands
from .rules.combat import shooting
from .rules.flow import stages
from .rules.flow.answers import member
from .rules.flow.stages import top
from .rules.mission.objectives import goal_of
from .rules.state import CHARGES_SET, MAX_OPERATORS, SIDE_SLOTS, TO_EXTRACTION, State, Unit
from .rules.terrain.board import DOOR, PLACE_COUNT, STEPS, cell_of, cover, distance, sees
from .rules.terrain.charts import way
from .rules.terrain.paths import FAR, INCH
from .rules.units import (
    engaged_with,
    friends,
    in_sight,
    is_armed,
    is_cornered,
    is_threat,
    roster,
    targets,
    within,
)

# The classes that it recruits, in order, as far as the budget allows.
_SQUAD = np.array(
    [
        catalog.CLASSES.index(name)
        for name in ("Commando", "Commando", "Medic", "Marksman", "Commando", "Breacher")
    ]
)
_SPECIALIZATIONS = np.array(
    [
        catalog.LAST_LINE,
        catalog.DESIGNATED_MARKSMAN,
        catalog.CLOSE_CUTS,
        catalog.ARMORED_HULL,
        catalog.TRAUMA_SURGEON,
        catalog.COUNTER_INTELLIGENCE,
    ]
)
_PER_OPERATOR = 130  # points that it keeps for each recruit still to come
_SHOPPING = np.array(
    [catalog.PLATING, catalog.MEDKIT, catalog.GOGGLES, catalog.MELEE_WEAPON, catalog.FRAG]
)
_DOWNTIME = np.array([catalog.RECOVER, catalog.LAY_LOW, catalog.REST, catalog.INTEL])
_REQUISITIONS = np.array([catalog.AIR_SUPPORT, catalog.EXTRA_EDGE])
# What it does whenever it can, most pressing first.
_URGENT = np.array(
    [
        actions.DETONATE,
        actions.OVERRIDE_TERMINAL,
        actions.INTERACT,
        actions.BOOST,
        actions.CLEAR_JAM,
        actions.STAND_UP,
        actions.RAISE_ALARM,
    ]
)
_NEAR = 2 * INCH  # of path: at the goal
_EXPOSURE = 2 * INCH // 3  # of progress that it gives up for a level of cover from one gun


@rule
def choose(state: State, setup: Setup, mask: Mask, noise: int) -> int:
    task = state.task
    unit, stage = state.units[task.unit], task.stage
    if stage < stages.REACTION:
        choice = _where(state, setup, unit)
    elif stage == stages.ACTION:
        choice = _deed(state, setup, unit, mask)
    elif stage == stages.TARGET or stage == stages.SECOND_SHOT:
        choice = _target(state, setup, unit, mask)
    elif stage < stages.ZONE:
        choice = _respond(state, unit, mask)
    else:
        choice = _prepare(state, setup, unit, mask, noise)
    if choice != NONE and mask[choice]:
        return choice
    return actions.PASS if mask[actions.PASS] else _first(mask, 0, len(mask))


@rule
def _first(mask: Mask, block: int, size: int) -> int:
    for action in range(block, block + size):
        if mask[action]:
            return action
    return NONE


@rule
def _favourite(mask: Mask, block: int, liked: Array[int]) -> int:
    for i in range(len(liked)):
        if mask[block + liked[i]]:
            return block + wide(liked[i])
    return NONE


@rule
def _prepare(state: State, setup: Setup, unit: Unit, mask: Mask, noise: int) -> int:
    stage, recruited = state.task.stage, bits.count(roster(state, state.to_move))
    if stage == stages.RECRUIT:
        wanted = actions.RECRUIT + wide(_SQUAD[recruited % len(_SQUAD)])
        return wanted if mask[wanted] else _first(mask, actions.RECRUIT, catalog.CLASS_COUNT)
    if stage == stages.SPECIALIZATION:
        return actions.SPECIALIZE + wide(_SPECIALIZATIONS[unit.kind]) % catalog.SPECS_PER_CLASS
    if stage == stages.PRIMARY:
        return _best_weapon(state, setup, mask)
    if stage == stages.KIT:
        to_come = min(MAX_OPERATORS, setup.budget // _PER_OPERATOR) - recruited
        item = _favourite(mask, actions.ITEM, _SHOPPING)
        cost = 0 if item == NONE else setup.items[item - actions.ITEM].cost
        return (
            item if not cost or state.funds[unit.side] - cost >= to_come * _PER_OPERATOR else NONE
        )
    if stage == stages.ZONE:
        return actions.ZONE + wide(state.mission.scenario != catalog.FIREFIGHT)
    if stage == stages.SECTOR:
        return actions.SECTOR + 1
    if stage == stages.MOTIVATION:
        return actions.MOTIVATE + noise % catalog.MOTIVATION_COUNT
    if stage == stages.OBLIGATION:
        return actions.ACCEPT
    if stage == stages.DOWNTIME:
        return _favourite(mask, actions.DOWNTIME, _DOWNTIME)
    if stage == stages.REQUISITION:
        return _favourite(mask, actions.REQUISITION, _REQUISITIONS)
    if stage == stages.EVOLUTION:
        return actions.EVOLVE + catalog.HARD_TO_KILL
    return actions.IMPROVE + catalog.SHOOT


@rule
def _best_weapon(state: State, setup: Setup, mask: Mask) -> int:
    """The cheapest that covers Short and Medium; a silent one where it can be spared."""
    quiet = setup.mode != SKIRMISH and state.mission.scenario != catalog.FIREFIGHT
    quiet = quiet or state.mission.scenario == catalog.SURVEILLANCE
    best, most = NONE, -FAR
    for number in range(setup.weapon_count):
        weapon = setup.weapons[number]
        worth = (
            100 * bits.count(weapon.bands & 0b11) + 20 * wide(quiet and weapon.silent) - weapon.cost
        )
        if mask[actions.WEAPON + number] and worth > most:
            best, most = actions.WEAPON + number, worth
    return best


@rule
def _respond(state: State, unit: Unit, mask: Mask) -> int:
    stage = state.task.stage
    if stage == stages.EDGE:
        vital = top(state).stage in (stages.OBJECTIVE_ROLL, stages.STABILIZE_ROLL, stages.SPOT_ROLL)
        likely = top(state).stage == stages.SHOT_ROLL and top(state).need - top(state).bonus <= 4
        return actions.ACCEPT if (vital or likely) and not stands(top(state)) else NONE
    if stage == stages.REACTION:
        # An activation never has less than one action, so a slowed unit reacts for nothing.
        free = unit.mw > 0 or unit.lost > 0 or not _in_a_hurry(state, unit)
        return _first(mask, actions.FIRE, 2) if free else NONE
    if stage == stages.WATCH:
        return _first(mask, actions.FIRE, 2)
    if stage == stages.PRIORITY:
        return actions.GO
    if stage == stages.ACTIVATION:
        return _next_unit(state, unit, mask)
    return actions.ACCEPT


@rule
def _next_unit(state: State, unit: Unit, mask: Mask) -> int:
    """The nearest to its goal; but the farthest, if it is to have only one action."""
    sign = -1 if state.mission.hurried == unit.side else 1
    best, least = NONE, FAR + 1
    for number in range(SIDE_SLOTS):
        if mask[actions.FRIEND + number]:
            length = sign * _to_go(state, state.units[unit.side * SIDE_SLOTS + number])
            if length < least:
                best, least = actions.FRIEND + number, length
    return best


@rule
def _to_go(state: State, unit: Unit) -> int:
    return way(state.fields[goal_of(state, unit)], unit.cell)


@rule
def _in_a_hurry(state: State, unit: Unit) -> bool:
    """Whether the mission needs this unit's legs more than its gun."""
    mission = state.mission
    if is_cornered(unit) or unit.slot == mission.carrier:
        return True
    if unit.side != mission.attacker or mission.scenario == catalog.FIREFIGHT:
        return False
    if mission.scenario == catalog.ELIMINATION:
        return not in_sight(state, targets(state, unit) & 1 << mission.quarry, unit.cell)
    if mission.carrier != NONE:
        return False
    if goal_of(state, unit) == TO_EXTRACTION or mission.armed == CHARGES_SET:
        return True
    for slot in members(friends(state, unit) & state.operators):  # the nearest one runs
        other = state.units[slot]
        leading = goal_of(state, other) == TO_EXTRACTION or _to_go(state, other) < _to_go(
            state, unit
        )
        if leading and other.mw <= unit.mw:
            return False
    return True


@rule
def _spoils(state: State, foe: Unit) -> bool:
    """A lookout can end a surveillance."""
    return state.mission.scenario == catalog.SURVEILLANCE and not is_armed(foe)


@rule
def _shot_value(state: State, setup: Setup, unit: Unit, foe: Unit, hand: int) -> int:
    """Faces that hit, weighted towards the HVT, the wounded and those who are easily finished."""
    faces = shooting.faces_that_hit(state, setup, unit, foe, hand, shooting.OWN_SHOT)
    vital = foe.slot in (state.mission.quarry, state.mission.carrier) or _spoils(state, foe)
    return faces * (
        4 + 2 * foe.fw + 3 * foe.mw + 16 * wide(vital) + 2 * wide(foe.kind == catalog.GRUNT)
    )


@rule
def _deed(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    mission = state.mission
    urgent = _favourite(mask, 0, _URGENT)
    if urgent != NONE:
        return urgent
    arrived = _to_go(state, unit) <= _NEAR and mission.armed != CHARGES_SET
    hurry = _in_a_hurry(state, unit) and not arrived
    if hurry and mask[actions.ESCORT]:
        return actions.ESCORT
    if mask[actions.STABILIZE] and not hurry:
        return actions.STABILIZE
    unmarked = in_sight(state, targets(state, unit), unit.cell)
    for slot in members(unmarked):
        unmarked &= ~(wide(state.units[slot].marked) << slot)
    marking = (
        unit.side == mission.attacker and mission.marks < setup.scenarios[mission.scenario].marks
    )
    if unmarked and marking and mask[actions.SPOT_WEAKNESS]:
        return actions.SPOT_WEAKNESS
    if mask[actions.FORCE] and _door_ahead(state, unit) != NONE:
        return actions.FORCE
    if hurry and mask[actions.BREAK_FREE]:
        return actions.BREAK_FREE
    if hurry and mask[actions.MOVE]:
        return actions.MOVE
    attack = _attack(state, setup, unit, mask)
    if attack != NONE:
        return attack
    if mask[actions.SEARCH] and arrived:
        return actions.SEARCH
    keeps_post = is_threat(setup, unit) and (
        unit.unaware or not bits.has(state.fighters, unit.slot)
    )
    if mask[actions.MOVE] and not keeps_post and not (arrived and unit.moved):
        return actions.MOVE
    return actions.END


@rule
def _attack(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    mission = state.mission
    if mask[actions.AIR_STRIKE] and _strikable(state, unit):
        return actions.AIR_STRIKE
    if mask[actions.THROW] and _best_throw(state, unit) != NONE:
        return actions.THROW
    best, most = NONE, 0
    for slot in members(in_sight(state, targets(state, unit), unit.cell)):
        foe = state.units[slot]
        for hand in members(
            shooting.hands_in_range(setup, unit, distance(unit.cell, foe.cell), False)
        ):
            noisy = foe.unaware and not setup.weapons[unit.weapons[hand]].silent
            value = (
                0
                if noisy and slot != mission.quarry
                else _shot_value(state, setup, unit, foe, hand)
            )
            if mask[actions.SHOOT + hand] and value > most:
                best, most = actions.SHOOT + hand, value
    if best != NONE:
        return best
    near = within(state, targets(state, unit), unit.cell, catalog.SHORT_RANGE)
    hunting = mission.scenario == catalog.ELIMINATION and bits.has(near, mission.quarry)
    brawl = hunting or engaged_with(state, unit) or _to_go(state, unit) <= 2 * _NEAR
    return actions.FIGHT if mask[actions.FIGHT] and brawl else NONE


@rule
def _victims(state: State, unit: Unit, cell: int) -> int:
    """How good a blast would be here: 0 if it could catch a friend or the VIP."""
    foes = targets(state, unit)
    known = state.present & ~(state.stealthed & ~friends(state, unit) & ~(1 << unit.slot))
    caught = within(state, known, cell, catalog.BLAST_RADIUS)
    quarry = state.mission.quarry
    return (
        0
        if caught & ~foes
        else bits.count(caught) + wide(quarry != NONE and bits.has(caught, quarry))
    )


@rule
def _strikable(state: State, unit: Unit) -> int:
    found = 0
    for slot in members(in_sight(state, targets(state, unit), unit.cell)):
        found |= wide(_victims(state, unit, state.units[slot].cell) >= 2) << slot
    return found


@rule
def _best_throw(state: State, unit: Unit) -> int:
    near = within(state, _strikable(state, unit), unit.cell, catalog.SHORT_RANGE)
    return state.units[bits.lowest(near)].cell if near else NONE


@rule
def _door_ahead(state: State, unit: Unit) -> int:
    field = state.fields[goal_of(state, unit)]
    for direction in range(len(STEPS)):
        cell = unit.cell + wide(STEPS[direction])
        if state.board.terrain[cell] == DOOR and way(field, cell) < way(field, unit.cell):
            return direction
    return NONE


@rule
def _target(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    task = state.task
    deed = task.action if task.stage == stages.TARGET else actions.SHOOT + wide(task.hand)
    if deed == actions.FORCE:
        return actions.DIRECTION + _door_ahead(state, unit)
    best, most = NONE, -1
    for number in range(SIDE_SLOTS):
        if mask[actions.FOE + number]:
            foe = state.units[member(task, actions.FOE, number)]
            if deed == actions.SPOT_WEAKNESS:
                value = wide(not foe.marked)
            elif deed == actions.AIR_STRIKE:
                value = _victims(state, unit, foe.cell)
            elif deed == actions.SHOOT or deed == actions.SHOOT + 1:
                value = _shot_value(state, setup, unit, foe, deed - actions.SHOOT)
            else:
                value = (
                    99 * wide(foe.slot == state.mission.quarry) + 40 - distance(unit.cell, foe.cell)
                )
            if value > most:
                best, most = actions.FOE + number, value
    return best


@rule
def _where(state: State, setup: Setup, unit: Unit) -> int:
    """Weigh progress against exposure to those who can shoot."""
    mission = state.mission
    throwing = _best_throw(state, unit) if state.task.stage == stages.THROW else NONE
    field = state.fields[goal_of(state, unit)]
    deployed = state.task.stage != stages.DEPLOYMENT
    hurry = deployed and _in_a_hurry(state, unit)
    clearing = mission.armed == CHARGES_SET and unit.side == mission.attacker
    enough = 0 if hurry or mission.scenario == catalog.SABOTAGE else 2 * _NEAR - INCH
    guns = targets(state, unit) & state.fighters
    best, least = NONE, 4 * FAR
    for place in range(PLACE_COUNT):
        if not state.places[place]:
            continue
        cell = cell_of(state.origin, place)
        if throwing != NONE:
            cost = distance(cell, throwing)
        elif clearing:
            cost = 0 if distance(cell, mission.prize) > catalog.BLAST_RADIUS else FAR
        else:
            cost = max(way(field, cell), enough) * (8 if hurry else 1)
            cost += _exposure(state, guns, cell) * _EXPOSURE
        if cost < least:
            best, least = actions.PLACE + place, cost
    return best


@rule
def _exposure(state: State, guns: int, cell: int) -> int:
    """Levels of cover that the cell lacks against each gun but the HVT's, which it hunts."""
    exposure = 4 * wide(state.board.contaminated[cell])
    for slot in members(within(state, guns, cell, catalog.MEDIUM_RANGE)):
        gun = state.units[slot].cell
        if slot != state.mission.quarry and sees(state.board, gun, cell):
            exposure += 2 - cover(state.board, cell, gun)
    return exposure
