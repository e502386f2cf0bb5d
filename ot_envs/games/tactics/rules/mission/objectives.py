"""The six scenarios (§25): working on the objective, and who wins."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NOBODY, NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import SKIRMISH
from ...data.setup import Setup
from .. import events
from ..checks import EVEN, UNLIKELY, YES, check, oracle
from ..flow import stages
from ..flow.stages import push, push_chart
from ..state import (
    CHARGES_SET,
    OVERRIDDEN,
    SQUAD,
    THREAT,
    TO_EXTRACTION,
    TO_OBJECTIVE,
    UNARMED,
    State,
    Unit,
)
from ..terrain.board import adjacent, distance
from ..units import (
    beside,
    caught,
    friends,
    is_cornered,
    is_operator,
    knows,
    may_use,
    roster,
    side_of,
    targets,
    vip,
    within,
)

BY_TACT, BY_OPINT = range(2)
_EITHER_WAY = bits.of((BY_TACT, BY_OPINT))
_FULL_ROUND = 2  # End Phases in a row


@rule
def decide(state: State, victor: int) -> None:
    """End the mission as soon as the task in hand is done. The first result stands."""
    if not state.mission.decided:
        state.mission.decided, state.mission.victor = True, victor


@rule
def round_limit(state: State, setup: Setup) -> int:
    """The scenario's, less what failed jobs (§26, ruling 19) and an alarm (§16) take from it."""
    mission = state.mission
    scenario = setup.scenarios[mission.scenario]
    rounds = scenario.rounds
    for job in members(setbacks(state)):
        rounds -= setup.setbacks[job].lost_rounds
    if mission.alarm:
        rounds = min(rounds, mission.alarm_turn + scenario.lockdown)
    return max(rounds, 1)


@rule
def setbacks(state: State) -> int:
    """The set of failed jobs that bear on this one: only the last has any (§26)."""
    return state.campaign.failed if state.campaign.job == catalog.JOBS - 1 else 0


@rule
def at_hand(state: State, setup: Setup, unit: Unit, cell: int) -> int:
    """The enemies who stop work at a cell: armed, in plain view, near and not behind a wall."""
    clearance = setup.scenarios[state.mission.scenario].clearance
    if not clearance:
        return 0
    return caught(state, cell, clearance) & targets(state, unit) & state.fighters


@rule
def can_escort(state: State, setup: Setup, unit: Unit) -> bool:
    """The VIP moves with an adjacent operator (§25). Taking charge of it is work."""
    attacking = is_operator(unit) and unit.side == state.mission.attacker
    if not attacking or not beside(state, vip(state), unit.cell):
        return False
    cell = state.units[state.mission.quarry].cell
    for slot in members(beside(state, state.present, cell)):
        if state.units[slot].burdened:
            return slot == unit.slot
    return not at_hand(state, setup, unit, cell)


@rule
def set_escorting(state: State, setup: Setup, table: Table, unit: Unit, escorting: bool) -> None:
    """As a unit sets off. An escort is Sustaining (§19) until it moves without the VIP."""
    unit.escorting = escorting
    if state.mission.scenario != catalog.EXTRACTION:
        return
    if not escorting:
        lose_hold(state, table, unit)
        return
    for slot in members(friends(state, unit)):
        lose_hold(state, table, state.units[slot])
    unit.burdened = setup.scenarios[catalog.EXTRACTION].sustained


@rule
def ways_to_interact(state: State, setup: Setup, unit: Unit) -> int:
    """A set of BY_TACT and BY_OPINT (§25)."""
    mission, attacking = state.mission, unit.side == state.mission.attacker
    if not adjacent(unit.cell, mission.prize) or at_hand(state, setup, unit, mission.prize):
        return 0
    if mission.scenario == catalog.RECOVERY:
        return _EITHER_WAY if attacking and mission.carrier == NONE and is_operator(unit) else 0
    if mission.scenario != catalog.SABOTAGE:
        return 0
    if attacking:
        return only(BY_TACT) if mission.armed != CHARGES_SET and is_operator(unit) else 0
    return _EITHER_WAY if mission.armed != UNARMED else 0


@rule
def can_override(state: State, setup: Setup, unit: Unit) -> bool:
    """A Tech may sabotage by Override (§25)."""
    mission = state.mission
    mine = mission.scenario == catalog.SABOTAGE and unit.side == mission.attacker
    return mine and mission.armed == UNARMED and not at_hand(state, setup, unit, mission.prize)


