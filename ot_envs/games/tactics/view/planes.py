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
    MAX_POSTS,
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
from ..rules.units import hidden_from
from .dangers import keep_watched, onlookers
from .observation import acting_unit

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
    post: Annotated[Grid[Int8], SIZE, SIZE, Means("1 + the number of a guard post", MAX_POSTS)]

    # At each unit's place: its lesser marks, which the observation leaves out.
    patrol: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 + the post that a patrol is heading for", MAX_POSTS)
    ]
    attacker: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 + the number of the foe that attacked it last", SIDE_SLOTS)
    ]
    unaware: Annotated[Grid[Int8], SIZE, SIZE, Means("an NPC that has not been alerted")]
    marked: Annotated[Grid[Int8], SIZE, SIZE, Means("marked by a Field Read")]
    group: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 in the second group of Grunts, + 2 if it is activating", 3)
    ]
    rapid: Annotated[Grid[Int8], SIZE, SIZE, Means("Rapid Deployment: 1 goes first, 2 last", 2)]
    holding_fire: Annotated[Grid[Int8], SIZE, SIZE, Means("has let the active unit pass")]
    fired: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 if it shot in this round, + 2 in the last", 3)
    ]
    was_pinned: Annotated[Grid[Int8], SIZE, SIZE, Means("cannot be Pinned again in this round")]
    was_hidden: Annotated[Grid[Int8], SIZE, SIZE, Means("has been in Stealth in this mission")]
    had_mortal: Annotated[
        Grid[Int8], SIZE, SIZE, Means("1 past its first Mortal Wound, + 2 in a Last Stand", 3)
    ]
    supplies: Annotated[
        Grid[Int8],
        SIZE,
        SIZE,
        Means("1 if it has thrown, + 2 if it has treated, + 4 had a stim", 7),
    ]


@rule
def observe_planes(state: State, setup: Setup, seat: int, out: Planes) -> None:
    actor = acting_unit(state, seat)
    goal = TO_OBJECTIVE if actor == NONE else goal_of(state, state.units[actor])
    _draw_ground(state, setup, goal, out)
    _draw_pieces(state, seat, out)
    _draw_sight(state, setup, seat, actor, out)
    if actor != NONE:
        _put(out.actor, state.units[actor].cell, 1)
    if state.to_move == seat and state.task.stage < stages.REACTION:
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
    for post in range(state.board.post_count):
        _put(out.post, state.board.posts[post], 1 + post)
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
    # A lost foe's marks give way to those of whoever now stands where it was.
    for slot in members(lost):
        _draw_marks(state, state.units[slot], state.units[slot].seen_at, out)
    for slot in members(state.present & ~lost):
        _draw_marks(state, state.units[slot], state.units[slot].cell, out)


@rule
def _draw_marks(state: State, unit: Unit, cell: int, out: Planes) -> None:
    """None of these can change unseen."""
    slot, y, x = unit.slot, row(cell), column(cell)
    out.patrol[y, x] = 1 + unit.post if unit.patrols else 0
    out.attacker[y, x] = 0 if unit.attacker == NONE else 1 + unit.attacker % SIDE_SLOTS
    out.unaware[y, x], out.marked[y, x] = unit.unaware, unit.marked
    out.group[y, x] = _tally(unit.group != 0, bits.has(state.group, slot))
    out.rapid[y, x] = _tally(bits.has(state.early, slot), bits.has(state.late, slot))
    out.holding_fire[y, x] = bits.has(state.holding_fire, slot)
    out.fired[y, x] = _tally(unit.shot_this_round, unit.shot_last_round)
    out.was_pinned[y, x], out.was_hidden[y, x] = unit.was_pinned, unit.was_hidden
    out.had_mortal[y, x] = _tally(unit.had_mortal, unit.last_stand)
    out.supplies[y, x] = _tally(unit.has_thrown, unit.has_treated) + (4 if unit.had_stim else 0)


@rule
def _tally(one: bool, two: bool) -> int:
    return (1 if one else 0) + (2 if two else 0)


@rule
def _draw_sight(state: State, setup: Setup, seat: int, actor: int, out: Planes) -> None:
    veils, floor, seen = scratch(Area), scratch(Area), scratch(Area)
    find_veils(state.board, veils)
    for y in range(SIZE):
        for x in range(SIZE):
            if not board.is_blocked(state.board, cell_at(x, y)):
                include(floor, cell_at(x, y))
    foes, watchers, spare = onlookers(state, seat), known_watchers(state, seat), scratch(Unit)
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
