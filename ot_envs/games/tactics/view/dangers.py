"""Where a unit would be seen, or be fired on."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only_if, without
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Int16, scratch, wide

from ..data.setup import Setup
from ..rules.combat.shooting import hands_in_range
from ..rules.combat.stealth import BEAM, EARSHOT, in_beam, step_shows
from ..rules.combat.unseen import as_seen, known_watchers
from ..rules.flow import stages
from ..rules.state import State, Unit
from ..rules.terrain.board import (
    PLACE_COUNT,
    RADIUS,
    STEPS,
    cell_at,
    cell_of,
    distance,
    in_cover,
)
from ..rules.terrain.movement import place_of, watches
from ..rules.terrain.shadows import Area, find_seen, find_veils, include
from ..rules.units import side_of, targets, vip, within
from .features import Observation

_GIVEN_AWAY, _HIDING_PLACE = 1, -1


@rule
def onlookers(state: State, side: int) -> int:
    """The foes whose sight matters: all but the VIP."""
    return state.present & side_of(1 - side) & ~vip(state)


@rule
def observe_dangers(state: State, setup: Setup, unit: Unit, out: Observation) -> None:
    """Fill in `seen_by` and `exposure` for each place on offer."""
    creeping = bits.has(state.stealthed, unit.slot) and state.task.stage >= stages.MOVEMENT
    _count_onlookers(state, setup, unit.side, not creeping, out)
    if creeping:
        _follow_paths(state, unit, out.exposure)
    else:
        _find_beams_and_hiding_places(state, unit, out)


@rule
def _count_onlookers(
    state: State, setup: Setup, side: int, noticeable: bool, out: Observation
) -> None:
    veils, offered, seen, watched = scratch(Area), scratch(Area), scratch(Area), scratch(Area)
    watchers, spare, origin = known_watchers(state, side), scratch(Unit), state.origin
    find_veils(state.board, veils)
    for place in range(PLACE_COUNT):
        if state.places[place]:
            include(offered, cell_of(origin, place))
    for slot in members(onlookers(state, side)):
        foe = as_seen(state.units[slot], side, spare)
        find_seen(state.board, veils, foe.cell, offered, seen)
        may_notice = noticeable and foe.unaware
        for y in members(seen.used_rows):
            for x in members(seen.rows[y]):
                cell = cell_at(x, y)
                out.seen_by[place_of(origin, cell)] += 1
                if may_notice and distance(foe.cell, cell) <= setup.house.notice_range:
                    out.exposure[place_of(origin, cell)] = _GIVEN_AWAY
        if bits.has(watchers, slot):
            keep_watched(state, setup, foe, seen)
            for y in members(seen.used_rows):
                watched.rows[y] |= seen.rows[y]
    for y in members(offered.used_rows):
        for x in members(watched.rows[y]):
            out.seen_by[place_of(origin, cell_at(x, y))] *= -1


@rule
def _follow_paths(state: State, unit: Unit, exposure: Array[Int16]) -> None:
    """Mark each place to which a step on the way would end Stealth, as far as its side knows."""
    near, origin = 0, state.origin
    for slot in members(targets(state, unit)):
        foe = state.units[slot]
        keen = not foe.unaware or bits.has(state.lit, slot)
        near |= only_if(keen and distance(foe.cell, origin) <= RADIUS + max(BEAM, EARSHOT), slot)
    for place in range(PLACE_COUNT if near else 0):
        cell = cell_of(origin, place) if state.places[place] else origin
        while cell != origin and not step_shows(state, near, cell):
            cell -= wide(STEPS[state.came[place_of(origin, cell)]])
        if cell != origin:
            exposure[place] = _GIVEN_AWAY


@rule
def _find_beams_and_hiding_places(state: State, unit: Unit, out: Observation) -> None:
    """Nobody in Stealth has a flashlight on, so every beam is known."""
    holders = within(state, state.lit & side_of(1 - unit.side), state.origin, RADIUS + BEAM)
    for place in range(PLACE_COUNT):
        if state.places[place]:
            cell = cell_of(state.origin, place)
            if holders and in_beam(state, holders, cell):
                out.exposure[place] = _GIVEN_AWAY
            elif not out.seen_by[place] and in_cover(state.board, cell):
                out.exposure[place] = _HIDING_PLACE


@rule
def keep_watched(state: State, setup: Setup, watcher: Unit, seen: Area) -> None:
    """Of the cells that a unit on Overwatch sees, keep those in its arc and its weapons' range."""
    for y in members(seen.used_rows):
        for x in members(seen.rows[y]):
            cell = cell_at(x, y)
            inches = distance(watcher.cell, cell)
            if not (watches(state, watcher, cell) and hands_in_range(setup, watcher, inches, True)):
                seen.rows[y] = without(seen.rows[y], x)
