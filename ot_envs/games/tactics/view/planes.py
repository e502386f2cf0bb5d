"""What a seat sees, as a stack of maps of the board: north at the top, west at the left."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.features import Means
from ot_envs.core.jit import rule
from ot_envs.core.records import Grid, Int8, Record, scratch, wide
from ot_envs.core.spec import NONE

from ..data.setup import Setup
from ..rules.combat.stealth import BEAM, in_cone
from ..rules.combat.unseen import as_seen, known_watchers
from ..rules.flow import stages
from ..rules.mission.objectives import at_extraction, goal_of
from ..rules.state import SIDE_SLOTS, TO_OBJECTIVE, State, Unit
from ..rules.terrain import board
from ..rules.terrain.board import (
    OFF_BOARD,
    PLACE_COUNT,
    PLACES_WITHIN,
    SIZE,
    cell_at,
    cell_of,
    column,
    distance,
    row,
)
from ..rules.terrain.charts import way
from ..rules.terrain.paths import INCH
from ..rules.terrain.shadows import Area, find_seen, find_veils, include, includes
from ..rules.units import hidden_from, side_of, vip
from .dangers import keep_watched

_LONGEST_WAY = 127  # inches


class Planes(Record):
    wall: Annotated[Grid[Int8], SIZE, SIZE, Means("a wall")]
    door: Annotated[Grid[Int8], SIZE, SIZE, Means("a shut door")]
    opening: Annotated[Grid[Int8], SIZE, SIZE, Means("a doorway or a breach")]
    cover: Annotated[Grid[Int8], SIZE, SIZE, Means("1 for light cover, 2 for heavy", 2)]
    difficult: Annotated[Grid[Int8], SIZE, SIZE, Means("difficult ground")]
    height: Annotated[Grid[Int8], SIZE, SIZE, Means("inches: 2 for a platform, 3 for a roof", 3)]
    stairs: Annotated[Grid[Int8], SIZE, SIZE, Means("the stairs to a roof")]
    contaminated: Annotated[Grid[Int8], SIZE, SIZE, Means("contamination")]
    smoke: Annotated[Grid[Int8], SIZE, SIZE, Means("End Phases until its smoke clears", 2)]
    objective: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 in the Objective zone, 2 where the objective lies", 2)
    ]
    extraction: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 in the Extraction zone, 2 at its centre", 2)
    ]
    way: Annotated[
        Grid[Int8],
        SIZE,
        SIZE,
        Means("inches of path to the acting unit's goal, or else to the objective", _LONGEST_WAY),
    ]
    contact: Annotated[Grid[Int8], SIZE, SIZE, Means("a contact not yet identified")]
    body: Annotated[Grid[Int8], SIZE, SIZE, Means("a fallen unit")]
    friend: Annotated[Grid[Int8], SIZE, SIZE, Means("1 + the number of a friend", SIDE_SLOTS)]
    foe: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 + the number of a foe whose place is known", SIDE_SLOTS)
    ]
    lost_foe: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 + the number of a foe that was last seen here", SIDE_SLOTS)
    ]
    actor: Annotated[Grid[Int8], SIZE, SIZE, Means("the unit that the decision is about")]
    offered: Annotated[Grid[Int8], SIZE, SIZE, Means("a legal place")]
    actor_sight: Annotated[Grid[Int8], SIZE, SIZE, Means("the acting unit sees it")]
    foe_sight: Annotated[
        Grid[Int8], SIZE, SIZE, Means("foes that see it, from where they are shown", SIDE_SLOTS)
    ]
    friend_overwatch: Annotated[
        Grid[Int8], SIZE, SIZE, Means("friends whose Overwatch covers it", SIDE_SLOTS)
    ]
    foe_overwatch: Annotated[
        Grid[Int8], SIZE, SIZE, Means("foes whose Overwatch is known to cover it", SIDE_SLOTS)
    ]
    lit: Annotated[Grid[Int8], SIZE, SIZE, Means("in the beam of a flashlight")]


@rule
def observe_planes(state: State, setup: Setup, seat: int, out: Planes) -> None:
    task, asked = state.task, state.to_move == seat
    acting = asked and bits.has(state.present, task.unit) and task.stage not in stages.SIDE_WIDE
    actor = task.unit if acting else NONE
    goal = goal_of(state, state.units[actor]) if acting else TO_OBJECTIVE
    _draw_ground(state, setup, goal, out)
    _draw_pieces(state, seat, out)
    _draw_sight(state, setup, seat, actor, out)
    if acting:
        _put(out.actor, state.units[actor].cell, 1)
    if asked and task.stage < stages.REACTION:
        for place in range(PLACE_COUNT):
            if state.places[place]:
                _put(out.offered, cell_of(state.origin, place), 1)


@rule
def _put(plane: Grid[Int8], cell: int, value: int) -> None:
    plane[row(cell), column(cell)] = value


@rule
def _draw_ground(state: State, setup: Setup, goal: int, out: Planes) -> None:
    ground = state.board
    for y in range(SIZE):
        for x in range(SIZE):
            cell = cell_at(x, y)
            kind = wide(ground.terrain[cell])
            out.wall[y, x], out.door[y, x] = kind == board.WALL, kind == board.DOOR
            out.opening[y, x] = board.is_any(ground, cell, board.OPENINGS)
            out.cover[y, x], out.height[y, x] = board.COVER[kind], board.HEIGHT[kind]
            out.difficult[y, x], out.stairs[y, x] = kind == board.DIFFICULT, kind == board.STAIRS
            out.contaminated[y, x] = ground.contaminated[cell]
            out.smoke[y, x] = board.smoke_rounds(ground, cell)
            out.objective[y, x] = distance(cell, ground.objective) <= setup.house.objective_radius
            out.extraction[y, x] = at_extraction(state, setup, cell)
            out.way[y, x] = min(way(state.fields[goal], cell) // INCH, _LONGEST_WAY)


@rule
def _draw_pieces(state: State, seat: int, out: Planes) -> None:
    mission, lost = state.mission, hidden_from(state, seat)
    _put(out.extraction, state.board.extraction, 2)
    if mission.carrier == NONE:
        _put(out.objective, mission.prize, 2)
    for i in range(len(mission.contacts)):
        if mission.contacts[i]:
            _put(out.contact, mission.contacts[i], 1)
    for slot in members(state.bodies):
        _put(out.body, state.units[slot].cell, 1)
    for slot in members(state.present):
        unit, number = state.units[slot], 1 + slot % SIDE_SLOTS
        if unit.side == seat:
            _put(out.friend, unit.cell, number)
        elif bits.has(lost, slot):
            _put(out.lost_foe, unit.seen_at, number)
        else:
            _put(out.foe, unit.cell, number)


@rule
def _draw_sight(state: State, setup: Setup, seat: int, actor: int, out: Planes) -> None:
    veils, floor, seen = scratch(Area), scratch(Area), scratch(Area)
    find_veils(state.board, veils)
    for y in range(SIZE):
        for x in range(SIZE):
            if not board.is_blocked(state.board, cell_at(x, y)):
                include(floor, cell_at(x, y))
    foes = state.present & side_of(1 - seat) & ~vip(state)
    watchers, spare = known_watchers(state, seat), scratch(Unit)
    for slot in members(foes | watchers | state.lit | (0 if actor == NONE else bits.only(actor))):
        unit = as_seen(state.units[slot], seat, spare)
        find_seen(state.board, veils, unit.cell, floor, seen)
        if slot == actor:
            _add(out.actor_sight, seen)
        if bits.has(foes, slot):
            _add(out.foe_sight, seen)
        if bits.has(state.lit, slot):
            _draw_beam(unit, seen, out.lit)
        if bits.has(watchers, slot):
            keep_watched(state, setup, unit, seen)
            _add(out.friend_overwatch if unit.side == seat else out.foe_overwatch, seen)


@rule
def _add(plane: Grid[Int8], area: Area) -> None:
    for y in range(SIZE):
        for x in members(area.rows[y]):
            plane[y, x] += 1


@rule
def _draw_beam(holder: Unit, seen: Area, plane: Grid[Int8]) -> None:
    for place in range(PLACES_WITHIN[BEAM]):
        cell = cell_of(holder.cell, place)
        if cell != OFF_BOARD and includes(seen, cell) and in_cone(holder, cell):
            _put(plane, cell, 1)
