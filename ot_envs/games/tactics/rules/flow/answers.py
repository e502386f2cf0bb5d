"""What each answer to a question sets in motion."""

from ot_envs.core.bits import only, only_if, without
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import actions, checks
from ..campaign import jobs
from ..combat import grenades, shooting, support, wounds
from ..mission import alert, briefing, squad
from ..state import SIDE_SLOTS, SQUAD, State, Task
from ..terrain import movement
from ..terrain.board import BREACH, cell_of
from ..units import spawn
from . import shortcuts, stages, turns
from .stages import push, push_move


@rule
def member(task: Task, verb: int, argument: int) -> int:
    """The slot of a FRIEND or a FOE. Any other argument stands for itself."""
    side = task.unit // SIDE_SLOTS
    if verb == actions.FRIEND or verb == actions.FOE:
        return argument + SIDE_SLOTS * (side if verb == actions.FRIEND else 1 - side)
    return argument


@rule
def go(state: State, setup: Setup, table: Table, task: Task, verb: int, place: int) -> None:
    """An answer to a question of where."""
    unit = state.units[task.unit]
    if verb == actions.ADVANCE:
        place = shortcuts.advance(state, unit, place)
    if task.stage == stages.DEPLOYMENT:
        briefing.deploy(state, table, unit, cell_of(state.origin, place))
    elif task.stage == stages.THROW:
        grenades.throw(state, setup, unit, task.action, cell_of(state.origin, place))
    elif task.stage == stages.LAUNCH:
        cell = cell_of(state.origin, place)
        unit.drone = spawn(state, setup, table, unit.side, catalog.DRONE, cell)
    elif task.stage == stages.WIDEN:
        support.open_up(state, table, cell_of(state.origin, place), BREACH)
    else:
        movement.walk(state, setup, table, task, place)


@rule
def in_battle(state: State, table: Table, task: Task, verb: int, argument: int) -> None:
    """The choices of a round: §9, and each ability's "may" (§5, §7)."""
    unit, stage, chosen = state.units[task.unit], task.stage, member(task, verb, argument)
    accepted = verb == actions.ACCEPT
    if stage == stages.ACTION:
        deed = verb + argument
        push(
            state, stages.TARGET if actions.NEEDS[deed] else stages.PERFORM, unit.slot
        ).action = deed
    elif stage == stages.TARGET:
        _aim(state, task, verb, chosen)
    elif stage == stages.ACTIVATION:
        push(state, stages.BEGIN, chosen)
    elif stage == stages.PRESERVE:
        wounds.preserve_life(state, table, task, accepted)
    elif stage == stages.CALM and accepted:
        unit.spec_spent |= only(catalog.CALM_UNDER_FIRE)
    elif stage == stages.CALM:
        shooting.pin(table, unit)
    elif stage == stages.COUNTER:
        alert.counter(state, table, task, accepted)
    elif stage == stages.PRIORITY:
        side = task.unit // SIDE_SLOTS
        turns.take_priority(state, table, side if argument == actions.FIRST else 1 - side)
    elif verb == actions.PASS:
        state.holding_fire |= only_if(stage == stages.WATCH, unit.slot)
    elif stage == stages.RAPID and argument == actions.FIRST:
        state.early |= only(unit.slot)
    elif stage == stages.RAPID:
        state.late |= only(unit.slot)
    elif stage == stages.EDGE:
        checks.spend_edge(state, table, unit)
    elif stage == stages.DISCIPLINE and accepted:
        unit.cheap_watch = True
    elif stage == stages.DISCIPLINE:
        movement.shove(state, table, state.units[task.target], argument)
    else:
        _under_fire(state, table, task, verb, chosen)


@rule
def _aim(state: State, task: Task, verb: int, chosen: int) -> None:
    """An action's second step: at whom, which way or at which door."""
    if verb == actions.PASS:
        push(state, stages.ACTION, task.unit)
        return
    deed = push(state, stages.PERFORM, task.unit)
    deed.action = task.action
    if verb == actions.DIRECTION:
        deed.direction = chosen
    elif verb == actions.DOOR:
        deed.cell = state.board.doors[chosen]
    else:
        deed.target = chosen


@rule
def _under_fire(state: State, table: Table, task: Task, verb: int, chosen: int) -> None:
    """A reaction (§10), an Overwatch shot or the second of Desperation Fire (§9)."""
    unit, foe = state.units[task.unit], state.units[task.target]
    if verb == actions.DUCK:
        shooting.duck(table, unit)
    elif verb == actions.FRIEND:
        shooting.shield(state, table, state.units[chosen])
    elif verb == actions.TAKE_COVER:
        shooting.react(unit)
        push_move(state, stages.COVER, unit.slot, foe.slot, movement.DASH)
    elif task.stage == stages.REACTION:
        shooting.react(unit)
        shooting.declare(state, table, unit, foe, chosen, shooting.RETURN_FIRE)
    elif task.stage == stages.WATCH:
        state.watching = without(state.watching, unit.slot)
        shooting.declare(state, table, unit, foe, chosen, shooting.OVERWATCH_SHOT)
    else:
        foe = state.units[chosen]
        shooting.declare(state, table, unit, foe, wide(task.hand), shooting.DESPERATE_SHOT)


@rule
def in_setup(
    state: State, setup: Setup, table: Table, task: Task, verb: int, argument: int
) -> None:
    """Building a squad (§6) and setting up (§25)."""
    unit, side = state.units[task.unit], task.unit // SIDE_SLOTS
    if verb == actions.ZONE:
        briefing.choose_zone(state, setup, table, side, argument)
    elif verb == actions.SECTOR:
        push(state, stages.DEPLOYMENT, unit.slot).cell = briefing.centre_of(state, side, argument)
    elif verb == actions.MOTIVATE:
        briefing.motivate(state, table, argument)
    elif verb == actions.RECRUIT:
        squad.outfit(state, squad.recruit(state, setup, table, side, argument))
    elif verb == actions.SPECIALIZE:
        squad.specialize(table, unit, argument)
    elif verb == actions.WEAPON:
        squad.arm(state, setup, table, unit, argument)
    elif verb == actions.ARMOR:
        squad.armor_up(state, setup, table, unit, argument)
    elif verb == actions.ITEM:
        squad.equip(state, setup, table, unit, argument)
    if task.stage == stages.KIT and verb != actions.PASS and not task.one_purchase:
        push(state, stages.KIT, unit.slot)


@rule
def in_campaign(
    state: State, setup: Setup, table: Table, task: Task, verb: int, argument: int
) -> None:
    """The obligation (§26) and the choices between missions (§27)."""
    unit, stage = state.units[task.unit], task.stage
    if stage == stages.OBLIGATION:
        jobs.owe(state, table, argument if verb == actions.OWE else NONE)
    elif stage == stages.BORROWED_GEAR:
        state.campaign.hunted = verb == actions.PASS
        if verb == actions.ACCEPT:
            state.funds[SQUAD] -= jobs.BORROWED_POINTS
    elif stage == stages.OLD_WOUND:
        state.units[argument].mw = state.units[argument].old_wound = 1
    elif stage == stages.PATIENT:
        checks.check(state, setup, stages.HEALING_ROLL, unit, catalog.OPINT, 0).target = argument
    elif verb == actions.DOWNTIME:
        jobs.spend_downtime(state, setup, unit, argument)
    elif verb == actions.REQUISITION:
        jobs.requisition(state, setup, table, argument)
    elif verb == actions.EVOLVE:
        jobs.evolve(state, table, unit, argument)
    elif verb == actions.IMPROVE:
        jobs.improve(state, setup, table, unit, argument)
