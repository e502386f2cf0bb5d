"""Where a unit would be seen, or be fired on."""

from ot_envs.core.bits import members, without
from ot_envs.core.jit import rule

from ..data.setup import Setup
from ..rules.combat.shooting import hands_in_range
from ..rules.state import State, Unit
from ..rules.terrain.board import cell_at, distance
from ..rules.terrain.movement import watches
from ..rules.terrain.shadows import Area


@rule
def keep_watched(state: State, setup: Setup, watcher: Unit, seen: Area) -> None:
    """Of the cells that a unit on Overwatch sees, keep those in its arc and its weapons' range."""
    for y in members(seen.used_rows):
        for x in members(seen.rows[y]):
            cell = cell_at(x, y)
            inches = distance(watcher.cell, cell)
            if not (watches(state, watcher, cell) and hands_in_range(setup, watcher, inches, True)):
                seen.rows[y] = without(seen.rows[y], x)
