"""Where a unit would be seen, or be fired on."""

from ot_envs.core import bits
from ot_envs.core.bits import members, without
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Int16, scratch

from ..data.setup import Setup
from ..rules.combat.shooting import hands_in_range
from ..rules.combat.stealth import BEAM, in_beam
from ..rules.combat.unseen import as_seen, known_watchers
from ..rules.state import State, Unit
from ..rules.terrain.board import PLACE_COUNT, RADIUS, cell_at, cell_of, distance
from ..rules.terrain.movement import place_of, watches
from ..rules.terrain.shadows import Area, find_seen, find_veils, include
from ..rules.units import side_of, vip


@rule
def onlookers(state: State, side: int) -> int:
    """The foes whose sight matters: all but the VIP."""
    return state.present & side_of(1 - side) & ~vip(state)


@rule
def count_onlookers(state: State, setup: Setup, side: int, counts: Array[Int16]) -> None:
    """For each place on offer, the foes that see it; negative if one of them watches it."""
    veils, offered, seen, watched = scratch(Area), scratch(Area), scratch(Area), scratch(Area)
    watchers, spare, origin = known_watchers(state, side), scratch(Unit), state.origin
    find_veils(state.board, veils)
    for place in range(PLACE_COUNT):
        if state.places[place]:
            include(offered, cell_of(origin, place))
    for slot in members(onlookers(state, side)):
        foe = as_seen(state.units[slot], side, spare)
        find_seen(state.board, veils, foe.cell, offered, seen)
        for y in members(seen.used_rows):
            for x in members(seen.rows[y]):
                counts[place_of(origin, cell_at(x, y))] += 1
        if bits.has(watchers, slot):
            keep_watched(state, setup, foe, seen)
            for y in members(seen.used_rows):
                watched.rows[y] |= seen.rows[y]
    for y in members(offered.used_rows):
        for x in members(watched.rows[y]):
            counts[place_of(origin, cell_at(x, y))] *= -1


@rule
def find_lit(state: State, side: int, lit: Array[Int16]) -> None:
    """The places on offer that lie in a foe's beam. Nobody in Stealth has a flashlight on."""
    for slot in members(state.lit & side_of(1 - side)):
        holder = state.units[slot]
        for place in range(
            PLACE_COUNT if distance(holder.cell, state.origin) <= RADIUS + BEAM else 0
        ):
            if state.places[place] and in_beam(
                state, bits.only(slot), cell_of(state.origin, place)
            ):
                lit[place] = 1


@rule
def keep_watched(state: State, setup: Setup, watcher: Unit, seen: Area) -> None:
    """Of the cells that a unit on Overwatch sees, keep those in its arc and its weapons' range."""
    for y in members(seen.used_rows):
        for x in members(seen.rows[y]):
            cell = cell_at(x, y)
            inches = distance(watcher.cell, cell)
            if not (watches(state, watcher, cell) and hands_in_range(setup, watcher, inches, True)):
                seen.rows[y] = without(seen.rows[y], x)
