"""Grenades, smoke and the EMP Device (§13, §22)."""

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import check, passed
from ..flow import stages
from ..flow.stages import push, top
from ..state import State, Task, Unit
from ..terrain.board import (
    CELLS,
    DOOR,
    PLACE_COUNT,
    PLACES_WITHIN,
    SOLID,
    STEPS,
    cell_of,
    distance,
    sees,
)
from ..terrain.paths import squeezed
from ..units import caught, is_machine, is_threat, knows, side_of, within
from . import stealth
from .melee import penetrates

_SMOKE_ROUNDS = 2


@rule
def survey(state: State, unit: Unit) -> None:
    """Where a grenade can be thrown."""
    state.origin = unit.cell
    for place in range(PLACE_COUNT):
        state.places[place] = False
    for place in range(PLACES_WITHIN[catalog.SHORT_RANGE]):
        cell = cell_of(unit.cell, place)
        state.places[place] = state.board.terrain[cell] < DOOR and sees(
            state.board, unit.cell, cell
        )


@rule
def throw(state: State, setup: Setup, unit: Unit, item: int, cell: int) -> None:
    unit.carried &= ~(1 << item)
    unit.has_thrown, unit.from_stealth = True, bits.has(state.stealthed, unit.slot)
    check(state, setup, stages.THROW_ROLL, unit, cell, catalog.TACT, 0)
    top(state).value = item


@rule
def land(state: State, setup: Setup, table: Table, task: Task) -> None:
    unit, cell, item = state.units[task.unit], task.target, task.value
    if not passed(task):
        inches, direction = roll(table, 6 if task.face == 1 else 3), roll(table, len(STEPS)) - 1
        cell = _scatter(state, cell, direction, inches)
    report(table, events.LANDED, item, cell)
    if item == catalog.FRAG:
        stealth.expose(state, table, unit)
        explode(state, unit, cell, task.face == 6)
    elif item == catalog.EMP:
        _pulse(state, setup, unit, cell)
    else:
        state.mission.smoke = _SMOKE_ROUNDS
        for place in range(PLACES_WITHIN[catalog.BLAST_RADIUS]):
            smoked = cell_of(cell, place)
            state.board.veil[smoked] = wide(state.board.veil[smoked]) & SOLID | _SMOKE_ROUNDS


@rule
def _scatter(state: State, start: int, direction: int, inches: int) -> int:
    """It stops at a wall or the table's edge."""
    cell = start
    while distance(start, cell) < inches and not squeezed(state.board, cell, direction):
        onto = cell + wide(STEPS[direction])
        if state.board.terrain[onto] >= DOOR or (cell != start and distance(start, onto) > inches):
            break
        cell = onto
    return cell


@rule
def explode(state: State, unit: Unit, cell: int, perfect: bool) -> None:
    push(state, stages.ALERT, unit.slot, NONE, catalog.GUNFIRE)
    push(state, stages.BLAST, unit.slot, caught(state, cell, catalog.BLAST_RADIUS), wide(perfect))


@rule
def blast(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Deal with the next victim, friends first. A perfect throw needs no armor check."""
    victims = task.target & state.present
    if victims:
        own = victims & side_of(state.units[task.unit].side)
        victim = state.units[bits.lowest(own or victims)]
        push(state, stages.BLAST, task.unit, victims & ~(1 << victim.slot), task.value)
        stealth.give_away(victim)
        if victim.side != state.units[task.unit].side:
            victim.attacker, victim.unaware = task.unit, False
        if task.value or penetrates(state, setup, table, victim):
            push(state, stages.WOUND, victim.slot, task.unit, task.value)


@rule
def _pulse(state: State, setup: Setup, unit: Unit, cell: int) -> None:
    """Stops machines, and ruins electronic gear and guards' radios, through walls."""
    radius = catalog.BLAST_RADIUS * (2 if knows(unit, catalog.EMP_DISCIPLINE) else 1)
    struck = within(state, state.present, cell, radius)
    state.lit &= ~struck
    state.sensing &= ~struck
    for slot in members(struck):
        victim = state.units[slot]
        victim.carried &= ~catalog.ELECTRONICS
        state.mission.comms_down = state.mission.comms_down or is_threat(setup, victim)
        if is_machine(victim):
            push(state, stages.OUT, slot, unit.slot, 0)


@rule
def thin_smoke(state: State) -> None:
    if state.mission.smoke:
        state.mission.smoke -= 1
        for cell in range(CELLS):
            veil = wide(state.board.veil[cell])
            state.board.veil[cell] = veil - wide(veil % SOLID > 0)
