"""Carrying out an action of §9, and what each successful or failed check leads to."""

from ot_envs.core.bits import members
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import actions, events
from ..checks import check, tell
from ..combat import grenades, melee, shooting, stealth, support, wounds
from ..mission import alert, objectives
from ..state import CHARGES_SET, State, Task, Unit
from ..terrain import movement
from ..units import knows, mobility
from . import menu, stages
from .stages import push


@rule
def perform(state: State, setup: Setup, table: Table, task: Task) -> None:
    unit, deed, target = state.units[task.unit], task.value, task.target
    verb = wide(actions.VERB_OF[deed])
    if verb == actions.END:
        return
    cost = menu.cost(unit, deed)
    unit.actions -= cost
    if cost:
        unit.acted = unit.may_resume = True
    if verb in (actions.SHOOT, actions.DESPERATION, actions.FIGHT):
        unit.attacks += cost
    if actions.QUIET[deed]:
        tell(state, table, unit, events.DID, deed)
    else:
        stealth.give_away(unit)
        report(table, events.DID, unit.slot, deed)
    if verb in (actions.MOVE, actions.SPRINT, actions.ESCORT, actions.CLIMB, actions.FIGHT):
        unit.escorting = verb == actions.ESCORT
    unit.stopped = False
    push(state, stages.ACTION, unit.slot, NONE, 0)
    if verb < actions.SHOOT:
        _move(state, setup, table, unit, verb, target)
    elif verb < actions.HIDE:
        _attack(state, setup, table, unit, verb, deed - verb, target)
    elif verb < actions.STABILIZE:
        _fieldcraft(state, setup, table, unit, verb, target)
    elif verb < actions.FORCE:
        _help(state, setup, unit, verb, target)
    else:
        _interact(state, setup, unit, verb, deed - verb, target)


@rule
def _move(state: State, setup: Setup, table: Table, unit: Unit, verb: int, target: int) -> None:
    if verb == actions.STAND_UP:
        unit.prone = False
    elif verb == actions.BREAK_FREE:
        unit.struggled = True
        check(state, setup, stages.BREAK_FREE_ROLL, unit, NONE, catalog.TACT, 0)
    elif verb == actions.CLIMB:
        movement.climb(state, setup, table, unit, target)
    elif verb == actions.SPRINT:
        push(state, stages.MOVEMENT, unit.slot, NONE, 2 * mobility(setup, unit))
    else:
        if verb != actions.RESUME:
            unit.stride = mobility(setup, unit)
        unit.may_resume = False
        state.mission.progress = state.mission.progress or unit.escorting
        push(state, stages.MOVEMENT, unit.slot, NONE, min(unit.stride, mobility(setup, unit)))


@rule
def _attack(
    state: State, setup: Setup, table: Table, unit: Unit, verb: int, kind: int, target: int
) -> None:
    if verb == actions.SHOOT or verb == actions.DESPERATION:
        if verb == actions.DESPERATION:
            push(state, stages.SECOND_SHOT, unit.slot, target, kind)
        shooting.declare(state, table, unit, state.units[target], kind | shooting.OWN_SHOT)
    elif verb == actions.FIGHT:
        melee.charge(state, setup, unit, state.units[target])
    elif verb == actions.OVERWATCH or verb == actions.WATCH_BREACH:
        state.watching |= 1 << unit.slot
        unit.arc, unit.cheap_watch = target, False
    elif verb == actions.STEADY_AIM:
        unit.aimed = True
    elif verb == actions.CLEAR_JAM and unit.stressed[kind]:
        check(state, setup, stages.JAM_ROLL, unit, kind, catalog.TACT, 0)
    elif verb == actions.CLEAR_JAM:
        unit.jammed[kind] = False
    elif verb == actions.THROW:
        push(state, stages.THROW, unit.slot, NONE, kind)
    else:
        state.campaign.requisition, unit.from_stealth = NONE, False
        grenades.explode(state, unit, state.units[target].cell, True)


