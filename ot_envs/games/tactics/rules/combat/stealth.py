"""Stealth (§19), light (§15), and what each side knows of the other's whereabouts."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.bits import members, only, without
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import GM, SKIRMISH
from ...data.setup import Setup
from .. import events
from ..checks import check
from ..flow import stages
from ..state import State, Task, Unit
from ..terrain.board import distance, in_arc, in_cover, sees
from ..terrain.paths import INCH
from ..units import carries, closest, foes, in_sight, side_of, vip, within

BEAM, EARSHOT, SENSOR_RANGE, GLARE = 6, 6, 12, 12  # inches
_FREE_MOVE = 3  # inches: Clean Break (§5), or breaking free (§12)
_DARKNESS = np.array([0, 1, 2, -1])  # by visibility: what it takes from a roll to see or shoot


@rule
def locate(unit: Unit) -> None:
    """The other side learns where the unit is, and no more (ruling 15)."""
    unit.seen_at, unit.drift = unit.cell, 0


@rule
def give_away(unit: Unit) -> None:
    """The other side sees the unit as it is (ruling 15). It may still be in Stealth."""
    locate(unit)
    unit.unseen = False


@rule
def act_openly(unit: Unit, cost: int) -> None:
    give_away(unit)
    unit.unaccounted = max(unit.unaccounted - cost, 0)


@rule
def lose_track(state: State, setup: Setup, unit: Unit) -> None:
    """A unit in Stealth has the chance to act unseen (ruling 15).

    Only the chance may count, and never what it does with it, or that would show.
    """
    if not bits.has(state.stealthed, unit.slot):
        return
    if not unit.unseen:
        unit.unseen = True
        _take_glimpse(unit)
    if sensed(state, 1 - unit.side, unit.cell):
        locate(unit)
    elif not unit.drift:
        unit.drift = _reach(setup, unit)


@rule
def _reach(setup: Setup, unit: Unit) -> int:
    """The most inches that an activation can take it: two Moves, or a Move and a free one."""
    forged = setup.house.gene_forged_mobi if carries(unit, catalog.GENE_FORGED) else 0
    return 2 * max(unit.mobi + forged, _FREE_MOVE)


@rule
def _take_glimpse(unit: Unit) -> None:
    """`unseen.forget` goes back to it."""
    seen = unit.glimpse
    seen.prone, seen.aimed, seen.edge, seen.may_watch = unit.prone, unit.aimed, unit.edge, False
    seen.improvised, seen.cheap_watch, seen.lost = unit.improvised, unit.cheap_watch, unit.lost
    for hand in range(2):
        seen.jammed[hand], seen.stressed[hand] = unit.jammed[hand], unit.stressed[hand]


@rule
def begin_unseen(state: State, setup: Setup, unit: Unit, most_actions: int) -> None:
    """An activation begins. One that was already unseen may have lost an action in secret."""
    if bits.has(state.stealthed, unit.slot):
        unit.unaccounted = most_actions if unit.unseen else unit.actions
        if unit.drift:
            unit.drift += _reach(setup, unit)
        lose_track(state, setup, unit)
        unit.glimpse.may_watch, unit.glimpse.lost = unit.unaccounted > 1, 0


@rule
def end_unseen(state: State, setup: Setup, unit: Unit) -> None:
    """An activation ends. Its place stays known only if it was seen to spend every action."""
    if unit.unaccounted:
        lose_track(state, setup, unit)
        unit.unaccounted = 0


@rule
def bluffs(state: State, setup: Setup, unit: Unit) -> bool:
    """Whether it is asked to act with nothing left, lest the other seat learn that it has none."""
    just_seen = bits.has(state.stealthed, unit.slot) and not unit.unseen
    return just_seen and unit.unaccounted > 0 and setup.mode in (SKIRMISH, GM)


@rule
def before_asking(state: State, setup: Setup, task: Task) -> None:
    """An Overwatch that stops a move gives the watcher away, even if it holds fire (ruling 15)."""
    unit = state.units[task.unit]
    if task.stage == stages.WATCH:
        give_away(unit)
    elif task.stage == stages.ACTION and unit.unaccounted:
        lose_track(state, setup, unit)


@rule
def conceal(state: State, table: Table, unit: Unit) -> None:
    """Enter Stealth (§19)."""
    if not bits.has(state.stealthed, unit.slot):
        unit.unaccounted = unit.actions + (1 if unit.stride >= INCH else 0)
    state.stealthed |= only(unit.slot)
    state.lit = without(state.lit, unit.slot)
    unit.ambush = unit.was_hidden = True
    report(table, events.HID, unit.slot)


@rule
def expose(state: State, table: Table, unit: Unit) -> None:
    """End a unit's Stealth (§19)."""
    if bits.has(state.stealthed, unit.slot):
        state.stealthed = without(state.stealthed, unit.slot)
        unit.ambush, unit.hidden_for, unit.unaccounted = False, 0, 0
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
        if in_cone(holder, cell) and sees(state.board, holder.cell, cell):
            return True
    return False


@rule
def in_cone(holder: Unit, cell: int) -> bool:
    return distance(holder.cell, cell) <= BEAM and in_arc(holder.cell, holder.beam, cell, False)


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
    if step_shows(state, foes(state, unit), unit.cell):
        expose(state, table, unit)


@rule
def step_shows(state: State, enemies: int, cell: int) -> bool:
    """A step in a beam, or in the open near an alert enemy, ends Stealth (§15, §19)."""
    if not in_cover(state.board, cell):
        for slot in members(within(state, enemies & ~vip(state), cell, EARSHOT)):
            foe = state.units[slot]
            if not foe.unaware and sees(state.board, foe.cell, cell):
                return True
    return in_beam(state, enemies, cell)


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
            locate(unit)
