"""Wounds, morale and surrender (§17 to §21)."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import HURT, check, passed, tell
from ..flow import stages
from ..flow.stages import push, push_wound
from ..mission import objectives
from ..state import SQUAD, State, Task, Unit
from ..units import (
    friends,
    in_sight,
    is_machine,
    is_operator,
    is_sustaining,
    is_threat,
    knows,
    within,
)
from . import stealth

FAILING = 2  # Mortal Wounds


@rule
def wound(state: State, setup: Setup, table: Table, task: Task) -> None:
    """The wound track (§17), and an NPC's shorter one (§20, ruling 8)."""
    unit, source, mortal = state.units[task.unit], task.source, task.mortal
    profile = setup.profiles[unit.kind]
    if unit.last_stand:
        return
    unit.exposed = unit.unaware = False
    stealth.give_away(unit)
    if unit.kind == catalog.HVT:
        if not unit.fw and not unit.mw:
            push(state, stages.ALERT, unit.slot).cause = catalog.WOUNDED_HVT
        if source != NONE:
            state.mission.quarry_hurt_by |= only(source)
    if is_operator(unit) and unit.mw == FAILING:
        state.mission.bloodied = state.mission.bloodied or unit.side == SQUAD
        _go_down(state, unit, source)
        return

    mortal = mortal or unit.fw >= (HURT if is_operator(unit) else profile.fw)
    spared = mortal and unit.evolution == catalog.HARD_TO_KILL and not unit.evolution_spent
    unit.evolution_spent = unit.evolution_spent or spared
    if mortal and not spared:
        unit.fw, unit.mw = 0, unit.mw + 1
    else:
        unit.fw = min(unit.fw + 1, HURT)
    report(table, events.WOUNDED, unit.slot, unit.fw, unit.mw)

    if not is_operator(unit) and unit.mw >= profile.mw and (unit.mw or unit.fw >= profile.fw):
        push(state, stages.OUT, unit.slot).source = source
        if unit.kind == catalog.HVT:
            _last_stand(state, table, unit)
        return
    if is_sustaining(unit):
        check(state, setup, stages.SUSTAIN_ROLL, unit, catalog.GUTS, 0)
    if mortal and not spared and not unit.had_mortal:
        unit.had_mortal = True
        state.mission.bloodied = state.mission.bloodied or unit.side == SQUAD
        check_guts(state, setup, unit)


@rule
def heal(unit: Unit) -> None:
    """Remove a Mortal Wound (§17, §26). An old one is the last to go."""
    unit.mw -= 1
    unit.old_wound = min(unit.old_wound, unit.mw)


@rule
def _last_stand(state: State, table: Table, unit: Unit) -> None:
    """At 2 MW an HVT takes one action before it goes out (§21)."""
    unit.last_stand = True
    report(table, events.LAST_STAND, unit.slot)
    grant_action(state, unit)


@rule
def refresh(unit: Unit) -> None:
    """Forget what belongs to one activation."""
    unit.acted = unit.moved = unit.has_shot = unit.shot_heavy = unit.may_resume = False
    unit.first_through = unit.kicked_in = unit.boosted = unit.turned_light = False
    unit.struggled = unit.escorting = False
    unit.actions = unit.attacks = unit.stride = 0


@rule
def grant_action(state: State, unit: Unit) -> None:
    """A single action outside the unit's own activation (§21, §27)."""
    refresh(unit)
    unit.actions = unit.unaccounted = 1
    push(state, stages.FINISH, unit.slot).granted = True
    push(state, stages.ACTION, unit.slot)


@rule
def _go_down(state: State, unit: Unit, source: int) -> None:
    """A hit at 2 MW puts an operator out (§17), unless Preserve Life saves it (§5)."""
    for slot in members(friends(state, unit)):
        if knows(state.units[slot], catalog.PRESERVE_LIFE) and state.units[slot].pressure:
            offer = push(state, stages.PRESERVE, slot)
            offer.target, offer.source = unit.slot, source
            return
    push(state, stages.OUT, unit.slot).source = source


@rule
def preserve_life(state: State, table: Table, task: Task, accepted: bool) -> None:
    """For 1 Pressure the ally stays, at 0 FW and 1 MW (§5)."""
    if accepted:
        state.units[task.unit].pressure -= 1
        state.units[task.target].fw, state.units[task.target].mw = 0, 1
        report(table, events.PRESERVED, task.unit, task.target)
    else:
        push(state, stages.OUT, task.target).source = task.source


