"""Questions about units that every chapter asks, and putting a unit on the board."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import assign
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import catalog
from ..data.options import SKIRMISH
from ..data.setup import Setup
from . import events
from .flow import stages
from .state import MAX_OPERATORS, SIDE_SLOTS, SQUAD, THREAT, TO_OBJECTIVE, State, Unit
from .terrain.board import (
    CELLS,
    PLACE_COUNT,
    SOLID,
    adjacent,
    cell_of,
    clear_line,
    distance,
    in_contact,
    in_cover,
    is_blocked,
    sees,
)
from .terrain.charts import way
from .terrain.paths import CAT_WALK, FAR, INCH, KEYS

_GROUP_SIZE = 6


@rule
def side_of(side: int) -> int:
    """The set of a side's slots."""
    return bits.first(SIDE_SLOTS) << side * SIDE_SLOTS


@rule
def _operators_slots(side: int) -> int:
    return bits.first(MAX_OPERATORS) << side * SIDE_SLOTS


@rule
def roster(state: State, side: int) -> int:
    return state.operators & side_of(side)


@rule
def friends(state: State, unit: Unit) -> int:
    return without(state.present & side_of(unit.side), unit.slot)


@rule
def foes(state: State, unit: Unit) -> int:
    return state.present & side_of(1 - unit.side)


@rule
def targets(state: State, unit: Unit) -> int:
    """The foes that may be shot at: none in Stealth, and never the VIP (§19)."""
    return foes(state, unit) & ~state.stealthed & ~vip(state)


@rule
def opponents(state: State, unit: Unit) -> int:
    """The foes that may be Fought: those in Stealth too, if their place is known (ruling 6)."""
    return foes(state, unit) & ~hidden_from(state, unit.side) & ~vip(state)


@rule
def vip(state: State) -> int:
    """The VIP as a set of one, or nobody."""
    mission = state.mission
    there = mission.scenario == catalog.EXTRACTION and mission.quarry != NONE
    return only(mission.quarry) if there else 0


@rule
def hidden_from(state: State, side: int) -> int:
    """The Stealthed foes that may have left their last known place (ruling 15)."""
    hidden = 0
    for slot in members(state.stealthed & side_of(1 - side)):
        hidden |= only_if(state.units[slot].drift > 0, slot)
    return hidden


@rule
def apparent_cell(unit: Unit, side: int) -> int:
    return unit.cell if unit.side == side else unit.seen_at


@rule
def beside(state: State, among: int, cell: int) -> int:
    found = 0
    for slot in members(among):
        found |= only_if(adjacent(state.units[slot].cell, cell), slot)
    return found


@rule
def touching(state: State, among: int, cell: int) -> int:
    """Those that are in contact with a cell (§12, ruling 6)."""
    found = 0
    for slot in members(among):
        found |= only_if(in_contact(state.board, state.units[slot].cell, cell), slot)
    return found


@rule
def within(state: State, among: int, cell: int, inches: int) -> int:
    found = 0
    for slot in members(among):
        found |= only_if(distance(state.units[slot].cell, cell) <= inches, slot)
    return found


@rule
def in_sight(state: State, among: int, cell: int) -> int:
    found = 0
    for slot in members(among):
        found |= only_if(sees(state.board, cell, state.units[slot].cell), slot)
    return found


@rule
def caught(state: State, centre: int, radius: int) -> int:
    """The units in a blast (§22, ruling 7). Walls stop it; smoke does not."""
    victims = 0
    for slot in members(within(state, state.present, centre, radius)):
        victims |= only_if(clear_line(state.board, centre, state.units[slot].cell, SOLID), slot)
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
    """The enemies in contact with it (§12)."""
    return touching(state, foes(state, unit) & state.fighters & ~state.stealthed, unit.cell)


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
    """An HVT is, from its first Mortal Wound (§21)."""
    return unit.kind == catalog.HVT and unit.mw > 0


@rule
def is_sustaining(unit: Unit) -> bool:
    """A Call Target, or work on the objective (§19)."""
    return unit.sustain > 0 or unit.burdened


