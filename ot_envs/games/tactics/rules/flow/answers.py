"""What each answer to a question sets in motion."""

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
from .stages import push


@rule
def member(task: Task, verb: int, argument: int) -> int:
    """The slot of a FRIEND or a FOE. Any other argument stands for itself."""
    side = task.unit // SIDE_SLOTS
    if verb == actions.FRIEND or verb == actions.FOE:
        return argument + SIDE_SLOTS * (side if verb == actions.FRIEND else 1 - side)
    return argument


@rule
def go(state: State, setup: Setup, table: Table, task: Task, verb: int, place: int) -> None:
    unit = state.units[task.unit]
    if verb == actions.ADVANCE:
        place = shortcuts.advance(state, unit, place)
    if task.stage == stages.DEPLOYMENT:
        briefing.deploy(state, table, unit, cell_of(state.origin, place))
    elif task.stage == stages.THROW:
        grenades.throw(state, setup, unit, task.value, cell_of(state.origin, place))
    elif task.stage == stages.LAUNCH:
        cell = cell_of(state.origin, place)
        unit.drone = spawn(state, setup, table, unit.side, catalog.DRONE, cell)
    elif task.stage == stages.WIDEN:
        support.open_up(state, table, cell_of(state.origin, place), BREACH)
    else:
        movement.walk(state, setup, table, task, place)


@rule
def in_battle(state: State, table: Table, task: Task, verb: int, argument: int) -> None:
    unit, stage, chosen = state.units[task.unit], task.stage, member(task, verb, argument)
    accepted = verb == actions.ACCEPT
    if stage == stages.ACTION:
        deed = verb + argument
        push(state, stages.TARGET if actions.NEEDS[deed] else stages.PERFORM, unit.slot, NONE, deed)
    elif stage == stages.TARGET:
        push(
            state,
            stages.ACTION if verb == actions.PASS else stages.PERFORM,
            unit.slot,
            chosen,
            task.value,
        )
    elif stage == stages.ACTIVATION:
        push(state, stages.BEGIN, chosen, NONE, 0)
    elif stage == stages.PRESERVE:
        wounds.preserve_life(state, table, task, accepted)
    elif stage == stages.CALM and accepted:
        unit.spec_spent |= 1 << catalog.CALM_UNDER_FIRE
    elif stage == stages.CALM:
        shooting.pin(table, unit)
    elif stage == stages.COUNTER:
        alert.counter(state, table, task, accepted)
    elif stage == stages.PRIORITY:
        turns.take_priority(state, table, task.unit // SIDE_SLOTS ^ argument)
    elif verb == actions.PASS:
        state.holding_fire |= wide(stage == stages.WATCH) << unit.slot
    elif stage == stages.RAPID:
        state.early |= (1 - argument) << unit.slot
        state.late |= argument << unit.slot
    elif stage == stages.EDGE:
        checks.spend_edge(state, table, unit)
    elif stage == stages.DISCIPLINE and accepted:
        unit.cheap_watch = True
    elif stage == stages.DISCIPLINE:
        movement.shove(state, table, state.units[task.target], argument)
    else:
        _under_fire(state, table, task, verb, chosen)


@rule
def _under_fire(state: State, table: Table, task: Task, verb: int, chosen: int) -> None:
    """A reaction, an Overwatch shot or the second of Desperation Fire."""
    unit, target, manner = state.units[task.unit], task.target, chosen
    if verb == actions.DUCK:
        shooting.duck(table, unit)
    elif verb == actions.FRIEND:
        shooting.shield(state, table, state.units[chosen])
    elif verb == actions.TAKE_COVER:
        shooting.react(unit)
        push(state, stages.COVER, unit.slot, target, movement.DASH)
    else:
        if task.stage == stages.REACTION:
            shooting.react(unit)
        elif task.stage == stages.WATCH:
            state.watching &= ~(1 << unit.slot)
            manner |= shooting.OVERWATCH_SHOT
        else:
            target, manner = chosen, task.value | shooting.OWN_SHOT | shooting.DESPERATE
        shooting.declare(state, table, unit, state.units[target], manner)


@rule
def in_setup(
    state: State, setup: Setup, table: Table, task: Task, verb: int, argument: int
) -> None:
    unit, side = state.units[task.unit], task.unit // SIDE_SLOTS
    if verb == actions.ZONE:
        briefing.choose_zone(state, setup, table, side, argument)
    elif verb == actions.SECTOR:
        push(state, stages.DEPLOYMENT, unit.slot, briefing.centre_of(state, side, argument), 0)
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
    if task.stage == stages.KIT and verb != actions.PASS and not task.value:
        push(state, stages.KIT, unit.slot, NONE, 0)


@rule
def in_campaign(
    state: State, setup: Setup, table: Table, task: Task, verb: int, argument: int
) -> None:
    unit, stage = state.units[task.unit], task.stage
    if stage == stages.OBLIGATION:
        jobs.owe(state, table, argument if verb == actions.OWE else NONE)
    elif stage == stages.BORROWED_GEAR:
        state.campaign.hunted = verb == actions.PASS
        state.funds[SQUAD] -= jobs.BORROWED_POINTS * wide(verb == actions.ACCEPT)
    elif stage == stages.OLD_WOUND:
        state.units[argument].mw = state.units[argument].old_wound = 1
    elif stage == stages.PATIENT:
        checks.check(state, setup, stages.HEALING_ROLL, unit, argument, catalog.OPINT, 0)
    elif verb == actions.DOWNTIME:
        jobs.spend_downtime(state, setup, unit, argument)
    elif verb == actions.REQUISITION:
        jobs.requisition(state, setup, table, argument)
    elif verb == actions.EVOLVE:
        jobs.evolve(state, table, unit, argument)
    elif verb == actions.IMPROVE:
        jobs.improve(state, setup, table, unit, argument)
