"""Grenades, smoke and the EMP Device (§13, §22)."""

from ot_envs.core import bits
from ot_envs.core.bits import members, without
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import actions, events
from ..checks import check, passed
from ..flow import stages
from ..flow.stages import push, push_blast, push_wound
from ..state import State, Task, Unit
from ..terrain.board import (
    CELLS,
    PLACE_COUNT,
    PLACES_WITHIN,
    SOLID,
    STEPS,
    cell_of,
    clear_line,
    distance,
    is_blocked,
    is_solid_from,
    sees,
    smoke_rounds,
)
from ..terrain.paths import squeezed
from ..units import caught, is_machine, is_threat, knows, side_of, within
from . import stealth
from .melee import penetrates

_SMOKE_ROUNDS = 2


@rule
def survey(state: State, unit: Unit) -> None:
    """Where a grenade can be thrown (§13, §22)."""
    state.origin = unit.cell
    for place in range(PLACE_COUNT):
        state.places[place] = False
    for place in range(PLACES_WITHIN[catalog.SHORT_RANGE]):
        cell = cell_of(unit.cell, place)
        state.places[place] = not is_blocked(state.board, cell) and sees(
            state.board, unit.cell, cell
        )


@rule
def throw(state: State, setup: Setup, unit: Unit, action: int, cell: int) -> None:
    """TACT 4+, at a place in sight (§13)."""
    unit.carried = without(unit.carried, action - actions.THROW)
    unit.has_thrown, unit.from_stealth = True, bits.has(state.stealthed, unit.slot)
    attempt = check(state, setup, stages.THROW_ROLL, unit, catalog.TACT, 0)
    attempt.action, attempt.cell = action, cell


@rule
def land(state: State, setup: Setup, table: Table, task: Task) -> None:
    """A failed throw scatters D3 inches, or D6 on a natural 1 (§13)."""
    unit, cell, item = state.units[task.unit], task.cell, task.action - actions.THROW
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
        _billow(state, cell)


@rule
def _billow(state: State, centre: int) -> None:
    """Smoke fills the blast's radius (§22), but walls stop it (ruling 2)."""
    state.mission.smoke = _SMOKE_ROUNDS
    for place in range(PLACES_WITHIN[catalog.BLAST_RADIUS]):
        cell = cell_of(centre, place)
        if not is_blocked(state.board, cell) and clear_line(state.board, centre, cell, SOLID):
            _set_smoke(state, cell, _SMOKE_ROUNDS)


@rule
def _scatter(state: State, start: int, direction: int, inches: int) -> int:
    """It stops at a wall, a building or the board's edge (rulings 2, 7)."""
    cell = start
    while distance(start, cell) < inches and not squeezed(state.board, cell, direction):
        onto = cell + wide(STEPS[direction])
        too_far = cell != start and distance(start, onto) > inches
        if too_far or is_solid_from(state.board, cell, onto):
            break
        cell = onto
    return cell


@rule
def explode(state: State, unit: Unit, cell: int, perfect: bool) -> None:
    """A frag is heard like gunfire (ruling 14)."""
    push(state, stages.ALERT, unit.slot).cause = catalog.GUNFIRE
    push_blast(state, unit.slot, caught(state, cell, catalog.BLAST_RADIUS), perfect)


@rule
def blast(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Deal with the next victim, friends first (ruling 7). A perfect throw needs no armor check."""
    victims = task.waiting & state.present
    if victims:
        own = victims & side_of(state.units[task.unit].side)
        victim = state.units[bits.lowest(own or victims)]
        push_blast(state, task.unit, without(victims, victim.slot), task.mortal)
        stealth.give_away(victim)
        if victim.side != state.units[task.unit].side:
            victim.attacker, victim.unaware = task.unit, False
        if task.mortal or penetrates(state, setup, table, victim):
            push_wound(state, victim.slot, task.unit, task.mortal)


@rule
def _pulse(state: State, setup: Setup, unit: Unit, cell: int) -> None:
    """The EMP Device (§5) stops machines, and ruins electronics and radios, through walls."""
    radius = catalog.BLAST_RADIUS * (2 if knows(unit, catalog.EMP_DISCIPLINE) else 1)
    struck = within(state, state.present, cell, radius)
    state.lit &= ~struck
    state.sensing &= ~struck
    for slot in members(struck):
        victim = state.units[slot]
        stealth.locate(victim)
        victim.carried &= ~catalog.ELECTRONICS
        state.mission.comms_down = state.mission.comms_down or is_threat(setup, victim)
        if is_machine(victim):
            push(state, stages.OUT, slot).source = unit.slot


@rule
def thin_smoke(state: State) -> None:
    """A cloud lasts two rounds (§22)."""
    if state.mission.smoke:
        state.mission.smoke -= 1
        for cell in range(CELLS):
            _set_smoke(state, cell, max(smoke_rounds(state.board, cell) - 1, 0))


@inlined
def _set_smoke(state: State, cell: int, rounds: int) -> None:
    state.board.veil[cell] += rounds - smoke_rounds(state.board, cell)
