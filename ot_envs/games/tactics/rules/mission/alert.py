"""What the NPCs know and do about it: Alert (§16), and the solo Fog of War and events (§28)."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.bits import members, only
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import GM, SKIRMISH
from ...data.setup import Setup
from .. import events
from ..checks import EVEN, LIKELY, UNLIKELY, YES, oracle, pick
from ..combat import stealth
from ..flow import stages
from ..flow.stages import push, push_arrival
from ..state import MAX_CONTACTS, SQUAD, THREAT, State, Task, Unit
from ..terrain.board import SIZE, cell_at, column, distance, sees
from ..units import (
    closest,
    in_sight,
    is_machine,
    is_threat,
    may_use,
    roster,
    side_of,
    spawn,
    targets,
    within,
)
from . import objectives

_CONTACT_ODDS = np.array([LIKELY, EVEN, UNLIKELY, UNLIKELY, UNLIKELY])  # by Alert


@rule
def disturb(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Something raises Alert, unless Counter-Intelligence cancels it (§16, ruling 14)."""
    mission, unit, cause = state.mission, state.units[task.unit], wide(task.cause)
    if cause == catalog.GUNFIRE:
        if setup.mode == SKIRMISH and unit.side != mission.attacker:
            return  # or a defender could end a surveillance just by firing
        if unit.side == SQUAD:
            mission.trail = unit.seen_at
        if mission.noisy:
            return
        mission.noisy = True
    if mission.alert == catalog.BLOWN:
        return
    for slot in members(state.present & side_of(mission.attacker)):
        if may_use(state.units[slot], catalog.COUNTER_INTELLIGENCE):
            push(state, stages.COUNTER, slot).cause = cause
            return
    escalate(state, table, cause)


@rule
def counter(state: State, table: Table, task: Task, accepted: bool) -> None:
    """Counter-Intelligence cancels one tick a mission (§5)."""
    if accepted:
        state.units[task.unit].spec_spent |= only(catalog.COUNTER_INTELLIGENCE)
        report(table, events.COUNTERED, task.unit, wide(task.cause))
    else:
        escalate(state, table, wide(task.cause))


@rule
def escalate(state: State, table: Table, cause: int) -> None:
    """Alert rises a level (§16)."""
    mission = state.mission
    mission.alert += 1
    report(table, events.ALERTED, mission.alert, cause)
    if mission.alert == catalog.ELEVATED:
        elevate(state)
    if mission.alert >= catalog.ELEVATED:
        for slot in members(state.present):
            state.units[slot].unaware = False
    if mission.alert == catalog.BLOWN and not mission.alarm:
        _sound_alarm(state)


@rule
def elevate(state: State) -> None:
    """At Elevated, reinforcements stage and patrols double (§16, ruling 20)."""
    state.mission.staged = True
    for slot in members(state.present):
        if state.units[slot].patrols:
            push_arrival(state, _entrance(state), state.units[slot].kind).patrols = True


@rule
def raise_alarm(state: State, unit: Unit) -> None:
    """An alarm raises Alert (§16)."""
    _sound_alarm(state)
    push(state, stages.ALERT, unit.slot).cause = catalog.ALARM


@rule
def _sound_alarm(state: State) -> None:
    """An NPC raises it, or it comes with full mobilization. It ends a surveillance (§25)."""
    state.mission.alarm, state.mission.alarm_turn = True, state.mission.turn
    if state.mission.scenario == catalog.SURVEILLANCE:
        objectives.decide(state, 1 - state.mission.attacker)


@rule
def notice(state: State, setup: Setup, unit: Unit) -> None:
    """An NPC looks about (§16). Until it is alert, it overlooks whatever is far away."""
    inches = setup.house.notice_range if unit.unaware else 2 * SIZE
    seen = in_sight(state, within(state, targets(state, unit), unit.cell, inches), unit.cell)
    if seen:
        unit.unaware = False
        state.mission.trail = state.units[closest(state, seen, unit.cell)].cell
    found = in_sight(state, within(state, state.unreported, unit.cell, inches), unit.cell)
    if found:
        unit.unaware = False
        state.unreported &= ~found
        push(state, stages.ALERT, unit.slot).cause = catalog.BODY


