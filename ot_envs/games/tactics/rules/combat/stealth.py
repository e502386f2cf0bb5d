"""Stealth (§19), light (§15), and what each side knows of the other's whereabouts."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.bits import members, only, without
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import check
from ..flow import stages
from ..state import State, Unit
from ..terrain.board import CELLS, DOOR, distance, in_arc, in_cover, sees
from ..units import carries, closest, foes, hidden_from, in_sight, side_of, standing_on, vip, within

BEAM, EARSHOT, SENSOR_RANGE, GLARE = 6, 6, 12, 12  # inches
_DARKNESS = np.array([0, 1, 2, -1])  # by visibility: what it takes from a roll to see or shoot


@rule
def give_away(unit: Unit) -> None:
    """The other side learns where the unit is (ruling 15). It may still be in Stealth."""
    unit.seen_at, unit.drift = unit.cell, 0


@rule
def conceal(state: State, table: Table, unit: Unit) -> None:
    """Enter Stealth (§19)."""
    state.stealthed |= only(unit.slot)
    state.lit = without(state.lit, unit.slot)
    unit.ambush = unit.was_hidden = True
    report(table, events.HID, unit.slot)


@rule
def expose(state: State, table: Table, unit: Unit) -> None:
    """End a unit's Stealth (§19)."""
    if bits.has(state.stealthed, unit.slot):
        state.stealthed = without(state.stealthed, unit.slot)
        unit.ambush, unit.hidden_for = False, 0
        give_away(unit)
        report(table, events.FOUND, unit.slot, unit.cell)


@rule
def ambush_bonus(unit: Unit) -> int:
    """For the first attack from Stealth (§19)."""
    return 2 if unit.ambush else 0


@rule
def fumble(state: State, table: Table, unit: Unit) -> None:
    """A failed TACT check in an enemy's sight ends Stealth (§19)."""
    hostile = foes(state, unit) & ~vip(state)
    if bits.has(state.stealthed, unit.slot) and in_sight(state, hostile, unit.cell):
        expose(state, table, unit)


@rule
def hide(state: State, setup: Setup, table: Table, unit: Unit) -> None:
    """TACT 4+ (§9), or no roll for a Ghost that has hidden before (ruling 12)."""
    if unit.kind == catalog.INFILTRATOR and unit.was_hidden:  # Ghost
        conceal(state, table, unit)
    else:
        check(state, setup, stages.HIDE_ROLL, unit, catalog.TACT, 0)


@rule
def search(state: State, setup: Setup, unit: Unit) -> None:
    """OPINT 4+, with the light's modifier (§15, ruling 15)."""
    check(state, setup, stages.SEARCH_ROLL, unit, catalog.OPINT, -_darkness(setup))


@rule
def find(state: State, table: Table, unit: Unit) -> None:
    """A search ends the nearest Stealth in sight (ruling 15)."""
    seen = in_sight(state, foes(state, unit) & state.stealthed, unit.cell)
    if seen:
        expose(state, table, state.units[closest(state, seen, unit.cell)])


@rule
def _darkness(setup: Setup) -> int:
    return wide(_DARKNESS[setup.visibility])


@rule
def in_beam(state: State, holders: int, cell: int) -> bool:
    """A flashlight lights a 6-inch cone (§15)."""
    for slot in members(holders & state.lit):
        holder = state.units[slot]
        near = distance(holder.cell, cell) <= BEAM and in_arc(holder.cell, holder.beam, cell, False)
        if near and sees(state.board, holder.cell, cell):
            return True
    return False


@rule
def light_bonus(state: State, setup: Setup, unit: Unit, cell: int) -> int:
    """What the light does to a shot at this cell (§15)."""
    if setup.visibility == catalog.NORMAL:
        return 0
    if setup.visibility == catalog.BRIGHT:
        return 1 if distance(unit.cell, cell) > GLARE else 0
    if carries(unit, catalog.GOGGLES) or in_beam(state, state.present, cell):
        return 0
    return -_darkness(setup)


@rule
def creep(state: State, table: Table, unit: Unit) -> None:
    """A step in a beam, or in the open near an alert enemy, ends Stealth (§15, §19)."""
    seen = in_beam(state, foes(state, unit), unit.cell)
    if not in_cover(state.board, unit.cell):
        for slot in members(within(state, foes(state, unit) & ~vip(state), unit.cell, EARSHOT)):
            foe = state.units[slot]
            seen = seen or (not foe.unaware and sees(state.board, foe.cell, unit.cell))
    if seen:
        expose(state, table, unit)


@rule
def sensed(state: State, side: int, cell: int) -> bool:
    """By a Sensor Array (§24)."""
    return within(state, state.sensing & side_of(side), cell, SENSOR_RANGE) != 0


@rule
def sweep(state: State, table: Table) -> None:
    """Flashlights end Stealth; a Sensor Array only follows it (§15, §24)."""
    for slot in members(state.stealthed):
        unit = state.units[slot]
        if in_beam(state, foes(state, unit), unit.cell):
            expose(state, table, unit)
        elif sensed(state, 1 - unit.side, unit.cell):
            give_away(unit)


@rule
def scatter_hidden(state: State, table: Table, side: int) -> None:
    """Put each foe that `side` has lost track of somewhere that it could have reached."""
    unplaced = hidden_from(state, side)
    for slot in members(unplaced):
        unit, cell, reach = state.units[slot], NONE, state.units[slot].drift
        while cell == NONE:  # the others may have taken every cell nearby
            cell = _hiding_place(state, table, unit, state.present & ~unplaced, reach)
            reach += 1
        unit.cell = cell
        unplaced = without(unplaced, slot)


@rule
def _hiding_place(state: State, table: Table, unit: Unit, placed: int, reach: int) -> int:
    count = ticket = 0
    for _ in range(2):  # count the places, then find the one drawn
        for cell in range(CELLS):
            if (
                state.board.terrain[cell] < DOOR
                and distance(unit.seen_at, cell) <= reach
                and standing_on(state, placed, cell) == NONE
                and (reach > unit.drift or not sensed(state, 1 - unit.side, cell))
            ):
                count += 1
                if count == ticket:
                    return cell
        if count:
            count, ticket = 0, roll(table, count)
    return NONE
