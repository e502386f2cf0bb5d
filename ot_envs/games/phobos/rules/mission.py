"""The mission card and the Nexus (§9, S2)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.table import Table

from ..data.setup import Setup
from . import events, sites
from .state import State
from .steps import go_to


@rule
def missions_left(state: State, setup: Setup) -> int:
    """The cards that the face-down mission could be. The final one comes last (S2)."""
    left = setup.first_missions & ~state.accomplished
    return left if left else setup.final_mission


@rule
def missions_won(state: State) -> int:
    """How many cards lie above the map (§20)."""
    return bits.count(state.accomplished)


@rule
def reveal(state: State, setup: Setup, table: Table) -> None:
    """Turn the card and place the Nexus (§9). Nobody has seen it, so it is drawn only now."""
    state.mission = draw(table, events.MISSION_DECK, missions_left(state, setup))
    state.nexus = sites.random_cell(setup, table)
    report(table, events.REVEALED, state.mission, state.nexus)


@rule
def resolve(state: State, setup: Setup, table: Table) -> None:
    """Mission Resolution: the card's combat, then its objective (§9, ruling 6)."""
    report(table, events.RESOLVING)
    go_to(state, setup, setup.missions[state.mission].resolution)
