"""Three linked jobs (§26), and what happens between them (§27)."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NOBODY, NONE, finish
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import CAMPAIGN
from ...data.setup import Setup
from .. import actions, events
from ..checks import check, passed
from ..combat.wounds import FAILING, heal
from ..flow import stages
from ..flow.stages import push
from ..state import SQUAD, THREAT, State, Task, Unit
from ..units import roster

BORROWED_POINTS = 100
REQUISITIONS_A_TIER = 3


@rule
def owe(state: State, table: Table, obligation: int) -> None:
    """The squad's obligation; NONE rolls for it (§26). The squad is built next."""
    campaign = state.campaign
    campaign.obligation = roll(table) - 1 if obligation == NONE else obligation
    report(table, events.OBLIGED, campaign.obligation)
    campaign.heat = 1 if campaign.obligation == catalog.UNFRIENDLY else 0
    if campaign.obligation == catalog.BORROWED_GEAR:
        push(state, stages.BORROWED_GEAR, 0)


@rule
def can_return_gear(state: State, setup: Setup) -> bool:
    """Only if a legal squad is still within the budget (§26)."""
    if setup.listed:
        return state.funds[SQUAD] >= BORROWED_POINTS
    dearest = max(setup.cheapest[0], setup.cheapest[1], setup.cheapest[2])
    return state.funds[SQUAD] - BORROWED_POINTS >= setup.minimum * dearest


@rule
def end_mission(state: State, setup: Setup, table: Table) -> None:
    """Job 3 decides a campaign (§26). After the others, the fallen check GUTS (ruling 19)."""
    mission, campaign = state.mission, state.campaign
    mission.decided, state.depth = False, 0
    if mission.victor == NOBODY:
        report(table, events.DRAWN)
    else:
        report(table, events.MISSION_WON, mission.victor)
    if setup.mode != CAMPAIGN or campaign.job == catalog.JOBS - 1:
        finish(state, mission.victor)
        return
    _debrief(state, setup)
    standing = state.present & roster(state, SQUAD)
    push(state, stages.RECOVERY, 0)
    for slot in members(roster(state, SQUAD) & ~standing):
        state.units[slot].mw = FAILING
    state.present = state.fighters = state.stealthed = state.watching = state.lit = 0
    state.sensing = state.ready = state.bodies = state.unreported = 0
    if campaign.requisition != catalog.EXTRACTION_GUARANTEE:
        for slot in members(roster(state, SQUAD) & ~standing):
            check(state, setup, stages.FATE_ROLL, state.units[slot], catalog.GUTS, 0)
    campaign.requisition = NONE


@rule
def _debrief(state: State, setup: Setup) -> None:
    """What the job earns: XP, a requisition's tier, Heat and the next Supply State (§27)."""
    mission, campaign, house = state.mission, state.campaign, setup.house
    won = mission.victor == SQUAD
    side_job = campaign.obligation == catalog.SIDE_JOB and campaign.job == 0
    for slot in members(roster(state, SQUAD)):
        unit, survived = state.units[slot], bits.has(state.present, slot)
        unit.distinguished = unit.distinguished or (won and survived and unit.mw == FAILING)
        if won:
            unit.xp += house.xp_for_success * (2 if side_job else 1)
        if survived:
            unit.xp += house.xp_for_survival
        if unit.distinguished:
            unit.xp += house.xp_for_distinction
        unit.fw = unit.edge = 0
        for hand in range(2):
            unit.stressed[hand] = unit.stressed[hand] or unit.cleaned[hand]
    supply = setup.supplies[campaign.job + 1]
    if not won:
        campaign.tier = catalog.SILVER if mission.progress else 0
        campaign.failed |= only(campaign.job)
        supply += 1
    elif mission.bloodied:
        campaign.tier = catalog.GOLD
    else:
        campaign.tier = catalog.PLATINUM
        supply -= 1
    if campaign.obligation == catalog.DEBT and campaign.job == 0:
        campaign.tier = 0
    if mission.alert >= catalog.HOT:
        campaign.heat += 1
    campaign.job += 1
    campaign.supply = min(max(supply, setup.best_supply), catalog.CRITICAL)


@rule
def meet_fate(state: State, table: Table, task: Task) -> None:
    """An operator who went out and fails GUTS is lost (ruling 19)."""
    if not passed(task):
        state.operators = without(state.operators, task.unit)
        report(table, events.LOST, task.unit)


@rule
def wounded(state: State) -> int:
    found = 0
    for slot in members(roster(state, SQUAD)):
        found |= only_if(state.units[slot].mw > 0, slot)
    return found