@rule
def is_drilled(setup: Setup, unit: Unit, drill: int) -> bool:
    return bits.has(setup.profiles[unit.kind].drills, drill)


@rule
def knows(unit: Unit, specialization: int) -> bool:
    return bits.has(unit.specs, specialization)


@rule
def may_use(unit: Unit, specialization: int) -> bool:
    """For a specialization that works once a mission."""
    return knows(unit, specialization) and not bits.has(unit.spec_spent, specialization)


@rule
def carries(unit: Unit, item: int) -> bool:
    return bits.has(unit.carried, item)


@rule
def gear_bonus(setup: Setup, unit: Unit, item: int) -> int:
    return setup.house.specialist_gear_bonus if carries(unit, item) else 0


@rule
def requisitioned(state: State, unit: Unit, requisition: int) -> bool:
    return unit.side == SQUAD and state.campaign.requisition == requisition


@rule
def armor(state: State, setup: Setup, unit: Unit) -> int:
    """AR (§23), with all that changes it (§5, §19, §24, §27)."""
    rating = unit.ar
    if carries(unit, catalog.PLATING):
        rating += 1
    if unit.pinned:
        rating -= 1
    if unit.exposed:
        rating -= 1
    hulled = knows(unit, catalog.ARMORED_HULL) and bits.has(state.present, unit.slot)
    if hulled and in_cover(state.board, unit.cell):
        rating += 1
    early = state.mission.turn <= setup.house.transport_rounds
    if early and requisitioned(state, unit, catalog.HARDENED_TRANSPORT):
        rating += 1
    return max(rating, 0)


@rule
def mobility(setup: Setup, unit: Unit) -> int:
    """How far a Move goes, in twelfths of an inch (§9, §15, §19)."""
    inches = unit.mobi
    if setup.visibility == catalog.DARK:
        inches -= 1
    if carries(unit, catalog.GENE_FORGED):
        inches += setup.house.gene_forged_mobi
    return max(inches, 0) * (INCH // 2 if unit.prone or is_sustaining(unit) else INCH)


@rule
def gait(setup: Setup, unit: Unit) -> int:
    """NPCs have keys (ruling 13), and Cat Walk ignores difficult terrain (§5)."""
    keys = KEYS if is_threat(setup, unit) else 0
    return keys + (CAT_WALK if knows(unit, catalog.CAT_WALK) else 0)


@rule
def _on_the_stack(state: State) -> int:
    """The units that a pending task is about. A newcomer must not inherit a fallen one's shot."""
    named = 0
    for depth in range(state.depth):
        task = state.stack[depth]
        if stages.PERSONAL[task.stage]:
            named |= only(task.unit)
        if task.target != NONE:
            named |= only(task.target)
    return named


@rule
def vacancy(state: State, setup: Setup, side: int) -> int:
    """A slot for a newcomer, or NONE. A body is cleared away only if there is no other."""
    free = side_of(side) & ~state.present & ~_on_the_stack(state)
    if side == SQUAD or setup.mode == SKIRMISH:
        free &= ~_operators_slots(side)
    if free & ~state.bodies:
        free &= ~state.bodies
    return bits.lowest(free) if free else NONE


@rule
def has_room(state: State, among: int, cell: int) -> bool:
    """Whether a unit can be set down here: clear of `among`, with a path to the objective."""
    return (
        not is_blocked(state.board, cell)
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
    state.present |= only(unit.slot)
    state.fighters |= only_if(is_armed(unit), unit.slot)
    state.sensing |= only_if(carries(unit, catalog.SENSOR_ARRAY), unit.slot)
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
        if comrade.kind == catalog.GRUNT and comrade.group == 0:
            first_group += 1
        if comrade.drone == slot:
            comrade.drone = NONE
    unit = state.units[slot]
    assign(unit, setup.profiles[kind].model)
    unit.slot, unit.side, unit.group = slot, side, 0 if first_group < _GROUP_SIZE else 1  # §20
    unit.unaware = is_threat(setup, unit) and state.mission.alert < catalog.ELEVATED
    state.bodies = without(state.bodies, slot)
    state.unreported = without(state.unreported, slot)
    enter(state, table, unit, cell)
    return slot
