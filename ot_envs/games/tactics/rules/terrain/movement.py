"""Moving (§9, §14): where a unit can go, and what happens on the way."""

from typing import Annotated

import numpy as np

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Record, scratch, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import check, tell
from ..combat import stealth
from ..combat.shooting import hands_for
from ..flow import stages
from ..flow.stages import push, push_move, push_wound
from ..state import State, Task, Unit
from ..units import (
    beside,
    engaged_with,
    foes,
    gait,
    hidden_from,
    knows,
    mobility,
    opponents,
    standing_on,
    vip,
    within,
)
from .board import (
    BREACH,
    DOOR,
    DOORWAY,
    OFF_BOARD,
    OPENINGS,
    PLACE_COUNT,
    PLACES,
    PLACES_WITHIN,
    RADIUS,
    ROOF,
    STEPS,
    THRESHOLD,
    cell_of,
    column,
    cover,
    distance,
    height,
    in_arc,
    in_contact,
    is_any,
    is_blocked,
    lay,
    row,
    sees,
)
from .paths import FAR, INCH, Field, Search, spread, squeezed, step_cost

LEG = RADIUS * INCH  # the most that one choice of destination covers
DASH = 3 * INCH  # Take Cover, breaking free and Clean Break
_PUSH, _FALL = 2, 3  # inches
_PLACE_AT = np.zeros((2 * RADIUS + 1, 2 * RADIUS + 1), np.int64)
for _place, (_east, _south) in enumerate(PLACES):
    _PLACE_AT[_south + RADIUS, _east + RADIUS] = _place


class _Path(Record):
    length: int
    steps: Annotated[Array[int], RADIUS]  # directions, the last step first


@rule
def place_of(origin: int, cell: int) -> int:
    return wide(_PLACE_AT[row(cell) - row(origin) + RADIUS, column(cell) - column(origin) + RADIUS])


@rule
def is_held(state: State, unit: Unit) -> bool:
    """The loser of a Fight stays in contact (§12, ruling 6)."""
    return unit.locked and engaged_with(state, unit) != 0


@rule
def _escorted(state: State, unit: Unit) -> int:
    """The VIP as a set, if it follows the unit's steps (§25)."""
    return beside(state, vip(state), unit.cell) if unit.escorting else 0


@rule
def obstacles(state: State, unit: Unit) -> int:
    """The units that it knows to be in its way (ruling 1). An escort swaps with the VIP."""
    return state.present & ~hidden_from(state, unit.side) & ~_escorted(state, unit)


@rule
def explore(
    state: State, setup: Setup, unit: Unit, allowance: int, field: Field, work: Search
) -> None:
    """Afterwards, `field.left` is above 0 exactly where the unit can get to."""
    in_the_way = without(obstacles(state, unit), unit.slot)
    for slot in members(in_the_way):
        field.left[state.units[slot].cell] = FAR
    spread(state.board, gait(setup, unit), unit.cell, allowance, field, work)
    for slot in members(in_the_way):
        field.left[state.units[slot].cell] = 0