@rule
def recover(state: State, setup: Setup) -> None:
    """The checklist, pushed from its last step to its first (§27)."""
    squad = roster(state, SQUAD)
    if not squad:
        finish(state, THREAT)
        return
    push(state, stages.MUSTER, 0)
    push(state, stages.BRIEFING, 0)
    _ask_each(state, stages.ADVANCEMENT)
    _ask_each(state, stages.EVOLUTION)
    if state.campaign.tier:
        push(state, stages.REQUISITION, 0)
    _ask_each(state, stages.DOWNTIME)
    for slot in members(squad):
        if state.units[slot].kind == catalog.MEDIC:
            push(state, stages.PATIENT, slot)
            return
    for slot in members(wounded(state)):
        unit = state.units[slot]
        if unit.mw > unit.old_wound:
            check(state, setup, stages.HEALING_ROLL, unit, catalog.GUTS, 0).target = slot


@rule
def _ask_each(state: State, stage: int) -> None:
    squad = roster(state, SQUAD)
    for rank in range(bits.count(squad) - 1, -1, -1):
        push(state, stage, bits.nth(squad, rank))


@rule
def downtimes_for(state: State, unit: Unit) -> int:
    """The activities of §27 that have something to act on."""
    open_to = only(catalog.TRAIN) | only(catalog.ACQUIRE) | only(catalog.INTEL)
    open_to |= only_if(unit.stressed[catalog.PRIMARY] != 0, catalog.REST)
    open_to |= only_if(unit.mw > 0, catalog.RECOVER)
    return open_to | only_if(state.campaign.heat > 0, catalog.LAY_LOW)


@rule
def spend_downtime(state: State, setup: Setup, unit: Unit, activity: int) -> None:
    """The Downtime Menu (§27)."""
    if activity == catalog.REST:
        unit.stressed[catalog.PRIMARY] = False  # nothing ever Stresses a sidearm
    elif activity == catalog.TRAIN:
        push(state, stages.SPECIALIZATION, unit.slot)
    elif activity == catalog.LAY_LOW:
        state.campaign.heat -= 1
    else:
        attribute, bonus = catalog.TACT if activity == catalog.INTEL else catalog.GUTS, 0
        if activity == catalog.ACQUIRE:
            attribute = catalog.OPINT
            bonus = -1 if state.campaign.obligation == catalog.CLEAN_SLATE else 0
        attempt = check(state, setup, stages.DOWNTIME_ROLL, unit, attribute, bonus)
        attempt.action = actions.DOWNTIME + activity


@rule
def profit(state: State, task: Task) -> None:
    """From a downtime activity that needs a roll (§27)."""
    unit, activity = state.units[task.unit], task.action - actions.DOWNTIME
    if not passed(task):
        return
    if activity == catalog.ACQUIRE:
        push(state, stages.KIT, unit.slot).one_purchase = True
    elif activity == catalog.INTEL:
        state.campaign.intel += 1
    else:
        heal(unit)
        unit.fw += 1


@rule
def requisition(state: State, setup: Setup, table: Table, choice: int) -> None:
    """A Field Requisition (§27) lasts for the next job."""
    state.campaign.requisition = choice
    report(table, events.REQUISITIONED, choice)
    if choice == catalog.RESUPPLY_DROP:
        state.campaign.supply = max(state.campaign.supply - 1, setup.best_supply)
    elif choice == catalog.BLACK_BUDGET:
        state.funds[SQUAD] += setup.house.black_budget
        _ask_each(state, stages.KIT)


@rule
def evolve(state: State, table: Table, unit: Unit, evolution: int) -> None:
    """One Evolution for each operator in a campaign (§27)."""
    unit.evolution, unit.evolved_after = evolution, state.campaign.job
    report(table, events.EVOLVED, unit.slot, evolution)


@rule
def improvable(setup: Setup, unit: Unit) -> int:
    """The attributes that its XP can raise (§27)."""
    attributes = 0
    for attribute in range(len(unit.ratings)):
        attributes |= only_if(unit.ratings[attribute] > catalog.GOOD, attribute)
    return attributes if unit.xp >= setup.house.xp_cost else 0


@rule
def improve(state: State, setup: Setup, table: Table, unit: Unit, attribute: int) -> None:
    """From Bad to Ordinary, or from Ordinary to Good (§27)."""
    rating = catalog.ORDINARY if unit.ratings[attribute] > catalog.ORDINARY else catalog.GOOD
    unit.ratings[attribute] = rating
    unit.xp -= setup.house.xp_cost
    report(table, events.IMPROVED, unit.slot, attribute, rating)
    push(state, stages.ADVANCEMENT, unit.slot)
