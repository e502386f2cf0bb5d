"""The round (§9): Priority, activations and the End Phase."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import SKIRMISH
from ...data.setup import Setup
from .. import events
from ..checks import HURT, roll_off, tell
from ..combat import grenades, stealth, wounds
from ..mission import alert, objectives
from ..state import SIDE_SLOTS, SQUAD, THREAT, TO_OBJECTIVE, State, Task, Unit
from ..units import engaged_with, in_sight, is_cornered, is_threat, side_of, targets, vip
from . import stages
from .stages import push, push_chart

ACTIONS = 2
EARLY, MAIN, LATE = range(3)  # a round's waves; only Rapid Deployment uses the first and last
_MASSED = 3  # Grunts
_PHANTOM_ROUNDS = 3


@rule
def begin_round(state: State, setup: Setup, table: Table) -> None:
    """The Priority Check (§9), then Rapid Deployment (§5, ruling 12)."""
    mission = state.mission
    mission.turn += 1
    mission.wave, mission.threatened, mission.noisy = EARLY, setup.mode == SKIRMISH, False
    report(table, events.ROUND_BEGAN, mission.turn)
    state.ready = state.present & ~vip(state)
    state.early = state.late = state.group = 0
    push(state, stages.NEXT, 0)
    for slot in members(state.present):
        unit = state.units[slot]
        unit.shot_last_round = unit.shot_this_round
        unit.shot_this_round = unit.reacted = unit.was_pinned = unit.inspired = False
        unit.led = unit.assisted = unit.commanded = unit.moved = False
        if unit.kind == catalog.DRONE and not is_threat(setup, unit):
            state.ready = without(state.ready, slot)  # it acts after its operator
        if unit.kind == catalog.COMMANDO:
            push(state, stages.RAPID, slot)
    overridden = state.campaign.requisition == catalog.COMMAND_OVERRIDE
    winner = SQUAD if overridden else roll_off(table)
    mission.hurried = 1 - winner
    push(state, stages.PRIORITY, winner * SIDE_SLOTS)
    if objectives.aim(state) != mission.charted[TO_OBJECTIVE]:
        push_chart(state, objectives.aim(state), TO_OBJECTIVE)


@rule
def take_priority(state: State, table: Table, side: int) -> None:
    """Settle which side goes first (§9)."""
    state.mission.first = state.mission.up = side
    report(table, events.GOES_FIRST, side)


@rule
def eligible(state: State, side: int) -> int:
    """The units that the side may activate next (§5, §21)."""
    wave, ready = state.mission.wave, state.ready & side_of(side)
    if wave != MAIN:
        return ready & (state.early if wave == EARLY else state.late)
    ready &= ~state.late
    quarry = state.mission.quarry
    if ready & state.group:
        return ready & state.group
    if quarry != NONE and bits.has(ready, quarry) and is_cornered(state.units[quarry]):
        return only(quarry)
    return ready


@rule
def next_activation(state: State, setup: Setup) -> None:
    """In a skirmish the sides alternate. Against NPCs, each has its own phase (ruling 16)."""
    mission = state.mission
    while mission.wave <= LATE:
        side = mission.up if eligible(state, mission.up) else 1 - mission.up
        threat_due = mission.up == THREAT or not eligible(state, SQUAD)
        if mission.wave == MAIN and threat_due and not mission.threatened:
            mission.threatened = True
            push(state, stages.NEXT, 0)
            alert.reinforce(state, setup)
            return
        choices = eligible(state, side)
        if choices:
            mission.up = 1 - side if setup.mode == SKIRMISH else side
            stage = stages.BEGIN if bits.count(choices) == 1 else stages.ACTIVATION
            push(state, stages.NEXT, 0)
            push(state, stage, bits.lowest(choices))
            return
        mission.wave, mission.up = mission.wave + 1, mission.first
    push(state, stages.END_PHASE, 0)


@rule
def begin_activation(state: State, setup: Setup, table: Table, unit: Unit) -> None:
    """Two actions, or one if slowed (§9, §17); never fewer (§2)."""
    mission = state.mission
    if unit.kind == catalog.GRUNT and not bits.has(state.group, unit.slot):
        _form_up(state, unit)
    state.ready = without(state.ready, unit.slot)
    state.watching = without(state.watching, unit.slot)
    state.holding_fire = 0
    mission.active = unit.slot
    wounds.refresh(unit)
    slowed = (unit.mw > 0 and not unit.unslowed) or unit.side == mission.hurried
    unit.actions = 1 if slowed or unit.kind == catalog.DRONE else max(ACTIONS - unit.lost, 1)
    if unit.side == mission.hurried:
        mission.hurried = NONE
    unit.lost, unit.unslowed, unit.began_pinned = 0, False, unit.pinned
    unit.locked = unit.locked and engaged_with(state, unit) != 0
    tell(table, unit, events.ACTIVATED, unit.actions)
    stealth.begin_unseen(state, setup, unit, 1 if slowed else ACTIONS)
    push(state, stages.FINISH, unit.slot)
    push(state, stages.ACTION, unit.slot)
    if unit.fw >= HURT:
        wounds.check_guts(state, setup, unit)
    if is_threat(setup, unit):
        alert.notice(state, setup, unit)


@rule
def _form_up(state: State, leader: Unit) -> None:
    """A group of Grunts begins its activation, and those that are alert keep heads down (§21)."""
    state.group = alerted = 0
    for slot in members(state.ready):
        unit = state.units[slot]
        if unit.kind == catalog.GRUNT and unit.group == leader.group:
            state.group |= only(slot)
            alerted |= only_if(not unit.unaware, slot)
    if bits.count(alerted) >= _MASSED:
        for slot in members(targets(state, leader)):
            if bits.count(in_sight(state, alerted, state.units[slot].cell)) >= _MASSED:
                state.units[slot].suppressed = True


@rule
def finish_activation(state: State, setup: Setup, task: Task) -> None:
    """Forward Momentum and the drone (§5), Pinned (§19) and contamination (§14)."""
    unit = state.units[task.unit]
    stealth.end_unseen(state, setup, unit)
    if not task.granted:
        if unit.kind == catalog.COMMANDO and unit.attacks >= ACTIONS:
            unit.unslowed = True  # Forward Momentum
        if unit.began_pinned:
            unit.pinned = False
        if unit.drone != NONE and bits.has(state.present, unit.drone):
            push(state, stages.BEGIN, unit.drone)
        wounds.breathe(state, setup, unit)
    wounds.refresh(unit)


@rule
def end_phase(state: State, setup: Setup, table: Table) -> None:
    """The End Phase (§9). The Event Phase (§28) is pushed last, so it is played first."""
    push(state, stages.SCORE, 0)
    grenades.thin_smoke(state)
    for slot in members(state.present):
        unit = state.units[slot]
        if unit.sustain > 1:
            unit.sustain -= 1
        else:
            wounds.end_sustain(state, unit)
        if state.mission.scenario == catalog.SABOTAGE:
            unit.burdened = False  # the charges are in place
        if bits.has(state.stealthed, slot):
            unit.hidden_for += 1
        unit.distinguished = unit.distinguished or unit.hidden_for >= _PHANTOM_ROUNDS
    if setup.house.hvt_is_tracked and state.mission.scenario == catalog.ELIMINATION:
        stealth.locate(state.units[state.mission.quarry])
    alert.run_clocks(state, table)
    alert.roll_event(state, setup, table)