@rule
def can_detonate(state: State, unit: Unit) -> bool:
    """Once the charges are in place, and the blast would catch no friend (§25)."""
    mission = state.mission
    if mission.armed != CHARGES_SET or unit.side != mission.attacker or not is_operator(unit):
        return False
    for slot in members(state.present & side_of(unit.side)):
        if state.units[slot].burdened:
            return False
    return not caught(state, mission.prize, catalog.BLAST_RADIUS) & roster(state, unit.side)


@rule
def teamwork(state: State, unit: Unit) -> int:
    """§2: an adjacent teammate helps with an objective check."""
    return 1 if beside(state, friends(state, unit) & state.fighters, unit.cell) else 0


@rule
def interact(state: State, setup: Setup, unit: Unit, way: int) -> None:
    """TACT or OPINT 4+ (§25). Demo Charges are a Breacher's trade."""
    bonus = teamwork(state, unit)
    if way == BY_OPINT and knows(unit, catalog.ELECTRONIC_GHOST):
        bonus += 1
    planting = state.mission.scenario == catalog.SABOTAGE and unit.side == state.mission.attacker
    if planting and unit.kind != catalog.BREACHER:
        bonus -= setup.house.untrained_demolition
    check(state, setup, stages.OBJECTIVE_ROLL, unit, catalog.TACT + way, bonus)


@rule
def achieve(state: State, setup: Setup, table: Table, unit: Unit, armed: int) -> None:
    """A check on the objective has succeeded (§25). `armed` is how, if it is sabotage."""
    mission = state.mission
    if unit.side != mission.attacker:
        mission.armed = UNARMED
        report(table, events.DISARMED, unit.slot)
        return
    mission.progress = unit.distinguished = True
    unit.burdened = setup.scenarios[mission.scenario].sustained and armed != OVERRIDDEN
    if unit.burdened:
        unit.stride = 0
    if mission.scenario == catalog.RECOVERY:
        mission.carrier = unit.slot
        report(table, events.SECURED, unit.slot)
    else:
        mission.armed = armed
        report(table, events.SET, unit.slot)


@rule
def lose_hold(state: State, table: Table, unit: Unit) -> None:
    """The work that it was Sustaining breaks off (§19), for all to see."""
    if unit.burdened:
        report(table, events.LET_GO, unit.slot)
        _let_go(state, unit)


@rule
def _let_go(state: State, unit: Unit) -> None:
    """The objective falls, the VIP stays behind, or half-set charges come to nothing."""
    mission = state.mission
    if unit.slot == mission.carrier:
        mission.carrier, mission.prize = NONE, unit.cell
        push_chart(state, unit.cell, TO_OBJECTIVE)
    if unit.burdened:
        mission.armed = UNARMED
    unit.burdened = unit.escorting = False


@rule
def mark(state: State, unit: Unit, target: Unit) -> None:
    """Field Read marks an enemy (§25)."""
    if not target.marked and unit.side == state.mission.attacker:
        target.marked = True
        state.mission.marks += 1
        if state.mission.scenario == catalog.SURVEILLANCE:
            state.mission.progress = True


@rule
def note_loss(state: State, unit: Unit, source: int) -> None:
    """A unit has left the board (§25, ruling 17)."""
    mission = state.mission
    _let_go(state, unit)
    if unit.slot == mission.quarry and mission.scenario == catalog.ELIMINATION:
        if bits.count(mission.quarry_hurt_by) == 1 and source != NONE:
            state.units[source].distinguished = True
        decide(state, mission.attacker)
    elif unit.slot == mission.quarry:  # whoever kills the VIP loses
        decide(state, 1 - (mission.attacker if source == NONE else state.units[source].side))
    if is_operator(unit):
        wiped_out = not state.present & roster(state, unit.side)
    else:
        wiped_out = mission.scenario == catalog.FIREFIGHT and not state.present & side_of(unit.side)
    if wiped_out:
        decide(state, 1 - unit.side)


@rule
def at_extraction(state: State, setup: Setup, cell: int) -> bool:
    return distance(cell, state.board.extraction) <= setup.house.extraction_radius


@rule
def is_fleeing(state: State, setup: Setup, unit: Unit) -> bool:
    """A Cornered HVT attempts escape (§21), unless it was cornered at the exit."""
    return is_cornered(unit) and not at_extraction(state, setup, unit.cell)


