"""The Enemy AI (§28), which answers for the NPCs when no seat does."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only_if, without
from ot_envs.core.branchless import where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import actions
from ..combat import shooting
from ..flow import menu, questions, stages
from ..flow.stages import push
from ..state import SIDE_SLOTS, TO_EXTRACTION, TO_TRAIL, State, Task, Unit
from ..terrain import movement
from ..terrain.board import STEPS, adjacent, column, distance, row, sees
from ..terrain.charts import chart, way
from ..terrain.paths import FAR, step_cost
from ..units import (
    beside,
    foes,
    gait,
    in_sight,
    is_cornered,
    is_machine,
    opponents,
    standing_on,
    targets,
    touching,
    within,
)


@rule
def preferred(state: State, unit: Unit, among: int) -> int:
    """Its attacker; else the closest, the most wounded, the nearest to the objective (§28)."""
    if unit.attacker != NONE and bits.has(among, unit.attacker):
        return unit.attacker
    best, least = NONE, 1 << 30
    for slot in members(among):
        foe = state.units[slot]
        rank = (distance(unit.cell, foe.cell) * 16 - 4 * foe.mw - foe.fw) * 64
        rank += distance(foe.cell, state.board.objective)
        if rank < least:
            best, least = slot, rank
    return best


@rule
def answer(state: State, setup: Setup, task: Task) -> int:
    """For every question but what to do and where to move."""
    unit = state.units[task.unit]
    if task.stage == stages.PRIORITY:
        return actions.GO
    if task.stage == stages.CALM:
        return actions.ACCEPT
    if task.stage == stages.ACTIVATION:
        return actions.FRIEND + task.unit % SIDE_SLOTS
    if task.stage == stages.REACTION:
        return _react(state, setup, unit, state.units[task.target])
    for place in range(len(state.places)):
        if state.places[place]:
            return actions.PLACE + place
    return actions.PLACE


@rule
def _react(state: State, setup: Setup, unit: Unit, shooter: Unit) -> int:
    """React if targeted (§28), with an Elite's reactions (§21)."""
    shields = shooting.shields(state, unit)
    if shields and unit.kind == catalog.HVT:
        return actions.FRIEND + bits.lowest(shields) % SIDE_SLOTS
    hands = shooting.hands_to_return_fire(state, setup, unit, shooter)
    if hands:
        return actions.FIRE + bits.lowest(hands)
    if questions.may_take_cover(state, unit):
        return actions.TAKE_COVER
    return actions.DUCK if shooting.can_react(unit) and not unit.prone else actions.PASS


@rule
def act(state: State, setup: Setup, unit: Unit) -> None:
    """Take the first valid action: Fight, Shoot, Advance or Hold (§28)."""
    deed, target = actions.END, NONE
    seen = 0 if unit.unaware else in_sight(state, targets(state, unit), unit.cell)
    shootable = 0
    for slot in members(0 if unit.has_shot else seen):
        inches = distance(unit.cell, state.units[slot].cell)
        shootable |= only_if(shooting.hands_in_range(setup, unit, inches, False) != 0, slot)
    engaged = touching(state, opponents(state, unit) & state.fighters, unit.cell)
    mobile = menu.may_move(state, setup, unit)
    fighter = bits.has(state.fighters, unit.slot) and not is_machine(unit)

    if is_cornered(unit) and not unit.last_stand and mobile and not unit.prone:
        deed = actions.MOVE
    elif engaged and fighter and not unit.unaware:
        deed, target = (
            actions.STAND_UP if unit.prone else actions.FIGHT,
            preferred(state, unit, engaged),
        )
    elif shootable and _commands(state, unit):
        deed = actions.COMMAND
    elif shootable:
        target = preferred(state, unit, shootable)
        inches = distance(unit.cell, state.units[target].cell)
        deed = actions.SHOOT + bits.lowest(shooting.hands_in_range(setup, unit, inches, False))
    elif seen and menu.is_lookout(state, unit):
        deed = actions.RAISE_ALARM
    elif _suspects(state, setup, unit):
        deed = actions.SEARCH
    elif unit.prone:
        deed = actions.STAND_UP
    elif mobile and _destination(state, unit, seen) != NONE:
        deed = actions.MOVE
    task = push(state, stages.PERFORM, unit.slot)
    task.action, task.target = deed, target


