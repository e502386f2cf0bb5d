"""Setting up, ending a mission, and what carries over to the next (§6, §7, §20, scenario §2)."""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import clear
from ot_envs.core.spec import NONE, finish
from ot_envs.core.table import Table

from ..data.options import OPFOR_SIDE, TEAM_SIDE
from ..data.pack import MAX_UNITS
from ..data.setup import Setup
from . import board, cards, events, operation, team
from .state import ACCOMPLISHED, BASE, DEPLOYMENT, END, OUT_OF_TIME, SET_UP, UNDER_WAY, State


@rule
def begin(state: State, setup: Setup, table: Table) -> None:
    state.net, state.team_points = 1, setup.team_points
    board.place_installations(state, setup, table)
    _begin_mission(state, setup, table)
    if setup.team:
        for unit in range(MAX_UNITS):
            if bits.has(setup.team, unit):
                team.buy(state, setup, table, unit, setup.team_flipped >> unit & 1)
        operation.begin(state, setup, table)


@rule
def land(state: State, table: Table, cell: int) -> None:
    state.cell, state.phase = cell, DEPLOYMENT
    report(table, events.LANDED, cell)


@rule
def end_mission(state: State, setup: Setup, table: Table) -> None:
    report(table, events.ENDED, state.ending)
    if state.ending == ACCOMPLISHED:
        state.accomplished |= 1 << state.mission
        if not setup.campaign or state.accomplished & setup.final_mission:
            finish(state, TEAM_SIDE)
            return
        state.team_points += state.decks.left
    else:
        state.failures += 1
        state.timeouts += 1 if state.ending == OUT_OF_TIME else 0
        if state.failures == setup.campaign_failures:
            finish(state, OPFOR_SIDE)
            return
        cards.change_net(state, setup, table, -1)
    state.eliminated = state.skills = 0
    state.flipped &= setup.gear
    if not state.team & setup.cadres:
        state.team_points = max(state.team_points, setup.team_points)
    _begin_mission(state, setup, table)


@rule
def _begin_mission(state: State, setup: Setup, table: Table) -> None:
    state.ending, state.part, state.step = UNDER_WAY, SET_UP, END
    state.mission = state.nexus = state.action = state.skipped_in = NONE
    state.operation = state.positives = state.burnouts = state.run_dice = 0
    clear(state.battle)
    cards.deal(state, setup, table)
    bases = board.cells_of(state, state.friendly)
    if bits.count(bases) > 1:
        state.phase = BASE
    else:
        land(state, table, bits.lowest(bases) if bases else board.random_cell(setup, table))
