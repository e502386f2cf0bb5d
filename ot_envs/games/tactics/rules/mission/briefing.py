"""Setting a mission up (§25): the scenario, the map, the enemy and deployment."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, without
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import assign, clear, scratch, wide
from ot_envs.core.spec import NOBODY, NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import CAMPAIGN, GM, SKIRMISH
from ...data.setup import Setup
from .. import actions, events
from ..checks import pick, roll_off
from ..combat import stealth
from ..flow import stages
from ..flow.stages import push
from ..state import (
    MAX_CONTACTS,
    SIDE_SLOTS,
    SQUAD,
    THREAT,
    TO_EXTRACTION,
    TO_OBJECTIVE,
    State,
    Unit,
)
from ..terrain import maps
from ..terrain.board import (
    DEPLOYMENT_DEPTH,
    OFF_BOARD,
    PLACE_COUNT,
    PLACE_EAST,
    PLACE_SOUTH,
    SIZE,
    cell_at,
    cell_of,
    in_cover,
    towards,
)
from ..terrain.charts import chart
from ..units import carries, enter, has_room, is_drilled, roster, side_of, spawn
from . import objectives, squad

SECTORS = 3
_WIDTH = SIZE // SECTORS
_HOTTEST_START = catalog.ELEVATED


@rule
def brief(state: State, setup: Setup, table: Table) -> None:
    """The scenario and the map are known before anybody builds a squad (§25)."""
    mission, campaign = state.mission, state.campaign
    clear(mission)
    mission.supply = campaign.supply
    mission.quarry = mission.carrier = mission.active = NONE
    mission.last_holder = NOBODY
    mission.scenario = pick(table, setup.scenario_sets[campaign.job])
    report(table, events.BRIEFED, mission.scenario, mission.supply)
    if setup.drawn:
        assign(state.board, setup.board)
    else:
        seed = roll(table, maps.MAP_SEEDS)
        layout = setup.scenarios[mission.scenario].layout
        maps.generate(state.board, seed, layout, setup.house.extra_light_cover)
    mission.prize = mission.charted[TO_OBJECTIVE] = state.board.objective
    chart(state.board, mission.prize, state.fields[TO_OBJECTIVE])
    if mission.scenario <= catalog.RECOVERY:  # in the others, nobody has to leave
        mission.charted[TO_EXTRACTION] = state.board.extraction
        chart(state.board, state.board.extraction, state.fields[TO_EXTRACTION])


@rule
def gather(state: State, setup: Setup) -> None:
    """Take the listed squads, and ask for the others; red's first (§6)."""
    for side in range(1 if setup.mode == SKIRMISH else 0, -1, -1):
        if setup.listed & side_of(side):
            squad.enlist(state, setup, side)
        else:
            push(state, stages.RECRUIT, side * SIDE_SLOTS)


@rule
def muster(state: State, setup: Setup, table: Table) -> None:
    """The squads are built. Decide who deploys where (§25)."""
    if setup.mode == SKIRMISH:
        push(state, stages.ZONE, roll_off(table) * SIDE_SLOTS)
        return
    _post_guards(state, setup, table)
    _ready_squad(state, setup, SQUAD)
    push(state, stages.ROUND, 0)
    push(state, stages.SECTOR, bits.lowest(roster(state, SQUAD)))
    if setup.mode == GM:
        push(state, stages.MOTIVATION, THREAT * SIDE_SLOTS)
    else:
        motivate(state, table, roll(table, catalog.MOTIVATION_COUNT) - 1)


@rule
def motivate(state: State, table: Table, motivation: int) -> None:
    """The enemy has one motivation for the mission (§21)."""
    state.mission.motivation = motivation
    report(table, events.MOTIVATED, motivation)


@rule
def choose_zone(state: State, setup: Setup, table: Table, side: int, zone: int) -> None:
    """The south has the objective (ruling 16). The other player deploys first (§25)."""
    state.mission.attacker = side if zone == actions.SOUTH else 1 - side
    report(table, events.ATTACKS, state.mission.attacker)
    _place_quarry(state, setup, table)
    push(state, stages.ROUND, 0)
    push(state, stages.DEPLOY, side * SIDE_SLOTS)
    push(state, stages.DEPLOY, (1 - side) * SIDE_SLOTS)


@rule
def _place_quarry(state: State, setup: Setup, table: Table) -> None:
    """The VIP or the HVT starts on the objective (§25)."""
    mission = state.mission
    if mission.scenario == catalog.EXTRACTION or mission.scenario == catalog.ELIMINATION:
        kind = catalog.ASSET if mission.scenario == catalog.EXTRACTION else catalog.HVT
        mission.quarry = spawn(state, setup, table, 1 - mission.attacker, kind, mission.prize)
        if setup.mode == CAMPAIGN and kind == catalog.HVT:
            state.units[mission.quarry].carried |= only(catalog.GENE_FORGED)


