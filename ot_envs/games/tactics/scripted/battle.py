"""In a round: who activates, what it does and to whom, and how it reacts."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.bits import members
from ot_envs.core.jit import rule
from ot_envs.core.records import scratch, wide
from ot_envs.core.spec import NONE

from ..data import catalog
from ..data.setup import Setup
from ..rules import actions
from ..rules.checks import stands
from ..rules.combat import shooting, stealth
from ..rules.flow import stages
from ..rules.flow.answers import member
from ..rules.flow.stages import top
from ..rules.mission.objectives import at_extraction
from ..rules.state import SIDE_SLOTS, State, Task, Unit
from ..rules.terrain.board import DOOR, STEPS, distance, in_cover, towards
from ..rules.terrain.charts import way
from ..rules.terrain.paths import FAR, INCH
from ..rules.units import engaged_with, foes, in_sight, is_threat, mobility, targets, vip
from . import aims, places
from .picks import favourite, first_legal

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
_FRAG, _SMOKE = actions.THROW + catalog.FRAG, actions.THROW + catalog.SMOKE_CHARGES
_ROUNDS_TO_HIDE = 3  # before it marks an enemy even so
_A_SEARCH = 10  # what one is worth, against a place's cost
_WORTH_EDGE = (stages.OBJECTIVE_ROLL, stages.STABILIZE_ROLL, stages.SUSTAIN_ROLL)


@rule
def respond(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    task = state.task
    if task.stage == stages.EDGE:
        return actions.ACCEPT if _is_worth_edge(state, unit, top(state)) else NONE
    if task.stage == stages.REACTION:
        return _react(state, setup, unit, mask)
    if task.stage == stages.WATCH:
        wanted = aims.priority(state, setup, unit, state.units[task.target])
        return first_legal(mask, actions.FIRE, 2) if wanted else NONE
    if task.stage == stages.PRIORITY:
        return actions.GO + actions.FIRST
    if task.stage == stages.ACTIVATION:
        return _next_unit(state, unit, mask)
    return actions.ACCEPT


@rule
def _is_worth_edge(state: State, unit: Unit, roll: Task) -> bool:
    if stands(roll):
        return False
    if roll.stage == stages.SHOT_ROLL:
        return roll.need - roll.bonus <= 4
    if roll.stage == stages.BREACH_ROLL:  # a failure could end its Stealth
        return bits.has(state.stealthed, unit.slot)
    return roll.stage in _WORTH_EDGE


@rule
def _react(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    """An activation never has less than one action, so a slowed unit reacts for nothing."""
    free = unit.mw > 0 or unit.lost > 0
    if not free and (unit.burdened or aims.is_running(state, setup, unit)):
        return NONE
    shot = first_legal(mask, actions.FIRE, 2)
    return actions.TAKE_COVER if shot == NONE and free and not unit.burdened else shot


@rule
def _next_unit(state: State, unit: Unit, mask: Mask) -> int:
    """The nearest to its goal; but the farthest, if it is to have only one action."""
    sign = -1 if state.mission.hurried == unit.side else 1
    best, least = NONE, FAR + 1
    for number in range(SIDE_SLOTS):
        if mask[actions.FRIEND + number]:
            length = sign * aims.to_go(state, state.units[unit.side * SIDE_SLOTS + number])
            if length < least:
                best, least = actions.FRIEND + number, length
    return best


@rule
def deed(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    chosen = favourite(mask, 0, _URGENT)
    if chosen != NONE:
        return chosen
    if is_threat(setup, unit) and not bits.has(state.fighters, unit.slot):
        return actions.END
    if unit.unaware:
        closing_in = aims.is_racing(state, setup, unit) and aims.to_go(state, unit) >= 2 * INCH
        return actions.MOVE if closing_in and mask[actions.MOVE] else actions.END
    if mask[actions.SHINE] and _is_in_reach_of_light(state, unit):
        return actions.SHINE
    hiding = _hide(state, setup, unit, mask)
    if hiding != NONE and aims.is_undetected(state, setup):
        return hiding
    for chosen in (
        _work(state, setup, unit, mask),
        first_legal(mask, actions.STABILIZE, 1),
        hiding,
    ):
        if chosen != NONE:
            return chosen
    if mask[actions.AIR_STRIKE] and aims.best_blast(state, setup, unit, FAR) != NONE:
        return actions.AIR_STRIKE
    if mask[_FRAG] and aims.best_blast(state, setup, unit, catalog.SHORT_RANGE) != NONE:
        return _FRAG
    return _manoeuvre(state, setup, unit, mask)


@rule
def _hide(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    """In cover but in sight, it first makes smoke to hide in, while the guards are still calm."""
    if bits.has(state.stealthed, unit.slot) or not aims.wants_stealth(state, setup, unit):
        return NONE
    if aims.urgency(state, setup, unit) > aims.HURRYING:
        return NONE
    if mask[actions.HIDE]:
        return actions.HIDE
    calm = state.mission.alert < catalog.ELEVATED
    return _SMOKE if mask[_SMOKE] and calm and in_cover(state.board, unit.cell) else NONE


@rule
def _work(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    """What brings the objective nearer."""
    mission = state.mission
    if mask[actions.ESCORT] and at_extraction(state, setup, state.units[mission.quarry].cell):
        return actions.END
    if mask[actions.FORCE] and _door_ahead(state, unit) != NONE:
        return actions.FORCE
    if mask[actions.ESCORT]:
        return actions.ESCORT
    if aims.is_running(state, setup, unit):
        return (
            actions.BREAK_FREE if mask[actions.BREAK_FREE] else first_legal(mask, actions.MOVE, 1)
        )
    marking = (
        unit.side == mission.attacker and mission.marks < setup.scenarios[mission.scenario].marks
    )
    ready = bits.has(state.stealthed, unit.slot) or mission.turn > _ROUNDS_TO_HIDE
    if marking and ready and mask[actions.SPOT_WEAKNESS]:
        for slot in members(in_sight(state, targets(state, unit), unit.cell)):
            if not state.units[slot].marked:
                return actions.SPOT_WEAKNESS
    return NONE


@rule
def _manoeuvre(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    """Shoot, move, search or wait: whichever costs least."""
    outlook, here = scratch(places.Outlook), scratch(places.Prospect)
    places.survey(state, setup, unit, outlook)
    places.judge(state, unit, outlook, unit.cell, here)
    moving = scratch(places.Choices)
    moving.quiet = moving.shooting = here.cost
    at_the_exit = unit.slot == state.mission.carrier  # or it would be running
    if (mask[actions.MOVE] or mask[actions.RESUME]) and not at_the_exit:
        allowance = mobility(setup, unit) if mask[actions.MOVE] else unit.stride
        places.weigh(state, setup, unit, outlook, here, allowance, moving)
    shot = _best_shot(state, setup, unit, mask)
    if shot != NONE:
        return _shoot_or_move(unit, mask, shot, here, moving)
    if mask[actions.FIGHT] and engaged_with(state, unit) and not outlook.hidden:
        return actions.FIGHT
    settled = not unit.acted or moving.quiet >= here.cost - _A_SEARCH
    if mask[actions.SEARCH] and settled and aims.suspects(state, unit):
        return actions.SEARCH
    will_shoot = unit.actions > 1 and not unit.has_shot
    if (moving.shooting if will_shoot else moving.quiet) < here.cost:
        return actions.MOVE if mask[actions.MOVE] else actions.RESUME
    return actions.OVERWATCH if mask[actions.OVERWATCH] and _rivals(state, unit) else actions.END


@rule
def _shoot_or_move(
    unit: Unit, mask: Mask, shot: int, here: places.Prospect, moving: places.Choices
) -> int:
    """With two actions: move to a better shot, shoot and then move, or stand and fire twice."""
    if unit.actions == 1:
        leaves = mask[actions.MOVE] and not mask[actions.RESUME]
        return actions.MOVE if leaves and moving.quiet < here.cost - here.shot else shot
    standing = here.cost - 3 * here.shot // 2  # the second shot is worth half
    then_moving = moving.quiet - here.shot
    if moving.shooting < min(standing, then_moving):
        return actions.MOVE
    return shot if then_moving < standing else shot - actions.SHOOT + actions.DESPERATION


@rule
def _rivals(state: State, unit: Unit) -> int:
    return foes(state, unit) & ~vip(state)


@rule
def _shot_value(state: State, setup: Setup, unit: Unit, foe: Unit, hand: int) -> int:
    faces = shooting.faces_that_hit(state, setup, unit, foe, hand, shooting.OWN_SHOT)
    return faces * aims.priority(state, setup, unit, foe)


@rule
def _best_shot(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    best, most = NONE, 0
    for slot in members(in_sight(state, targets(state, unit), unit.cell)):
        foe = state.units[slot]
        inches = distance(unit.cell, foe.cell)
        for hand in members(shooting.hands_in_range(setup, unit, inches, False)):
            value = _shot_value(state, setup, unit, foe, hand)
            if mask[actions.SHOOT + hand] and value > most:
                best, most = actions.SHOOT + hand, value
    return best


@rule
def _is_in_reach_of_light(state: State, unit: Unit) -> bool:
    """Whether a flashlight could find a foe in Stealth, where it was last seen."""
    cell = aims.nearest_known(state, aims.suspects(state, unit), unit.cell)
    return cell != NONE and distance(unit.cell, cell) <= stealth.BEAM


@rule
def _door_ahead(state: State, unit: Unit) -> int:
    field = state.fields[aims.goal(state, unit)]
    for direction in range(len(STEPS)):
        cell = unit.cell + wide(STEPS[direction])
        if state.board.terrain[cell] == DOOR and way(field, cell) < way(field, unit.cell):
            return direction
    return NONE


@rule
def target(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    task = state.task
    action = task.action if task.stage == stages.TARGET else actions.SHOOT + wide(task.hand)
    if action == actions.FORCE:
        return actions.DIRECTION + _door_ahead(state, unit)
    if action == actions.SHINE or action == actions.OVERWATCH:
        among = aims.suspects(state, unit) if action == actions.SHINE else _rivals(state, unit)
        cell = aims.nearest_known(state, among, unit.cell)
        return NONE if cell == NONE else actions.DIRECTION + towards(unit.cell, cell)
    best, most = NONE, -FAR
    for number in range(SIDE_SLOTS):
        if mask[actions.FOE + number]:
            foe = state.units[member(task, actions.FOE, number)]
            value = _target_value(state, setup, unit, foe, action)
            if value > most:
                best, most = actions.FOE + number, value
    return best


@rule
def _target_value(state: State, setup: Setup, unit: Unit, foe: Unit, action: int) -> int:
    verb = wide(actions.VERB_OF[action])
    if verb == actions.SPOT_WEAKNESS:
        return 0 if foe.marked else 1
    if verb == actions.AIR_STRIKE:
        return aims.blast_value(state, unit, foe.seen_at)
    if verb == actions.SHOOT or verb == actions.DESPERATION:
        return _shot_value(state, setup, unit, foe, action - verb)
    return aims.priority(state, setup, unit, foe) - distance(unit.cell, foe.seen_at)