@rule
def _fieldcraft(
    state: State, setup: Setup, table: Table, unit: Unit, verb: int, target: int
) -> None:
    if verb == actions.HIDE:
        stealth.hide(state, setup, table, unit)
    elif verb == actions.VANISH:
        unit.evolution_spent = True
        stealth.conceal(state, table, unit)
    elif verb == actions.SEARCH:
        stealth.search(state, setup, unit)
    elif verb == actions.SHINE:
        stealth.expose(state, table, unit)
        state.lit |= 1 << unit.slot
        unit.beam, unit.turned_light = target, True
        push(state, stages.LOOK, unit.slot, NONE, 0)
    else:
        support.field_read(
            state, setup, stages.SPOT_ROLL + verb - actions.SPOT_WEAKNESS, unit, target
        )


@rule
def _help(state: State, setup: Setup, unit: Unit, verb: int, target: int) -> None:
    ally = state.units[max(target, 0)]
    if verb == actions.STABILIZE:
        support.stabilize(state, setup, unit, target)
    elif verb == actions.IMPROVISE:
        check(state, setup, stages.IMPROVISE_ROLL, unit, NONE, catalog.TACT, 0)
    elif verb == actions.ASSIST:
        ally.assisted = True
    elif verb == actions.BOOST:
        unit.boosted = True
        ally.led = ally.led or knows(unit, catalog.ASSAULT_LEADER)
        ally.spotted_for = ally.spotted_for or knows(unit, catalog.SPOTTER)
    elif verb == actions.STIM:
        ally.stimmed = ally.had_stim = True
    elif verb == actions.ORDER:
        unit.evolution_spent = True
        wounds.grant_action(state, ally)
    elif verb == actions.LAUNCH:
        unit.spec_spent |= 1 << catalog.DRONE_OPERATOR
        push(state, stages.LAUNCH, unit.slot, NONE, 0)
    elif verb == actions.COMMAND:
        for slot in members(state.group):
            state.units[slot].commanded = True
    else:
        check(state, setup, stages.ALARM_ROLL, unit, NONE, catalog.OPINT, 0)


@rule
def _interact(state: State, setup: Setup, unit: Unit, verb: int, kind: int, target: int) -> None:
    if verb == actions.FORCE or verb == actions.BLOW:
        support.breach(state, setup, unit, target, verb == actions.BLOW)
    elif verb == actions.INTERACT:
        objectives.interact(state, setup, unit, kind)
    elif verb == actions.DETONATE:
        objectives.decide(state, unit.side)
    elif verb == actions.SALVAGE:
        support.salvage(state, unit, kind)
    else:
        support.override(state, setup, unit, verb - actions.OVERRIDE_DOOR, target)


@rule
def fail(state: State, task: Task) -> None:
    """What a failed check costs, beyond the action."""
    if task.stage == stages.SUSTAIN_ROLL:
        wounds.end_sustain(state, state.units[task.unit])
    elif task.stage == stages.TOXIN_ROLL or task.stage == stages.BREAK_FREE_ROLL:
        push(state, stages.WOUND, task.unit, NONE, 0)


@rule
def succeed(state: State, setup: Setup, table: Table, task: Task) -> None:
    unit, stage = state.units[task.unit], task.stage
    if stage == stages.BREAK_FREE_ROLL:
        unit.locked = False
        push(state, stages.SLIP, unit.slot, NONE, movement.DASH)
    elif stage == stages.CLIMB_ROLL:
        movement.scramble(state, setup, table, unit, task.target)
    elif stage == stages.JAM_ROLL:
        unit.jammed[task.target] = unit.stressed[task.target] = False
        unit.cleaned[task.target] = True
    elif stage == stages.HIDE_ROLL:
        stealth.conceal(state, table, unit)
    elif stage == stages.SEARCH_ROLL:
        stealth.find(state, table, unit)
    elif stage == stages.SPOT_ROLL or stage == stages.CALL_ROLL:
        support.point_out(state, task)
    elif stage == stages.READ_ROLL:
        support.read_the_room(state, setup, unit)
    elif stage == stages.STABILIZE_ROLL or stage == stages.HEALING_ROLL:
        support.mend(state, table, task)
    elif stage == stages.IMPROVISE_ROLL:
        unit.improvised = True
    elif stage == stages.BREACH_ROLL:
        support.break_through(state, table, unit, task.target)
    elif stage == stages.OVERRIDE_ROLL:
        support.take_over(state, table, task)
    elif stage == stages.OBJECTIVE_ROLL:
        objectives.achieve(state, table, unit, CHARGES_SET)
    elif stage == stages.ALARM_ROLL:
        alert.sound_alarm(state, unit.slot)
