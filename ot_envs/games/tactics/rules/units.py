"""Questions about units that every chapter asks, and putting a unit on the table."""

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import assign, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import catalog
from ..data.options import SKIRMISH
from ..data.setup import Setup
from . import events
from .state import MAX_OPERATORS, SIDE_SLOTS, SQUAD, THREAT, TO_OBJECTIVE, State, Unit
from .terrain.board import (
    CELLS,
    DOOR,
    PLACE_COUNT,
    SOLID,
    adjacent,
    cell_of,
    clear_line,
    distance,
    in_cover,
    sees,
)
from .terrain.charts import way
from .terrain.paths import CAT_WALK, FAR, INCH, KEYS

_GROUP_SIZE = 6


@rule
def side_of(side: int) -> int:
    """The set of a side's slots."""
    return ((1 << SIDE_SLOTS) - 1) << side * SIDE_SLOTS


@rule
def roster(state: State, side: int) -> int:
    return state.operators & side_of(side)


@rule
def friends(state: State, unit: Unit) -> int:
    return state.present & side_of(unit.side) & ~(1 << unit.slot)


@rule
def foes(state: State, unit: Unit) -> int:
    return state.present & side_of(1 - unit.side)


@rule
def targets(state: State, unit: Unit) -> int:
    """The foes that may be attacked: none in Stealth, and never the VIP."""
    return foes(state, unit) & ~state.stealthed & ~vip(state)


@rule
def vip(state: State) -> int:
    """The VIP as a set of one, or nobody."""
    mission = state.mission
    there = mission.scenario == catalog.EXTRACTION and mission.quarry != NONE
    return 1 << mission.quarry if there else 0


@rule
def hidden_from(state: State, side: int) -> int:
    """The Stealthed foes that may have left their last known place."""
    hidden = 0
    for slot in members(state.stealthed & side_of(1 - side)):
        hidden |= wide(state.units[slot].drift > 0) << slot
    return hidden


@rule
def apparent_cell(unit: Unit, side: int) -> int:
    return unit.cell if unit.side == side else unit.seen_at


@rule
def beside(state: State, among: int, cell: int) -> int:
    found = 0
    for slot in members(among):
        found |= wide(adjacent(state.units[slot].cell, cell)) << slot
    return found


@rule
def within(state: State, among: int, cell: int, inches: int) -> int:
    found = 0
    for slot in members(among):
        found |= wide(distance(state.units[slot].cell, cell) <= inches) << slot
    return found


@rule
def in_sight(state: State, among: int, cell: int) -> int:
    found = 0
    for slot in members(among):
        found |= wide(sees(state.board, cell, state.units[slot].cell)) << slot
    return found


@rule
def caught(state: State, centre: int, radius: int) -> int:
    """The units in a blast. Walls stop it; smoke does not."""
    victims = 0
    for slot in members(within(state, state.present, centre, radius)):
        victims |= wide(clear_line(state.board, centre, state.units[slot].cell, SOLID)) << slot
    return victims


@rule
def standing_on(state: State, among: int, cell: int) -> int:
    for slot in members(among):
        if state.units[slot].cell == cell:
            return slot
    return NONE


@rule
def closest(state: State, among: int, cell: int) -> int:
    best, least = NONE, FAR
    for slot in members(among):
        inches = distance(state.units[slot].cell, cell)
        if inches < least:
            best, least = slot, inches
    return best


@rule
def engaged_with(state: State, unit: Unit) -> int:
    return beside(state, foes(state, unit) & state.fighters & ~state.stealthed, unit.cell)


@rule
def is_operator(unit: Unit) -> bool:
    return unit.kind < catalog.CLASS_COUNT


@rule
def is_armed(unit: Unit) -> bool:
    return unit.weapons[catalog.PRIMARY] != NONE or unit.weapons[catalog.SIDEARM] != NONE


@rule
def is_machine(unit: Unit) -> bool:
    return unit.kind >= catalog.DRONE


@rule
def is_threat(setup: Setup, unit: Unit) -> bool:
    """Whether it belongs to an NPC force."""
    return unit.side == THREAT and setup.mode != SKIRMISH


@rule
def is_cornered(unit: Unit) -> bool:
    return unit.kind == catalog.HVT and unit.mw > 0