@rule
def end_sustain(state: State, unit: Unit) -> None:
    """The Call Target that the unit was Sustaining ends (§19)."""
    if unit.sustain:
        unit.sustain = 0
        state.units[unit.calling].called = False


@rule
def remove(state: State, setup: Setup, unit: Unit, source: int) -> None:
    """Take a unit off the board, with whatever that means for the mission."""
    stealth.give_away(unit)
    end_sustain(state, unit)
    others = without(state.present, unit.slot)
    state.present &= others
    state.fighters &= others
    state.stealthed &= others
    state.watching &= others
    state.sensing &= others
    state.ready &= others
    state.lit &= others
    state.mission.eliminated[1 - unit.side] += unit.points
    objectives.note_loss(state, unit, source)

    company = state.fighters & friends(state, unit)
    if not is_threat(setup, unit):
        company &= state.operators
    if bits.count(company) == 1 and unit.kind != catalog.ASSET and not is_machine(unit):
        last = state.units[bits.lowest(company)]
        if last.evolution == catalog.LAST_STANDING and not last.evolution_spent:
            last.inspired = last.evolution_spent = True
        push(state, stages.WITNESS, unit.slot).waiting = company  # the last one checks GUTS (§18)


@rule
def take_out(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Out of Action (§19): friends who see it check GUTS (§18)."""
    unit = state.units[task.unit]
    report(table, events.OUT, unit.slot)
    remove(state, setup, unit, task.source)
    if is_machine(unit):
        state.mission.comms_down = state.mission.comms_down or is_threat(setup, unit)
    else:
        state.bodies |= only(unit.slot)
        state.unreported |= only_if(is_threat(setup, unit), unit.slot)
        witnesses = in_sight(state, friends(state, unit), unit.cell)
        push(state, stages.WITNESS, unit.slot).waiting = witnesses
    if task.source != NONE and bits.has(state.present, task.source):
        killer = state.units[task.source]
        if killer.kind == catalog.INFILTRATOR and killer.from_stealth and killer.side != unit.side:
            stealth.conceal(state, table, killer)  # Shadow Discipline


@rule
def witness(state: State, setup: Setup, task: Task) -> None:
    """Have the next of several units check GUTS (§18)."""
    waiting = task.waiting & state.present
    if waiting:
        slot = bits.lowest(waiting)
        push(state, stages.WITNESS, task.unit).waiting = without(waiting, slot)
        check_guts(state, setup, state.units[slot])


@rule
def check_guts(state: State, setup: Setup, unit: Unit) -> None:
    """GUTS 4+ (§18), with the motivation's modifier (§21) and the HVT's ability (§20)."""
    if is_machine(unit) or unit.last_stand or not bits.has(state.fighters, unit.slot):
        return
    bonus = 0
    if is_threat(setup, unit):
        motivation = setup.motivations[state.mission.motivation]
        if motivation.fearless:
            return
        bonus = motivation.guts
    for slot in members(within(state, friends(state, unit), unit.cell, setup.house.rally_range)):
        if state.units[slot].kind == catalog.HVT:
            bonus += setup.house.rally_bonus
    check(state, setup, stages.GUTS_ROLL, unit, catalog.GUTS, bonus)


@rule
def hold_or_break(state: State, setup: Setup, table: Table, task: Task) -> None:
    """A failed GUTS check costs an action (§18), or an NPC surrenders (§21)."""
    unit = state.units[task.unit]
    if passed(task):
        return
    if is_threat(setup, unit) and unit.kind != catalog.HVT and _gives_up(state, setup, unit):
        report(table, events.SURRENDERED, unit.slot)
        remove(state, setup, unit, NONE)
    else:
        unit.lost += 1
        tell(table, unit, events.SHAKEN)


@rule
def _gives_up(state: State, setup: Setup, unit: Unit) -> bool:
    """Each degree of readiness to surrender includes those before it (§21)."""
    surrenders = setup.motivations[state.mission.motivation].surrenders
    if not friends(state, unit) & state.fighters:
        return surrenders >= catalog.WHEN_ALONE
    return surrenders >= (catalog.WHEN_WOUNDED if unit.fw or unit.mw else catalog.ALWAYS)


@rule
def breathe(state: State, setup: Setup, unit: Unit) -> None:
    """At the end of an activation, in contaminated terrain (§14)."""
    if state.board.contaminated[unit.cell] and not is_machine(unit):
        stealth.give_away(unit)
        if bits.has(unit.carried, catalog.GENE_FORGED):
            push_wound(state, unit.slot, NONE, False)
        else:
            check(state, setup, stages.TOXIN_ROLL, unit, catalog.GUTS, 0)
