"""What a seat sees, as the numbers that `features` lays out."""

from ot_envs.core import bits
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from ..data.options import CAMPAIGN, SKIRMISH
from ..data.setup import Setup
from ..rules.checks import stands
from ..rules.combat.shooting import faces_that_hit
from ..rules.combat.unseen import knows_holder
from ..rules.flow import shortcuts, stages
from ..rules.flow.stages import top
from ..rules.mission.objectives import goal_of, round_limit
from ..rules.state import CHARGES_SET, OVERRIDDEN, State, Task, Unit
from ..rules.terrain.board import DOOR, PLACE_COUNT, cell_of, column, row
from ..rules.terrain.charts import way
from .dangers import observe_dangers
from .features import CampaignView, Observation, RoundView, SpotView, TermsView, ThreatView
from .units import (
    count_properties,
    observe_activation,
    observe_actor,
    observe_foes,
    observe_friends,
    shortest_range,
)


@rule
def observe(state: State, setup: Setup, seat: int, out: Observation) -> None:
    task, actor = state.task, acting_unit(state, seat)
    centre = state.board.objective if actor == NONE else state.units[actor].cell
    if state.to_move == seat:
        _observe_question(state, setup, out)
        on_the_roster = bits.has(state.operators, task.unit) and task.stage not in stages.SIDE_WIDE
        if actor != NONE or on_the_roster:
            observe_actor(state, setup, state.units[task.unit], out)
        if task.stage < stages.REACTION:
            centre = state.origin
            _observe_places(state, state.units[task.unit], out)
            observe_dangers(state, setup, state.units[task.unit], out)
    observe_friends(state, setup, seat, centre, out)
    observe_foes(state, setup, seat, centre, actor, out)
    _observe_mission(state, setup, seat, centre, out)
    _observe_terms(state, setup, out.terms)
    _observe_spots(state, setup, centre, out)
    if state.mission.turn and state.present:
        _observe_round(state, seat, out.this_round)
        if state.mission.active != NONE:
            observe_activation(state, seat, out.activation)
    if setup.mode != SKIRMISH and state.present and task.stage != stages.MOTIVATION:
        _observe_threat(state, setup, out.threat)
    _observe_campaign(state, out.campaign)


@rule
def acting_unit(state: State, seat: int) -> int:
    """The unit on the board that the seat is deciding for, or NONE."""
    task = state.task
    personal = state.to_move == seat and task.stage not in stages.SIDE_WIDE
    return task.unit if personal and bits.has(state.present, task.unit) else NONE


@rule
def _observe_question(state: State, setup: Setup, out: Observation) -> None:
    task = state.task
    out.question[task.stage] = 1
    if task.stage == stages.TARGET or task.stage == stages.THROW:
        out.deed[task.action] = 1
    elif task.stage == stages.EDGE:
        roll = top(state)
        out.roll[roll.stage - stages.QUESTIONS] = 1
        out.roll_passed = stands(roll)
        out.roll_total = roll.face + roll.bonus
        out.roll_needs = _face_needed(roll)
    elif stages.MOVEMENT <= task.stage < stages.REACTION:
        out.allowance = task.allowance
    elif task.stage == stages.REACTION:
        shot = top(state)
        shooter, target = state.units[shot.unit], state.units[shot.target]
        hand, manner = wide(shot.hand), wide(shot.manner)
        out.incoming = faces_that_hit(state, setup, shooter, target, hand, manner)
    elif task.stage == stages.PRIMARY or task.stage == stages.SIDEARM:
        _observe_weapons(setup, out)


@inlined
def _face_needed(roll: Task) -> int:
    if roll.stage == stages.DEFENCE_ROLL and roll.attacker_face == 1:
        return min(roll.need - roll.bonus, 2)
    against_a_six = roll.stage == stages.DEFENCE_ROLL and roll.attacker_face == 6
    too_armored = roll.stage == stages.SHOT_ROLL and roll.need > 6
    return 6 if against_a_six or too_armored else roll.need - roll.bonus


@inlined
def _observe_weapons(setup: Setup, out: Observation) -> None:
    for number in range(setup.weapon_count):
        weapon, view = setup.weapons[number], out.weapons[number]
        view.cost, view.shortest, view.longest = (
            weapon.cost,
            shortest_range(weapon),
            weapon.farthest,
        )
        count_properties(weapon, view.properties)


