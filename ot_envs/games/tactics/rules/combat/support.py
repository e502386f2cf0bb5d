"""Actions that are not attacks: treating wounds, Field Read, doors and walls, Circuit Override."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import actions, events
from ..checks import check
from ..flow import stages
from ..flow.stages import push, push_chart, push_move
from ..mission import objectives
from ..state import OVERRIDDEN, TO_EXTRACTION, TO_OBJECTIVE, State, Task, Unit
from ..terrain.board import (
    BREACH,
    DOOR,
    DOORWAY,
    HEAVY,
    PLACE_COUNT,
    PLACES_WITHIN,
    STEPS,
    WALL,
    adjacent,
    cell_of,
    distance,
    is_any,
    lay,
)
from ..terrain.movement import DASH, obstacles
from ..units import beside, carries, foes, gear_bonus, has_room, knows, within
from . import stealth
from .melee import HINGE_POINT
from .wounds import FAILING, end_sustain, heal

_NETRUNNER_RANGE = 12
_SUSTAINED = 2  # End Phases: until the end of the next round
BREACHABLE = bits.of((DOOR, WALL, HEAVY))


@rule
def has_kit(state: State, unit: Unit) -> bool:
    """A Medic needs no Medkit, unless Supply is Critical (§8, ruling 18)."""
    stocked = unit.kind == catalog.MEDIC and state.mission.supply != catalog.CRITICAL
    return stocked or unit.improvised or carries(unit, catalog.MEDKIT)


@rule
def stabilize(state: State, setup: Setup, unit: Unit, patient: int) -> None:
    """Field Stabilize: OPINT 4+, and -1 for all but a Medic (§5, §9)."""
    bonus = gear_bonus(setup, unit, catalog.PHARMACOLOGY_KIT)
    if knows(unit, catalog.TRAUMA_SURGEON):
        bonus += 1
    if unit.kind != catalog.MEDIC:
        bonus -= 1
    unit.has_treated, unit.improvised = True, False
    check(state, setup, stages.STABILIZE_ROLL, unit, catalog.OPINT, bonus).target = patient


@rule
def mend(state: State, table: Table, task: Task) -> None:
    """A treatment removes one Mortal Wound (§17, §27)."""
    patient = state.units[task.target]
    if task.stage == stages.STABILIZE_ROLL and state.units[task.unit].kind == catalog.MEDIC:
        patient.unslowed = patient.unslowed or patient.mw == FAILING  # Triage
    heal(patient)
    report(table, events.TREATED, patient.slot, patient.mw)


@rule
def field_read(state: State, setup: Setup, stage: int, unit: Unit, target: int) -> None:
    """Call Target takes TACT, and the other two OPINT (§9)."""
    attribute = catalog.TACT if stage == stages.CALL_ROLL else catalog.OPINT
    bonus = gear_bonus(setup, unit, catalog.SIGNAL_BOOSTER)
    check(state, setup, stage, unit, attribute, bonus).target = target


@rule
def point_out(state: State, task: Task) -> None:
    """Spot Weakness or Call Target has succeeded (§9)."""
    unit, target = state.units[task.unit], state.units[task.target]
    objectives.mark(state, unit, target)
    if task.stage == stages.SPOT_ROLL:
        target.exposed = True
    else:
        end_sustain(state, unit)
        unit.sustain, unit.calling, target.called = _SUSTAINED, target.slot, True


@rule
def read_the_room(state: State, setup: Setup, unit: Unit) -> None:
    """Shows what is near, through walls: foes in Stealth, and contacts (§9)."""
    inches = setup.house.read_range * (2 if carries(unit, catalog.RECON_PROBE) else 1)
    for slot in members(within(state, foes(state, unit), unit.cell, inches)):
        stealth.locate(state.units[slot])
    push(state, stages.LOOK, unit.slot).radius = inches


@rule
def breachable(state: State, unit: Unit, kinds: int) -> int:
    """The directions in which the unit stands next to one of these kinds of terrain."""
    directions = 0
    for direction in range(len(STEPS)):
        cell = unit.cell + wide(STEPS[direction])
        directions |= only_if(is_any(state.board, cell, kinds), direction)
    return directions


@rule
def breach(state: State, setup: Setup, unit: Unit, direction: int, charges: bool) -> None:
    """Force a door, break a wall with a Fight action (§5), or use Breaching Charges (§24)."""
    cell, attribute = unit.cell + wide(STEPS[direction]), catalog.TACT
    bonus = gear_bonus(setup, unit, catalog.BREACHING_TOOLS)
    if unit.kind == catalog.BREACHER:  # Structural Damage
        bonus += 1
    if charges:
        unit.carried = without(unit.carried, catalog.BREACHING_CHARGES)
        bonus += 1
    elif state.board.terrain[cell] != DOOR:
        attribute = catalog.FIGHT
        if unit.kind == catalog.BREACHER:
            bonus += HINGE_POINT
    check(state, setup, stages.BREACH_ROLL, unit, attribute, bonus).cell = cell


@rule
def break_through(state: State, table: Table, unit: Unit, cell: int) -> None:
    """A wall or barricade opens two inches wide, if it is that long (§5)."""
    terrain = wide(state.board.terrain[cell])
    open_up(state, table, cell, BREACH)
    survey_wall(state, cell, terrain)
    if state.choices and terrain != DOOR:
        widening = push(state, stages.WIDEN, unit.slot)
        widening.cell, widening.terrain = cell, terrain


@rule
def survey_wall(state: State, cell: int, terrain: int) -> None:
    """Where the second inch of an opening can be."""
    state.origin, state.choices = cell, 0
    for place in range(PLACE_COUNT):
        touching = place < PLACES_WITHIN[1]
        state.places[place] = touching and state.board.terrain[cell_of(cell, place)] == terrain
        if state.places[place]:
            state.choices += 1


@rule
def survey_launch(state: State, unit: Unit) -> None:
    """Where a drone (§5) can start: next to its operator or, failing that, as near as it can."""
    state.origin, state.choices = unit.cell, 0
    for place in range(PLACE_COUNT):
        cell = cell_of(unit.cell, place)
        near = adjacent(unit.cell, cell)
        state.places[place] = near and has_room(state, obstacles(state, unit), cell)
        if state.places[place]:
            state.choices += 1
    state.places[0] = not state.choices


@rule
def open_up(state: State, table: Table, cell: int, opening: int) -> None:
    """Make an opening, and chart the ways anew."""
    lay(state.board, cell, opening)
    report(table, events.OPENED, cell)
    for field in (TO_OBJECTIVE, TO_EXTRACTION):
        if state.mission.charted[field]:
            push_chart(state, state.mission.charted[field], field)


@rule
def breakable(unit: Unit) -> int:
    """The terrain that it can open without charges (§5, ruling 13)."""
    return BREACHABLE if knows(unit, catalog.WALL_BREAKER) and not unit.prone else only(DOOR)


@rule
def in_reach(unit: Unit, cell: int) -> bool:
    """Of a Circuit Override (§5)."""
    remote = knows(unit, catalog.NETRUNNER) and distance(unit.cell, cell) <= _NETRUNNER_RANGE
    return remote or adjacent(unit.cell, cell)


@rule
def override(state: State, setup: Setup, deed: Task) -> None:
    """Circuit Override: OPINT 4+, and +1 with a Hardened Tablet (§5)."""
    unit = state.units[deed.unit]
    bonus = 1 if carries(unit, catalog.TABLET) else 0
    if deed.action == actions.OVERRIDE_TERMINAL:
        bonus += objectives.teamwork(state, unit)
    attempt = check(state, setup, stages.OVERRIDE_ROLL, unit, catalog.OPINT, bonus)
    attempt.action, attempt.target, attempt.cell = deed.action, deed.target, deed.cell


@rule
def take_over(state: State, setup: Setup, table: Table, task: Task) -> None:
    """A Circuit Override has succeeded (§5)."""
    push_move(state, stages.SLIP, task.unit, NONE, DASH)  # Clean Break
    if task.action == actions.OVERRIDE_DOOR:
        open_up(state, table, task.cell, DOORWAY)
    elif task.action == actions.OVERRIDE_MACHINE:
        push(state, stages.OUT, task.target).source = task.unit
    else:
        objectives.achieve(state, setup, table, state.units[task.unit], OVERRIDDEN)


@rule
def body_with(state: State, unit: Unit, supplies: int) -> int:
    """An adjacent body with a weapon, or with supplies that the unit lacks; or NONE."""
    for slot in members(beside(state, state.bodies, unit.cell)):
        body = state.units[slot]
        if body.side != unit.side:
            useful = body.carried & catalog.CONSUMABLES & ~unit.carried
            if useful if supplies else body.weapons[catalog.PRIMARY] != NONE:
                return slot
    return NONE


@rule
def salvage(state: State, unit: Unit, supplies: int) -> None:
    """A salvaged weapon replaces the primary, and is Stressed (§23)."""
    body = state.units[body_with(state, unit, supplies)]
    if supplies:
        taken = body.carried & catalog.CONSUMABLES & ~unit.carried
        unit.carried, body.carried = unit.carried | taken, body.carried & ~taken
        unit.has_thrown = unit.has_thrown and not bits.count(taken & catalog.THROWABLES)
    else:
        hand = catalog.PRIMARY
        unit.weapons[hand], body.weapons[hand] = body.weapons[hand], NONE
        unit.stressed[hand], unit.jammed[hand] = True, False