@rule
def knows(unit: Unit, specialization: int) -> bool:
    return unit.specs >> specialization & 1 == 1


@rule
def may_use(unit: Unit, specialization: int) -> bool:
    """For a specialization that works once a mission."""
    return (unit.specs & ~unit.spec_spent) >> specialization & 1 == 1


@rule
def carries(unit: Unit, item: int) -> bool:
    return unit.carried >> item & 1 == 1


@rule
def gear_bonus(setup: Setup, unit: Unit, item: int) -> int:
    return setup.house.specialist_gear_bonus if carries(unit, item) else 0


@rule
def requisitioned(state: State, unit: Unit, requisition: int) -> bool:
    return unit.side == SQUAD and state.campaign.requisition == requisition


@rule
def armor(state: State, setup: Setup, unit: Unit) -> int:
    rating = unit.ar + wide(carries(unit, catalog.PLATING)) - wide(unit.pinned) - wide(unit.exposed)
    if knows(unit, catalog.ARMORED_HULL) and in_cover(state.board, unit.cell):
        rating += 1
    if requisitioned(state, unit, catalog.HARDENED_TRANSPORT):
        rating += wide(state.mission.turn <= setup.house.transport_rounds)
    return max(rating, 0)


@rule
def mobility(setup: Setup, unit: Unit) -> int:
    """How far a Move goes, in twelfths of an inch."""
    inches = unit.mobi - wide(setup.visibility == catalog.DARK)
    if carries(unit, catalog.GENE_FORGED):
        inches += setup.house.gene_forged_mobi
    return max(inches, 0) * (INCH // 2 if unit.prone or unit.sustain else INCH)


@rule
def gait(setup: Setup, unit: Unit) -> int:
    keys = KEYS if is_threat(setup, unit) else 0
    return keys + (CAT_WALK if knows(unit, catalog.CAT_WALK) else 0)


@rule
def vacancy(state: State, setup: Setup, side: int) -> int:
    """A slot for a newcomer, or NONE. A body is cleared away only if there is no other."""
    free = side_of(side) & ~state.present
    if side == SQUAD or setup.mode == SKIRMISH:
        free &= ~(bits.first(MAX_OPERATORS) << side * SIDE_SLOTS)
    if free & ~state.bodies:
        free &= ~state.bodies
    return bits.lowest(free) if free else NONE


@rule
def has_room(state: State, among: int, cell: int) -> bool:
    """Whether a unit can be set down here: clear of `among`, with a path to the objective."""
    return (
        state.board.terrain[cell] < DOOR
        and way(state.fields[TO_OBJECTIVE], cell) < FAR
        and standing_on(state, among, cell) == NONE
    )


@rule
def room_near(state: State, origin: int) -> int:
    for i in range(PLACE_COUNT + CELLS):
        cell = cell_of(origin, i) if i < PLACE_COUNT else i - PLACE_COUNT
        if has_room(state, state.present, cell):
            return cell
    return NONE


@rule
def enter(state: State, table: Table, unit: Unit, cell: int) -> None:
    unit.cell = unit.seen_at = cell
    state.present |= 1 << unit.slot
    state.fighters |= wide(is_armed(unit)) << unit.slot
    state.sensing |= wide(carries(unit, catalog.SENSOR_ARRAY)) << unit.slot
    report(table, events.PLACED, unit.slot, unit.kind, cell)


@rule
def spawn(state: State, setup: Setup, table: Table, side: int, kind: int, near: int) -> int:
    """Bring on an NPC or a machine. Returns its slot, or NONE if there is no room for it."""
    slot, cell = vacancy(state, setup, side), room_near(state, near)
    if slot == NONE or cell == NONE:
        return NONE
    first_group = 0
    for other in members(state.present):
        comrade = state.units[other]
        first_group += wide(comrade.kind == catalog.GRUNT and comrade.group == 0)
        if comrade.drone == slot:
            comrade.drone = NONE
    unit = state.units[slot]
    assign(unit, setup.profiles[kind].model)
    unit.slot, unit.side, unit.group = slot, side, wide(first_group >= _GROUP_SIZE)
    unit.unaware = is_threat(setup, unit) and state.mission.alert < catalog.ELEVATED
    state.bodies &= ~(1 << slot)
    state.unreported &= ~(1 << slot)
    enter(state, table, unit, cell)
    return slot