@rule
def _commands(state: State, unit: Unit) -> bool:
    """Worth a Grunt's activation when two more of its group are near and still to act (§21)."""
    if not menu.may_command(state, unit):
        return False
    waiting = state.group & state.ready
    return bits.count(within(state, waiting, unit.cell, catalog.SHORT_RANGE)) >= 2


@rule
def _suspects(state: State, setup: Setup, unit: Unit) -> bool:
    """It searches when it may (ruling 15), if there is somebody in sight to find."""
    if not menu.may_search(state, setup, unit):
        return False
    return in_sight(state, foes(state, unit) & state.stealthed, unit.cell) != 0


@rule
def _destination(state: State, unit: Unit, seen: int) -> int:
    """The cell that it heads for, or NONE to hold its ground (§21, §28)."""
    mission = state.mission
    if is_cornered(unit):
        return state.board.extraction
    if unit.kind == catalog.HVT or not bits.has(state.fighters, unit.slot):
        return NONE
    if seen:
        return state.units[preferred(state, unit, seen)].cell
    if not unit.unaware and mission.trail:
        return mission.trail
    return state.board.posts[unit.post] if unit.patrols else NONE


@rule
def march(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Make a Move: straight at a goal that is in sight, and otherwise by the cheapest path."""
    unit, mission = state.units[task.unit], state.mission
    patrolling = unit.patrols and (unit.unaware or not mission.trail)
    if patrolling and distance(unit.cell, state.board.posts[unit.post]) <= 2:
        unit.post = (unit.post + 1) % state.board.post_count
    seen = 0 if unit.unaware else in_sight(state, targets(state, unit), unit.cell)
    goal, field = _destination(state, unit, seen), NONE
    if is_cornered(unit):
        field = TO_EXTRACTION
    elif goal == mission.trail and not seen and not sees(state.board, unit.cell, goal):
        field = TO_TRAIL
        if distance(goal, mission.charted[field]) > 2 or not mission.charted[field]:
            mission.charted[field] = goal
            chart(state.board, goal, state.fields[field])

    left, watchers = task.allowance, 0
    while (
        goal != NONE and not watchers and not (seen and field == NONE and adjacent(unit.cell, goal))
    ):
        direction = _best_step(state, setup, unit, goal, field, left)
        if direction == NONE:
            break
        left -= step_cost(state.board, gait(setup, unit), unit.cell, direction)
        movement.step_onto(state, table, unit, unit.cell + wide(STEPS[direction]))
        watchers = movement.triggered(state, setup, unit)
    if patrolling and left == task.allowance:  # the way is blocked
        unit.post = (unit.post + 1) % state.board.post_count
    if not seen and not unit.unaware and adjacent(unit.cell, mission.trail):
        mission.trail = 0  # it has gone cold
    movement.halt(state, table, task, left, watchers != 0, watchers)
    unit.stride = 0


@rule
def _remoteness(state: State, cell: int, goal: int, field: int) -> int:
    if field != NONE:
        return way(state.fields[field], cell)
    return (column(cell) - column(goal)) ** 2 + (row(cell) - row(goal)) ** 2


@inlined
def _best_step(state: State, setup: Setup, unit: Unit, goal: int, field: int, left: int) -> int:
    best, least = NONE, min(_remoteness(state, unit.cell, goal, field), FAR)
    neighbours = beside(state, without(state.present, unit.slot), unit.cell)
    for direction in range(len(STEPS)):
        cell = unit.cell + wide(STEPS[direction])
        remoteness = _remoteness(state, cell, goal, field)
        cost = step_cost(state.board, gait(setup, unit), unit.cell, direction)
        free = standing_on(state, neighbours, cell) == NONE
        better = (remoteness < least) & (cost <= left) & free
        best, least = where(better, direction, best), where(better, remoteness, least)
    return best