@rule
def can_charge(state: State, setup: Setup, unit: Unit) -> int:
    """The foes that a Fight action can get into contact with (§12)."""
    allowance = (
        0 if unit.pinned or unit.shot_heavy or is_held(state, unit) else mobility(setup, unit)
    )
    near = within(state, opponents(state, unit), unit.cell, allowance // INCH + 2)
    if not near:
        return 0
    field = scratch(Field)
    explore(state, setup, unit, allowance, field, scratch(Search))
    reached = 0
    for slot in members(near):
        foe = state.units[slot].cell
        for direction in range(len(STEPS)):
            cell = foe + wide(STEPS[direction])
            reached |= only_if(field.left[cell] > 0 and in_contact(state.board, cell, foe), slot)
    return reached


@rule
def survey(state: State, setup: Setup, task: Task) -> None:
    """Work out the answers to a question of where to move."""
    unit, field, work = state.units[task.unit], scratch(Field), scratch(Search)
    taking_cover = task.stage == stages.COVER or task.stage == stages.REACTION
    allowance = min(DASH, mobility(setup, unit)) if taking_cover else min(task.allowance, LEG)
    explore(state, setup, unit, allowance, field, work)
    state.origin, state.choices = unit.cell, 0
    for place in range(PLACE_COUNT):
        state.places[place] = False
    for place in range(PLACES_WITHIN[(allowance + INCH - 1) // INCH]):
        cell = cell_of(unit.cell, place)
        state.places[place] = field.left[cell] > 0
        state.came[place] = work.came[cell]
    if taking_cover:
        _keep_nearest_cover(state, field, state.units[task.target].cell)
    elif task.stage == stages.CHARGE:
        _keep_contact(state, state.units[task.target].cell)


@rule
def _shelter(state: State, cell: int, shooter: int) -> int:
    return cover(state.board, cell, shooter) if sees(state.board, shooter, cell) else 3


@rule
def _keep_nearest_cover(state: State, field: Field, shooter: int) -> None:
    """Cover is any place that shelters the unit better than where it stands (§10, ruling 10)."""
    now, most_left = _shelter(state, state.origin, shooter), 0
    for place in range(PLACES_WITHIN[DASH // INCH]):
        cell = cell_of(state.origin, place)
        if state.places[place] and field.left[cell] >= most_left:
            state.places[place] = _shelter(state, cell, shooter) > now
            most_left = wide(field.left[cell]) if state.places[place] else most_left
    for place in range(PLACES_WITHIN[DASH // INCH]):
        nearest = field.left[cell_of(state.origin, place)] == most_left
        state.places[place] = state.places[place] and nearest
        if state.places[place]:
            state.choices += 1
    state.places[0] = not state.choices


@rule
def _keep_contact(state: State, foe: int) -> None:
    """Where contact is more than one leg away, or has been cut off, any place will do."""
    for place in range(PLACE_COUNT):
        if state.places[place] and in_contact(state.board, cell_of(state.origin, place), foe):
            state.choices += 1
    for place in range(PLACE_COUNT if state.choices else 0):
        state.places[place] = state.places[place] and in_contact(
            state.board, cell_of(state.origin, place), foe
        )


@rule
def walk(state: State, setup: Setup, table: Table, task: Task, place: int) -> None:
    """Follow the cheapest path to a place (ruling 1), until something stops the unit."""
    unit, path = state.units[task.unit], scratch(_Path)
    cell = cell_of(state.origin, place)
    while cell != state.origin:
        direction = wide(state.came[place_of(state.origin, cell)])
        path.steps[path.length] = direction
        path.length += 1
        cell -= wide(STEPS[direction])
    left, watchers = task.allowance, 0
    while path.length and not watchers:
        direction = path.steps[path.length - 1]
        cost = step_cost(state.board, gait(setup, unit), unit.cell, direction)
        if not step_onto(state, table, unit, unit.cell + wide(STEPS[direction])):
            break
        left -= cost
        path.length -= 1
        watchers = triggered(state, setup, unit) if task.stage != stages.COVER else 0
    if not unit.escorting:
        stealth.lose_track(state, setup, unit)
    unfinished = path.length > 0 or (place != 0 and task.allowance > LEG)
    halt(
        state, table, task, state.origin, left, unfinished and task.stage != stages.COVER, watchers
    )


@rule
def halt(
    state: State, table: Table, task: Task, start: int, left: int, unfinished: bool, watchers: int
) -> None:
    """End a leg. Overwatch fires first; then an unfinished move chooses again (ruling 11)."""
    unit = state.units[task.unit]
    if left != task.allowance:
        tell(table, unit, events.MOVED, unit.cell)
    if task.stage == stages.MOVEMENT and unit.stride:
        unit.stride = left
    if unfinished and left >= INCH:
        push_move(state, task.stage, unit.slot, task.target, left)
    for slot in members(watchers):
        push(state, stages.WATCH, slot).target = unit.slot
    push(state, stages.LOOK, unit.slot).start = start


@rule
def step_onto(state: State, table: Table, unit: Unit, cell: int) -> bool:
    """One step, and all that moving ends (§5, §19). False if somebody turns out to be there."""
    blocker = standing_on(state, state.present & ~_escorted(state, unit), cell)
    if blocker != NONE:
        stealth.locate(state.units[blocker])
        return False
    if _escorted(state, unit):
        follower = state.units[state.mission.quarry]
        follower.cell = follower.seen_at = unit.cell
    terrain = state.board.terrain[cell]
    if terrain in (DOORWAY, BREACH, DOOR):
        unit.first_through, unit.kicked_in = True, unit.kicked_in or terrain == BREACH
        lay(state.board, cell, THRESHOLD)
    unit.cell, unit.moved = cell, True
    unit.aimed = unit.locked = False
    state.watching = without(state.watching, unit.slot)
    if bits.has(state.stealthed, unit.slot):
        stealth.creep(state, table, unit)
    if unit.escorting or terrain == DOOR or not bits.has(state.stealthed, unit.slot):
        stealth.give_away(unit)
    return True


@rule
def triggered(state: State, setup: Setup, unit: Unit) -> int:
    """The foes whose Overwatch the unit has just walked into (§9, ruling 11)."""
    watchers = 0
    for slot in members(state.watching & foes(state, unit) & ~state.holding_fire):
        watcher = state.units[slot]
        if watches(state, watcher, unit.cell) and hands_for(state, setup, watcher, unit, True):
            watchers |= only(slot)
    return watchers


@rule
def watches(state: State, watcher: Unit, cell: int) -> bool:
    """Whether a cell is in its Overwatch's arc (§9), or is an opening that it watches (§5)."""
    if watcher.arc == NONE:
        return is_any(state.board, cell, OPENINGS)
    return in_arc(watcher.cell, watcher.arc, cell, knows(watcher, catalog.LONG_WATCH))


@rule
def can_climb(state: State, unit: Unit) -> int:
    """The directions in which a roof can be climbed without stairs, or jumped from (§14)."""
    board, directions = state.board, 0
    for direction in range(len(STEPS)):
        cell = unit.cell + wide(STEPS[direction])
        if (
            (board.terrain[cell] == ROOF or board.terrain[unit.cell] == ROOF)
            and not is_blocked(board, cell)
            and height(board, cell) != height(board, unit.cell)
            and not squeezed(board, unit.cell, direction)
            and standing_on(state, obstacles(state, unit), cell) == NONE
        ):
            directions |= only(direction)
    return directions


@rule
def climb(state: State, setup: Setup, table: Table, unit: Unit, direction: int) -> None:
    """With no clear route, it takes TACT 4+ (§14)."""
    cell = unit.cell + wide(STEPS[direction])
    if state.board.terrain[cell] == ROOF:
        check(state, setup, stages.CLIMB_ROLL, unit, catalog.TACT, 0).cell = cell
    else:
        scramble(state, setup, table, unit, cell)


@rule
def scramble(state: State, setup: Setup, table: Table, unit: Unit, cell: int) -> None:
    """Get up onto a roof, or jump from it (§14)."""
    start = unit.cell
    if step_onto(state, table, unit, cell):
        stealth.give_away(unit)
        for slot in members(triggered(state, setup, unit)):
            push(state, stages.WATCH, slot).target = unit.slot
        _land(state, table, unit, start, height(state.board, start) - height(state.board, cell))


@rule
def shove(state: State, table: Table, unit: Unit, direction: int) -> None:
    """Line of Sight Discipline (§5). A wall, a ledge or another unit stops the push."""
    board, start, moved = state.board, unit.cell, unit.moved
    unit.escorting, drop = False, 0
    for _ in range(_PUSH):
        cell = unit.cell + wide(STEPS[direction])
        fall = height(board, unit.cell) - height(board, cell)
        if is_blocked(board, cell) or fall < 0 or squeezed(board, unit.cell, direction):
            break
        if distance(start, cell) > _PUSH or not step_onto(state, table, unit, cell):
            break
        drop += fall
    unit.moved = moved
    _land(state, table, unit, OFF_BOARD, drop)


@rule
def _land(state: State, table: Table, unit: Unit, start: int, drop: int) -> None:
    """A fall deals 1 FW for each full 3 inches (§14)."""
    report(table, events.MOVED, unit.slot, unit.cell)
    push(state, stages.LOOK, unit.slot).start = start
    for _ in range(drop // _FALL):
        report(table, events.FELL, unit.slot, drop)
        push_wound(state, unit.slot, NONE, False)
