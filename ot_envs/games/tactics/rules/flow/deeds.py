"""Carrying out an action of §9, and what each successful or failed check leads to."""

from ot_envs.core.bits import members, only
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
from .stages import push, push_move, push_wound


@rule
def perform(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Pay for an action and carry it out (§9, ruling 15)."""
    unit, deed = state.units[task.unit], task.action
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
        tell(table, unit, events.DID, deed)
    else:
        stealth.act_openly(unit, cost)
        report(table, events.DID, unit.slot, deed)
    if verb in (actions.MOVE, actions.SPRINT, actions.ESCORT, actions.CLIMB, actions.FIGHT):
        objectives.set_escorting(state, setup, table, unit, verb == actions.ESCORT)
    unit.stopped = False
    push(state, stages.ACTION, unit.slot)
    if verb < actions.SHOOT:
        _move(state, setup, table, unit, verb, task)
    elif verb < actions.HIDE:
        _attack(state, setup, table, unit, verb, task)
    elif verb < actions.STABILIZE:
        _fieldcraft(state, setup, table, unit, verb, task)
    elif verb < actions.FORCE:
        _help(state, setup, unit, verb, task.target)
    else:
        _interact(state, setup, unit, verb, task)


@rule
def _move(state: State, setup: Setup, table: Table, unit: Unit, verb: int, task: Task) -> None:
    """Move, Sprint and Stand Up (§9); breaking free (§12); climbing (§14)."""
    if verb == actions.STAND_UP:
        unit.prone = False
    elif verb == actions.BREAK_FREE:
        unit.struggled = True
        check(state, setup, stages.BREAK_FREE_ROLL, unit, catalog.TACT, 0)
    elif verb == actions.CLIMB:
        movement.climb(state, setup, table, unit, wide(task.direction))
    elif verb == actions.SPRINT:
        push_move(state, stages.MOVEMENT, unit.slot, NONE, 2 * mobility(setup, unit))
    else:
        if verb != actions.RESUME:
            unit.stride = mobility(setup, unit)
        unit.may_resume = False
        state.mission.progress = state.mission.progress or unit.escorting
        push_move(state, stages.MOVEMENT, unit.slot, NONE, min(unit.stride, mobility(setup, unit)))


@rule
def _attack(state: State, setup: Setup, table: Table, unit: Unit, verb: int, task: Task) -> None:
    """Shoot, Desperation Fire, Fight and Overwatch (§9); a grenade (§13); a jam (§23)."""
    hand = task.action - verb
    if verb == actions.SHOOT or verb == actions.DESPERATION:
        if verb == actions.DESPERATION:
            second = push(state, stages.SECOND_SHOT, unit.slot)
            second.target, second.hand = task.target, hand
        shooting.declare(state, table, unit, state.units[task.target], hand, shooting.OWN_SHOT)
    elif verb == actions.FIGHT:
        melee.charge(state, setup, unit, state.units[task.target])
    elif verb == actions.OVERWATCH or verb == actions.WATCH_BREACH:
        state.watching |= only(unit.slot)
        unit.arc = wide(task.direction) if verb == actions.OVERWATCH else NONE
        unit.cheap_watch = False
    elif verb == actions.STEADY_AIM:
        unit.aimed = True
    elif verb == actions.CLEAR_JAM and unit.stressed[hand]:
        check(state, setup, stages.JAM_ROLL, unit, catalog.TACT, 0).hand = hand
    elif verb == actions.CLEAR_JAM:
        unit.jammed[hand] = False
    elif verb == actions.THROW:
        push(state, stages.THROW, unit.slot).action = task.action
    else:  # Close Air Support (§27)
        state.campaign.requisition, unit.from_stealth = NONE, False
        grenades.explode(state, unit, state.units[task.target].cell, True)


@rule
def _fieldcraft(
    state: State, setup: Setup, table: Table, unit: Unit, verb: int, task: Task
) -> None:
    """Hide and Field Read (§9); Phantom (§27); a search (ruling 15); a flashlight (§15)."""
    if verb == actions.HIDE:
        stealth.hide(state, setup, table, unit)
    elif verb == actions.VANISH:
        unit.evolution_spent = True
        stealth.conceal(state, table, unit)
    elif verb == actions.SEARCH:
        stealth.search(state, setup, unit)
    elif verb == actions.SHINE:
        stealth.expose(state, table, unit)
        state.lit |= only(unit.slot)
        unit.beam, unit.turned_light = task.direction, True
        push(state, stages.LOOK, unit.slot)
    else:
        support.field_read(
            state, setup, stages.SPOT_ROLL + verb - actions.SPOT_WEAKNESS, unit, task.target
        )


@rule
def _help(state: State, setup: Setup, unit: Unit, verb: int, target: int) -> None:
    """What helps the unit's side: §5, §9, Grunt Command (§21) and the alarm (§16)."""
    ally = state.units[max(target, 0)]
    if verb == actions.STABILIZE:
        support.stabilize(state, setup, unit, target)
    elif verb == actions.IMPROVISE:
        check(state, setup, stages.IMPROVISE_ROLL, unit, catalog.TACT, 0)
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
        unit.spec_spent |= only(catalog.DRONE_OPERATOR)
        push(state, stages.LAUNCH, unit.slot)
    elif verb == actions.COMMAND:
        for slot in members(state.group):
            state.units[slot].commanded = True
    else:
        check(state, setup, stages.ALARM_ROLL, unit, catalog.OPINT, 0)


@rule
def _interact(state: State, setup: Setup, unit: Unit, verb: int, task: Task) -> None:
    """Interact (§9) with a door, the objective or a body; Circuit Override (§5)."""
    if verb == actions.FORCE or verb == actions.BLOW:
        support.breach(state, setup, unit, wide(task.direction), verb == actions.BLOW)
    elif verb == actions.INTERACT:
        objectives.interact(state, setup, unit, task.action - verb)
    elif verb == actions.DETONATE:
        objectives.decide(state, unit.side)
    elif verb == actions.SALVAGE:
        support.salvage(state, unit, task.action - verb)
    else:
        support.override(state, setup, task)


@rule
def fail(state: State, table: Table, task: Task) -> None:
    """What a failed check costs, beyond the action (§12, §14, §19)."""
    if task.stage == stages.SUSTAIN_ROLL:
        wounds.end_sustain(state, state.units[task.unit])
        objectives.lose_hold(state, table, state.units[task.unit])
    elif task.stage == stages.TOXIN_ROLL or task.stage == stages.BREAK_FREE_ROLL:
        push_wound(state, task.unit, NONE, False)


@rule
def succeed(state: State, setup: Setup, table: Table, task: Task) -> None:
    """What a passed check achieves."""
    unit, stage = state.units[task.unit], task.stage
    if stage == stages.BREAK_FREE_ROLL:
        unit.locked = False
        push_move(state, stages.SLIP, unit.slot, NONE, movement.DASH)
    elif stage == stages.CLIMB_ROLL:
        movement.scramble(state, setup, table, unit, task.cell)
    elif stage == stages.JAM_ROLL:
        unit.jammed[task.hand] = unit.stressed[task.hand] = False
        unit.cleaned[task.hand] = True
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
        support.break_through(state, table, unit, task.cell)
    elif stage == stages.OVERRIDE_ROLL:
        support.take_over(state, setup, table, task)
    elif stage == stages.OBJECTIVE_ROLL:
        objectives.achieve(state, setup, table, unit, CHARGES_SET)
    elif stage == stages.ALARM_ROLL:
        alert.raise_alarm(state, unit)
