"""The Enemy AI (§28), which answers for the NPCs when no seat does.

Drills are stand-ins within its order: a grenade, Spot Weakness or Desperation Fire as it Shoots, a
charge as it Advances, and Overwatch as it Holds. An NPC has only those that the pack gives it.
"""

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
from ..terrain.board import DIRECTIONS, STEPS, adjacent, column, distance, row, sees, towards
from ..terrain.charts import chart, way
from ..terrain.paths import FAR, step_cost
from ..units import (
    beside,
    carries,
    caught,
    foes,
    gait,
    in_sight,
    is_drilled,
    is_machine,
    opponents,
    side_of,
    standing_on,
    targets,
    touching,
    within,
)
from . import objectives

_SOUTHWARD = DIRECTIONS.index("south")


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
    if task.stage == stages.WATCH:
        hands = shooting.hands_for(state, setup, unit, state.units[task.target], True)
        return actions.FIRE + bits.lowest(hands)
    if task.stage == stages.SECOND_SHOT:
        foe = preferred(state, unit, shooting.second_targets(state, setup, task))
        return actions.FOE + foe % SIDE_SLOTS
    if task.stage == stages.THROW:
        return actions.PLACE + movement.place_of(unit.cell, _grenade_target(state, unit))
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
    task = push(state, stages.PERFORM, unit.slot)
    seen = 0 if unit.unaware else in_sight(state, targets(state, unit), unit.cell)
    engaged = touching(state, opponents(state, unit) & state.fighters, unit.cell)
    mobile = menu.may_move(state, setup, unit)
    shootable = _shootable(state, setup, unit, seen)
    if objectives.is_fleeing(state, setup, unit) and mobile and not (unit.prone or unit.last_stand):
        task.action = actions.MOVE
    elif engaged and _has_hands(state, unit) and not unit.unaware:
        task.action = actions.STAND_UP if unit.prone else actions.FIGHT
        task.target = preferred(state, unit, engaged)
    elif seen and menu.may_raise_alarm(state, setup, unit):
        task.action = actions.RAISE_ALARM
    elif seen and _throws(state, setup, unit):
        task.action = actions.THROW + catalog.FRAG
    elif unit.jammed[catalog.PRIMARY]:
        task.action = actions.CLEAR_JAM + catalog.PRIMARY
    elif unit.jammed[catalog.SIDEARM]:
        task.action = actions.CLEAR_JAM + catalog.SIDEARM
    elif shootable:
        _shoot(state, setup, unit, state.units[preferred(state, unit, shootable)], task)
    elif _suspects(state, setup, unit):
        task.action = actions.SEARCH
    elif unit.prone:
        task.action = actions.STAND_UP
    elif mobile and _destination(state, setup, unit, seen) != NONE:
        _advance(state, setup, unit, seen, task)
    else:
        _hold(state, setup, unit, seen, task)


@rule
def _has_hands(state: State, unit: Unit) -> bool:
    return bits.has(state.fighters, unit.slot) and not is_machine(unit)


@rule
def _shootable(state: State, setup: Setup, unit: Unit, seen: int) -> int:
    found = 0
    for slot in members(0 if unit.has_shot else seen):
        inches = distance(unit.cell, state.units[slot].cell)
        found |= only_if(shooting.hands_in_range(setup, unit, inches, False) != 0, slot)
    return found


@rule
def _shoot(state: State, setup: Setup, unit: Unit, target: Unit, task: Task) -> None:
    """With an action to spare, it may Spot Weakness first, or make it Desperation Fire (§9)."""
    spots = is_drilled(setup, unit, catalog.SPOTS) and _has_hands(state, unit)
    if _commands(state, unit):
        task.action = actions.COMMAND
    elif spots and unit.actions > 1 and not target.exposed:
        task.action, task.target = actions.SPOT_WEAKNESS, target.slot
    else:
        hands = shooting.hands_in_range(setup, unit, distance(unit.cell, target.cell), False)
        bursts = is_drilled(setup, unit, catalog.BURSTS) and unit.actions > 1
        task.action = (actions.DESPERATION if bursts else actions.SHOOT) + bits.lowest(hands)
        task.target = target.slot