@rule
def check_escape(state: State, setup: Setup, table: Table, unit: Unit, start: int) -> None:
    """A Cornered HVT escapes by a move from outside the Extraction zone into it (ruling 20)."""
    entered = at_extraction(state, setup, unit.cell) and not at_extraction(state, setup, start)
    if entered and is_cornered(unit) and not unit.last_stand:
        report(table, events.ESCAPED, unit.slot)
        decide(state, unit.side)


@rule
def holder(state: State, setup: Setup) -> int:
    """The side with more combatants in the Objective zone, or NOBODY."""
    inside = within(state, state.fighters, state.board.objective, setup.house.objective_radius)
    lead = bits.count(inside & side_of(0)) - bits.count(inside & side_of(1))
    return _leader(lead)


@rule
def _leader(lead: int) -> int:
    """The side that is ahead, given side 0's lead."""
    if lead == 0:
        return NOBODY
    return 0 if lead > 0 else 1


@rule
def score(state: State, setup: Setup, table: Table) -> None:
    """The last part of the End Phase: objectives and the clock (§9, §25, ruling 17)."""
    mission, scenario = state.mission, setup.scenarios[state.mission.scenario]
    holding, lead = holder(state, setup), mission.eliminated[0] - mission.eliminated[1]
    mission.held = mission.held + 1 if holding == mission.attacker else 0
    if holding != NOBODY and setup.house.zone_stays_held:
        mission.last_holder = holding
    if mission.scenario == catalog.SURVEILLANCE:
        done = mission.held >= _FULL_ROUND and mission.marks >= scenario.marks
    elif mission.scenario == catalog.SABOTAGE:
        done = mission.armed == OVERRIDDEN and mission.held > 0
    else:
        done = _ready_to_leave(state, setup) and _way_is_clear(state, setup, table)
    if done:
        decide(state, mission.attacker)
    elif mission.turn < round_limit(state, setup):
        push(state, stages.ROUND, 0)
    elif mission.scenario != catalog.FIREFIGHT:
        decide(state, 1 - mission.attacker)
    elif setup.mode != SKIRMISH:  # NPCs have nothing to take, so the squad must do both
        decide(state, SQUAD if lead > 0 and holding == SQUAD else THREAT)
    elif lead:
        decide(state, _leader(lead))
    else:
        decide(state, mission.last_holder if holding == NOBODY else holding)


@rule
def _ready_to_leave(state: State, setup: Setup) -> bool:
    """The VIP or the objective is in the Extraction zone (§25)."""
    mission = state.mission
    if mission.scenario == catalog.EXTRACTION:
        cell = state.units[mission.quarry].cell
        escorts = beside(state, state.present & roster(state, mission.attacker), cell)
        return escorts != 0 and at_extraction(state, setup, cell)
    return mission.carrier != NONE and at_extraction(
        state, setup, state.units[mission.carrier].cell
    )


@rule
def _way_is_clear(state: State, setup: Setup, table: Table) -> bool:
    """With NPCs on the hunt, pursuit may hold the extraction up for a round (§5, §28)."""
    alert = state.mission.alert
    if setup.mode == SKIRMISH or alert < setup.house.pursuit_alert:
        return True
    if state.campaign.requisition == catalog.EXTRACTION_GUARANTEE:
        return True
    report(table, events.PURSUED)
    if oracle(table, UNLIKELY if alert == catalog.BLOWN else EVEN) >= YES:
        return True
    for slot in members(state.present & side_of(SQUAD)):
        if may_use(state.units[slot], catalog.EX_FILTRATION):
            return True
    return False


@rule
def aim(state: State) -> int:
    """The cell that the attacker must get to first."""
    mission = state.mission
    return mission.prize if mission.quarry == NONE else state.units[mission.quarry].seen_at


@rule
def goal_of(state: State, unit: Unit) -> int:
    """Which of `state.fields` leads the unit to where the mission needs it."""
    mission = state.mission
    if mission.carrier != NONE or is_cornered(unit):
        return TO_EXTRACTION
    if mission.scenario == catalog.EXTRACTION and mission.quarry != NONE:
        vip = state.units[mission.quarry].cell
        return (
            TO_EXTRACTION
            if unit.side == mission.attacker and adjacent(unit.cell, vip)
            else TO_OBJECTIVE
        )
    return TO_OBJECTIVE