@rule
def _observe_mission(state: State, setup: Setup, seat: int, centre: int, out: Observation) -> None:
    mission, view = state.mission, out.mission
    out.mode[setup.mode] = out.visibility[setup.visibility] = 1
    out.own_ratings, out.funds = setup.own_ratings, state.funds[seat]
    out.job, out.heat = state.campaign.job, state.campaign.heat
    if state.campaign.requisition != NONE:
        out.requisition[state.campaign.requisition] = 1
    scenario = setup.scenarios[mission.scenario]
    view.scenario[mission.scenario] = 1
    view.attacker = mission.attacker == seat and state.revealed != 0
    view.rounds_left = round_limit(state, setup) - mission.turn
    view.alert, view.alarm, view.supply = mission.alert, mission.alarm, mission.supply
    view.secured = mission.carrier != NONE
    view.charges_set, view.overridden = mission.armed == CHARGES_SET, mission.armed == OVERRIDDEN
    if knows_holder(state, setup, seat):
        view.held = mission.held
        out.last_held[0], out.last_held[1] = (
            mission.last_holder == seat,
            mission.last_holder == 1 - seat,
        )
    view.marks_needed = scenario.marks - mission.marks
    view.lead = mission.eliminated[seat] - mission.eliminated[1 - seat]
    view.objective[0] = column(mission.prize) - column(centre)
    view.objective[1] = row(mission.prize) - row(centre)
    view.extraction[0] = column(state.board.extraction) - column(centre)
    view.extraction[1] = row(state.board.extraction) - row(centre)
    for i in range(len(mission.contacts)):
        view.contacts += wide(mission.contacts[i] != 0)


@inlined
def _observe_terms(state: State, setup: Setup, view: TermsView) -> None:
    scenario = setup.scenarios[state.mission.scenario]
    left = round_limit(state, setup) - state.mission.turn
    view.rounds_left, view.lockdown = left, min(scenario.lockdown, left)
    view.radios = scenario.radios and setup.mode != SKIRMISH
    view.clearance, view.sustained = scenario.clearance, scenario.sustained


@inlined
def _observe_round(state: State, seat: int, view: RoundView) -> None:
    mission = state.mission
    view.first, view.up, view.wave = mission.first == seat, mission.up == seat, mission.wave
    view.hurried[0], view.hurried[1] = mission.hurried == seat, mission.hurried == 1 - seat
    view.threatened, view.noisy = mission.threatened, mission.noisy


@inlined
def _observe_threat(state: State, setup: Setup, view: ThreatView) -> None:
    mission = state.mission
    view.motivation[mission.motivation] = 1
    view.reserve = min(setup.reserve - mission.reinforced, round_limit(state, setup))
    view.comms_down, view.staged = mission.comms_down, mission.staged
    view.unreported, view.missed_in = bits.count(state.unreported), mission.missed_in


@inlined
def _observe_campaign(state: State, view: CampaignView) -> None:
    campaign, mission = state.campaign, state.mission
    if campaign.obligation != NONE:
        view.obligation[campaign.obligation] = 1
    view.hunted, view.supply = campaign.hunted, campaign.supply
    for job in range(len(view.failed)):
        view.failed[job] = bits.has(campaign.failed, job)
    view.intel, view.tier = campaign.intel, campaign.tier
    view.progress, view.bloodied = mission.progress, mission.bloodied
    view.hvt_hurt_by = bits.count(mission.quarry_hurt_by)


@inlined
def _observe_spots(state: State, setup: Setup, centre: int, out: Observation) -> None:
    board, mission = state.board, state.mission
    for door in range(board.door_count):
        if board.terrain[board.doors[door]] == DOOR:
            _observe_spot(board.doors[door], centre, out.doors[door])
    for i in range(len(mission.contacts)):
        if mission.contacts[i]:
            _observe_spot(mission.contacts[i], centre, out.contacts[i])
    if mission.trail and setup.mode <= CAMPAIGN:  # only the Enemy AI follows it
        _observe_spot(mission.trail, centre, out.trail)


@rule
def _observe_spot(cell: int, centre: int, view: SpotView) -> None:
    view.present, view.east, view.south = 1, column(cell) - column(centre), row(cell) - row(centre)


@rule
def _observe_places(state: State, unit: Unit, out: Observation) -> None:
    field, enemy = state.fields[goal_of(state, unit)], shortcuts.danger(state, unit)
    origin = state.origin
    here = way(field, origin)
    for place in range(PLACE_COUNT):
        if state.places[place]:
            cell = cell_of(origin, place)
            out.gain[place] = here - way(field, cell)
            toxic = state.board.contaminated[cell]
            out.cover[place] = -2 if toxic else shortcuts.protection(state, cell, enemy)