@rule
def patrol_moves(state: State) -> bool:
    """Unaware NPCs make one Move in every other round, and from Tense in all (§16)."""
    return state.mission.alert > catalog.COLD or state.mission.turn % 2 == 0


@rule
def look(state: State, setup: Setup, table: Table, task: Task) -> None:
    """What is seen after a unit has moved or read the room (§15, §24, §28)."""
    unit = state.units[task.unit]
    if state.stealthed:
        stealth.sweep(state, table)
    if unit.kind == catalog.HVT and task.start:
        objectives.check_escape(state, setup, table, unit, task.start)
    if unit.unaware:
        notice(state, setup, unit)
    if unit.side == SQUAD:
        inches = max(
            wide(task.radius), stealth.SENSOR_RANGE if bits.has(state.sensing, unit.slot) else 0
        )
        for i in range(MAX_CONTACTS):
            cell = state.mission.contacts[i]
            if cell and (distance(unit.cell, cell) <= inches or sees(state.board, unit.cell, cell)):
                state.mission.contacts[i] = 0
                _identify(state, table, cell)


@rule
def _identify(state: State, table: Table, cell: int) -> None:
    """Fog of War: the calmer the site, the likelier a contact is nothing (§28)."""
    alert = state.mission.alert
    report(table, events.CONTACT, cell)
    answer = oracle(table, wide(_CONTACT_ODDS[alert]))
    if answer < YES:
        push_arrival(state, cell, catalog.ELITE if answer == 1 else catalog.GRUNT)


@rule
def arrive(state: State, setup: Setup, table: Table, task: Task) -> None:
    """A newcomer activates from the next round on (§16)."""
    slot = spawn(state, setup, table, THREAT, wide(task.kind), task.cell)
    if slot != NONE and task.patrols:
        state.units[slot].patrols, state.units[slot].post = True, 0


@rule
def _entrance(state: State) -> int:
    return cell_at(column(state.board.objective), 0)


@rule
def reinforce(state: State, setup: Setup) -> None:
    """From Hot, they arrive at the start of each Threat Phase (§16), while the reserve lasts."""
    mission = state.mission
    if mission.alert >= catalog.HOT and mission.reinforced < setup.reserve:
        mission.reinforced += 1
        kind = setup.reinforcements[mission.alert - catalog.ELEVATED]
        push_arrival(state, _entrance(state), kind)
        if mission.staged:
            mission.staged = False
            push_arrival(state, _entrance(state), setup.reinforcements[0])


@rule
def run_clocks(state: State, table: Table) -> None:
    """In the End Phase: guards are missed, and those that are left check in (§16)."""
    mission = state.mission
    if mission.missed_in:
        mission.missed_in -= 1
        if not mission.missed_in and state.unreported:
            state.unreported = 0
            push(state, stages.ALERT, 0).cause = catalog.MISSING_GUARD
    if state.unreported and not mission.missed_in:
        mission.missed_in = roll(table)
    if mission.comms_down and mission.alert >= catalog.TENSE:
        mission.comms_down = False
        push(state, stages.ALERT, 0).cause = catalog.CHECK_IN


@rule
def roll_event(state: State, setup: Setup, table: Table) -> None:
    """The Event Phase stands in for a GM (§28)."""
    if setup.mode == SKIRMISH or setup.mode == GM or state.mission.turn == 1:
        return
    happening = setup.scenarios[state.mission.scenario].events[roll(table) - 1]
    squad = state.present & roster(state, SQUAD)
    report(table, events.HAPPENED, happening)
    if happening == catalog.PATROL:
        push_arrival(state, _entrance(state), setup.reinforcements[0])
    elif happening == catalog.FOULING:
        state.units[pick(table, squad)].stressed[catalog.PRIMARY] = True
    elif happening == catalog.BARRAGE:
        push(state, stages.WITNESS, 0).waiting = squad
    elif happening == catalog.LULL:
        for slot in members(state.present):
            unit = state.units[slot]
            if is_threat(setup, unit) and not is_machine(unit):
                unit.lost += 1