@rule
def _advance(state: State, setup: Setup, unit: Unit, seen: int, task: Task) -> None:
    """A charge is a Fight action (§12)."""
    task.action = actions.MOVE
    if seen and is_drilled(setup, unit, catalog.CHARGES) and _has_hands(state, unit):
        reached = seen & movement.can_charge(state, setup, unit)
        if reached:
            task.action, task.target = actions.FIGHT, preferred(state, unit, reached)


@rule
def _hold(state: State, setup: Setup, unit: Unit, seen: int, task: Task) -> None:
    """Overwatch (§9) faces the squad's last known position, or else the squad's edge."""
    task.action = actions.END
    alert = bits.has(state.fighters, unit.slot) and not unit.unaware
    drilled = is_drilled(setup, unit, catalog.WATCHES)
    if drilled and alert and unit.actions >= menu.cost(unit, actions.OVERWATCH):
        danger = state.units[preferred(state, unit, seen)].cell if seen else state.mission.trail
        task.action = actions.OVERWATCH
        task.direction = towards(unit.cell, danger) if danger else _SOUTHWARD


@rule
def _throws(state: State, setup: Setup, unit: Unit) -> bool:
    able = is_drilled(setup, unit, catalog.THROWS) and carries(unit, catalog.FRAG)
    return able and bits.has(state.fighters, unit.slot) and _grenade_target(state, unit) != NONE


@rule
def _grenade_target(state: State, unit: Unit) -> int:
    """The cell of the foe whose blast catches the most, and none of its own side (§13); or NONE."""
    best, most = NONE, 0
    near = within(state, targets(state, unit), unit.cell, catalog.SHORT_RANGE)
    for slot in members(in_sight(state, near, unit.cell)):
        victims = caught(state, state.units[slot].cell, catalog.BLAST_RADIUS)
        count = bits.count(victims & targets(state, unit))
        if count > most and not victims & side_of(unit.side):
            best, most = state.units[slot].cell, count
    return best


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
def _destination(state: State, setup: Setup, unit: Unit, seen: int) -> int:
    """The cell that it heads for, or NONE to hold its ground (§21, §28)."""
    if objectives.is_fleeing(state, setup, unit):
        return state.board.extraction
    if unit.kind == catalog.HVT or not bits.has(state.fighters, unit.slot):
        return NONE
    if seen:
        goal = state.units[preferred(state, unit, seen)].cell
    elif not unit.unaware and state.mission.trail:
        goal = state.mission.trail
    else:
        return state.board.posts[unit.post] if unit.patrols else NONE
    return NONE if _keeps_post(state, setup, unit, goal) else goal


@rule
def _keeps_post(state: State, setup: Setup, unit: Unit, intruder: int) -> bool:
    """A drilled guard is not drawn off, until the squad is near the objective or has got at it."""
    posted = unit.post != NONE and not unit.patrols and is_drilled(setup, unit, catalog.HOLDS)
    far = distance(intruder, state.board.objective) > setup.house.hold_range
    return posted and far and not state.mission.progress


@rule
def march(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Make a Move: straight at a goal that is in sight, and otherwise by the cheapest path."""
    unit, mission = state.units[task.unit], state.mission
    patrolling = unit.patrols and (unit.unaware or not mission.trail)
    if patrolling and distance(unit.cell, state.board.posts[unit.post]) <= 2:
        unit.post = (unit.post + 1) % state.board.post_count
    seen = 0 if unit.unaware else in_sight(state, targets(state, unit), unit.cell)
    goal, field = _destination(state, setup, unit, seen), NONE
    if objectives.is_fleeing(state, setup, unit):
        field = TO_EXTRACTION
    elif goal == mission.trail and not seen and not sees(state.board, unit.cell, goal):
        field = TO_TRAIL
        if distance(goal, mission.charted[field]) > 2 or not mission.charted[field]:
            mission.charted[field] = goal
            chart(state.board, goal, state.fields[field])

    start, left, watchers = unit.cell, task.allowance, 0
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
    movement.halt(state, table, task, start, left, watchers != 0, watchers)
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
