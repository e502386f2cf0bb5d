"""Setting up, ending a mission, and what carries over to the next (§6, §7, §20, S2)."""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import clear
from ot_envs.core.spec import NONE, finish
from ot_envs.core.table import Table

from ..data.options import OPFOR_SIDE, TEAM_SIDE
from ..data.setup import END, Setup
from ..data.sides import BACK, FRONT
from . import cards, events, net, operation, recruiting, sites, team
from .state import ACCOMPLISHED, BASE, DEPLOYMENT, OUT_OF_TIME, SET_UP, UNDER_WAY, State


@rule
def begin(state: State, setup: Setup, table: Table) -> None:
    """Set up the game (§7, S2). A Team that the options name is bought at once."""
    state.net, state.team_points = net.LOWEST, setup.team_points
    sites.place_installations(state, setup, table)
    _begin_mission(state, setup, table)
    if setup.team:
        for unit in bits.members(setup.team):
            side = BACK if bits.has(setup.team_flipped, unit) else FRONT
            recruiting.buy(state, setup, table, unit, side)
        operation.begin(state, setup, table)


@rule
def land(state: State, table: Table, cell: int) -> None:
    """Place the Team, which then recruits (§7, §20)."""
    state.cell, state.phase = cell, DEPLOYMENT
    report(table, events.LANDED, cell)


@rule
def end_mission(state: State, setup: Setup, table: Table) -> None:
    """End the game (§6, S2), or go on to the campaign's next mission (§20, ruling 16)."""
    report(table, events.ENDED, state.ending)
    if state.ending == ACCOMPLISHED:
        state.accomplished |= bits.only(state.mission)
        if not setup.campaign or state.accomplished & setup.final_mission:
            finish(state, TEAM_SIDE)
            return
        state.team_points += state.decks.left
    else:
        state.failures += 1
        if state.ending == OUT_OF_TIME:
            state.timeouts += 1
        if state.failures == setup.campaign_failures:
            finish(state, OPFOR_SIDE)
            return
        net.change(state, setup, table, -1)
        # Unused points are kept only after a win. A Team with no cadre gets the price of one.
        state.team_points = 0 if team.has_cadre(state, setup) else recruiting.CADRE_COST
    state.eliminated = state.skills = 0
    state.flipped &= setup.gear  # troops recover, and gear keeps its side
    _begin_mission(state, setup, table)


@rule
def _begin_mission(state: State, setup: Setup, table: Table) -> None:
    """Deal the decks (S2). The Team starts on a friendly site, or else at random (§20)."""
    state.ending, state.part, state.step = UNDER_WAY, SET_UP, END
    state.mission = state.nexus = state.action = state.skipped_in = NONE
    state.operation = state.positives = state.burnouts = state.run_dice = 0
    state.objective_met = state.hopped = False
    state.installations_needed = 0
    clear(state.battle)
    cards.deal(state, setup, table)
    bases = sites.cells_of(state, state.friendly)
    if bits.count(bases) > 1:
        state.phase = BASE
    else:
        land(state, table, bits.lowest(bases) if bases else sites.random_cell(setup, table))