@rule
def _post_guards(state: State, setup: Setup, table: Table) -> None:
    """The scenario's force (§25), with what the campaign adds (§26) and the contacts (§28)."""
    mission, campaign, board = state.mission, state.campaign, state.board
    scenario = setup.scenarios[mission.scenario]
    mission.alert = max(scenario.alert, min(campaign.heat, _HOTTEST_START))
    _place_quarry(state, setup, table)
    for rank in range(scenario.strength):
        _post(state, setup, table, scenario.force[rank], rank >= scenario.guards)
    if campaign.hunted:
        _post(state, setup, table, catalog.ELITE, True)
    for job in members(objectives.setbacks(state)):
        for rank in range(setup.setbacks[job].strength):
            _post(state, setup, table, setup.setbacks[job].force[rank], False)
    if mission.alert >= catalog.ELEVATED:  # patrols have doubled already (§16)
        mission.staged = True
        for slot in members(state.present):
            if state.units[slot].patrols:
                _post(state, setup, table, state.units[slot].kind, True)
    if setup.mode != GM and campaign.requisition != catalog.PRE_OP_INTEL:
        contacts = scenario.contacts - campaign.intel
        if campaign.obligation == catalog.SIDE_JOB and campaign.job == 0:
            contacts += 1
        for i in range(min(contacts, MAX_CONTACTS)):
            mission.contacts[i] = board.posts[board.post_count - 1 - i % board.post_count]
    campaign.intel = 0


@rule
def _post(state: State, setup: Setup, table: Table, kind: int, patrols: bool) -> None:
    """Man the next post. A searchlight faces away from the objective."""
    board, quarry = state.board, state.mission.quarry
    guards = state.present if quarry == NONE else without(state.present, quarry)
    post = bits.count(guards) % board.post_count
    slot = spawn(state, setup, table, THREAT, kind, board.posts[post])
    if slot != NONE:
        unit = state.units[slot]
        unit.post, unit.patrols = post, patrols
        if is_drilled(setup, unit, catalog.LIGHTS) and carries(unit, catalog.FLASHLIGHT):
            state.lit |= only(slot)
            unit.beam = towards(board.objective, unit.cell)


@rule
def _ready_squad(state: State, setup: Setup, side: int) -> None:
    """Everything but an operator's record and its wounds starts afresh (§7, §8)."""
    state.revealed |= only(side)
    for slot in members(roster(state, side)):
        unit, record = state.units[slot], scratch(Unit)
        assign(record, unit)
        assign(unit, setup.profiles[record.kind].model)
        unit.slot, unit.side, unit.specs, unit.points = slot, side, record.specs, record.points
        unit.ar, unit.mobi, unit.fw, unit.mw = record.ar, record.mobi, record.fw, record.mw
        unit.evolution, unit.evolved_after, unit.xp = (
            record.evolution,
            record.evolved_after,
            record.xp,
        )
        unit.old_wound = record.old_wound
        for hand in range(2):
            unit.weapons[hand], unit.stressed[hand] = record.weapons[hand], record.stressed[hand]
        for attribute in range(len(unit.ratings)):
            unit.ratings[attribute] = record.ratings[attribute]
        unit.items = unit.carried = record.items
        if state.mission.supply == catalog.CRITICAL:
            unit.carried &= ~catalog.CONSUMABLES
        unit.edge = 2 if state.campaign.requisition == catalog.EXTRA_EDGE else 1
        unit.pressure = setup.pressure


@rule
def begin_deployment(state: State, setup: Setup, side: int) -> None:
    """A squad is shown as it deploys (ruling 16)."""
    _ready_squad(state, setup, side)
    push(state, stages.SECTOR, bits.lowest(roster(state, side)))


@rule
def centre_of(state: State, side: int, sector: int) -> int:
    top = SIZE - DEPLOYMENT_DEPTH if side == state.mission.attacker else 0
    return cell_at(sector * _WIDTH + _WIDTH // 2, top + DEPLOYMENT_DEPTH // 2)


@rule
def _sectors_with_room(state: State, side: int, covered: bool) -> int:
    sectors = 0
    for sector in range(SECTORS):
        for place in range(PLACE_COUNT):
            if fits(state, centre_of(state, side, sector), place, covered):
                sectors |= only(sector)
                break
    return sectors


@inlined
def fits(state: State, centre: int, place: int, covered: bool) -> bool:
    """Within 6 inches of the edge, and in cover if `covered` (§25)."""
    east, south = wide(PLACE_EAST[place]), wide(PLACE_SOUTH[place])
    if not (-_WIDTH <= 2 * east < _WIDTH and -DEPLOYMENT_DEPTH <= 2 * south < DEPLOYMENT_DEPTH):
        return False
    cell = cell_of(centre, place)
    sheltered = cell != OFF_BOARD and (not covered or in_cover(state.board, cell))
    return sheltered and has_room(state, state.present, cell)


@rule
def open_sectors(state: State, side: int) -> int:
    """The thirds of the deployment zone with room in cover or, if none has, with room (§25)."""
    return _sectors_with_room(state, side, True) or _sectors_with_room(state, side, False)


@rule
def survey(state: State, centre: int) -> None:
    """Where in a sector an operator may deploy (§25)."""
    state.origin, state.choices = centre, 0
    for covered in (True, False):
        if not state.choices:
            for place in range(PLACE_COUNT):
                state.places[place] = fits(state, centre, place, covered)
                if state.places[place]:
                    state.choices += 1


@rule
def deploy(state: State, table: Table, unit: Unit, cell: int) -> None:
    """Set an operator down, in Stealth with Ghost Protocol (§27), and ask for the next."""
    enter(state, table, unit, cell)
    if state.campaign.requisition == catalog.GHOST_PROTOCOL:
        stealth.conceal(state, table, unit)
    waiting = roster(state, unit.side) & ~state.present
    if waiting:
        push(state, stages.SECTOR, bits.lowest(waiting))
