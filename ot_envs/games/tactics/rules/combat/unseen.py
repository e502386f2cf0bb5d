"""What a side cannot know of its foes in Stealth (ruling 15): leaving it out, and guessing it."""

from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.dice import roll
from ot_envs.core.jit import rule
from ot_envs.core.records import assign, clear
from ot_envs.core.spec import NONE, OVER
from ot_envs.core.table import Table

from ...data.setup import Setup
from ..flow import stages
from ..flow.stages import push, top
from ..mission.objectives import holder
from ..state import State, Unit
from ..terrain.board import CELLS, DIRECTIONS, distance, is_blocked
from ..units import hidden_from, side_of, standing_on
from .stealth import sensed

_WATCH_ODDS = 3  # a guess puts one in this many on Overwatch, of those that could be
_IN_ITS_ACTIVATION = (stages.ACTION, stages.TARGET, stages.MOVEMENT, stages.EDGE)


@rule
def unseen_by(state: State, side: int) -> int:
    """The foes that may have acted since the side last saw them."""
    found = 0
    for slot in members(state.stealthed & side_of(1 - side)):
        found |= only_if(state.units[slot].unseen, slot)
    return found


@rule
def known_watchers(state: State, side: int) -> int:
    """An Overwatch is public, unless it was set unseen."""
    return state.watching & ~unseen_by(state, side)


@rule
def knows_holder(state: State, setup: Setup, side: int) -> bool:
    """Who has held the Objective zone is no secret, unless a hidden foe could have been in it."""
    for slot in members(hidden_from(state, side)):
        unit = state.units[slot]
        inches = distance(unit.seen_at, state.board.objective)
        if inches <= unit.drift + setup.house.objective_radius:
            return False
    return True


@rule
def as_seen(unit: Unit, side: int, spare: Unit) -> Unit:
    """The unit as a side knows it: itself, or else a copy in `spare` without its secrets."""
    if unit.side == side or not (unit.unseen or unit.unaccounted):
        return unit
    assign(spare, unit)
    forget(spare)
    return spare


@rule
def forget(unit: Unit) -> None:
    """Undo whatever the unit has done unseen. Even a shot leaves open how much else it did."""
    if unit.unseen or unit.unaccounted:
        unit.actions, unit.stride = unit.unaccounted, 0
        unit.acted = unit.moved = unit.may_resume = unit.stopped = False
        unit.first_through = unit.kicked_in = False
    if unit.unseen:
        seen = unit.glimpse
        unit.cell, unit.arc, unit.locked, unit.escorting = unit.seen_at, 0, False, False
        unit.prone, unit.aimed, unit.edge, unit.lost = seen.prone, seen.aimed, seen.edge, seen.lost
        unit.improvised, unit.cheap_watch = seen.improvised, seen.cheap_watch
        for hand in range(2):
            unit.jammed[hand], unit.stressed[hand] = seen.jammed[hand], seen.stressed[hand]


@rule
def redraw(state: State, setup: Setup, table: Table, side: int) -> None:
    """Replace what the side's unseen foes have done with something that they could have done."""
    unplaced = hidden_from(state, side)
    for slot in members(state.stealthed & side_of(1 - side)):
        forget(state.units[slot])
    for slot in members(unseen_by(state, side)):
        unit = state.units[slot]
        state.watching = without(state.watching, slot)
        if unit.unaccounted:  # its activation is under way
            _ask_afresh(state, slot)
        elif unit.glimpse.may_watch and roll(table, _WATCH_ODDS) == 1:
            state.watching |= only(slot)
            unit.arc = roll(table, len(DIRECTIONS)) - 1
    for slot in members(unplaced):
        unit, cell, reach = state.units[slot], NONE, state.units[slot].drift
        while cell == NONE:  # the others may have taken every cell nearby
            cell = _hiding_place(state, table, unit, state.present & ~unplaced, reach)
            reach += 1
        unit.cell = cell
        unplaced = without(unplaced, slot)
    if not knows_holder(state, setup, side):
        mission, holding = state.mission, holder(state, setup)
        mission.held = 1 if holding == mission.attacker else 0
        if setup.house.zone_stays_held:
            mission.last_holder = holding


@rule
def _ask_afresh(state: State, slot: int) -> None:
    """The question that an unseen unit is being asked tells how far its activation has got."""
    if state.to_move != OVER and state.task.unit == slot and state.task.stage in _IN_ITS_ACTIVATION:
        while top(state).stage != stages.FINISH:
            _drop(state)
        assign(state.task, push(state, stages.ACTION, slot))
        _drop(state)


@rule
def _drop(state: State) -> None:
    clear(top(state))
    state.depth -= 1


@rule
def _hiding_place(state: State, table: Table, unit: Unit, placed: int, reach: int) -> int:
    count = ticket = 0
    for _ in range(2):  # count the places, then find the one drawn
        for cell in range(CELLS):
            if (
                not is_blocked(state.board, cell)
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
