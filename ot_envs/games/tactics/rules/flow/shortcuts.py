"""The two `advance` actions, each of which picks one of the legal places."""

from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE

from ..mission.objectives import goal_of
from ..state import State, Unit
from ..terrain.board import PLACE_COUNT, cell_of, cover, in_cover
from ..terrain.charts import way
from ..terrain.paths import FAR, INCH
from ..units import closest, targets

DIRECTLY, BY_COVER = range(2)
_DETOUR = 2 * INCH  # worth making for each level of cover


@rule
def danger(state: State, unit: Unit) -> int:
    """The cell of the nearest enemy that can shoot, or NONE."""
    slot = closest(state, targets(state, unit) & state.fighters, state.origin)
    return NONE if slot == NONE else state.units[slot].cell


@inlined
def protection(state: State, cell: int, enemy: int) -> int:
    """The level of cover against an enemy's cell; with none, 1 for any cover."""
    if enemy != NONE:
        return cover(state.board, cell, enemy)
    return 1 if in_cover(state.board, cell) else 0


@rule
def advance(state: State, unit: Unit, manner: int) -> int:
    field, enemy = state.fields[goal_of(state, unit)], danger(state, unit)
    best, least = 0, 2 * FAR
    for place in range(PLACE_COUNT):
        if state.places[place]:
            cell = cell_of(state.origin, place)
            length = way(field, cell)
            if manner == BY_COVER:
                length -= _DETOUR * protection(state, cell, enemy)
                if state.board.contaminated[cell]:
                    length += 2 * _DETOUR
            if length < least:
                best, least = place, length
    return best
