"""The mission card and the Nexus (§9, S2)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import Setup
from . import events, sites
from .state import ACCOMPLISHED, State
from .steps import go_to


@rule
def missions_left(state: State, setup: Setup) -> int:
    """The cards that the face-down mission could be. The final one comes last (S2)."""
    left = setup.first_missions & ~state.accomplished
    return left if left else setup.final_mission


@rule
def possible_missions(state: State, setup: Setup) -> int:
    """The cards that the mission could be, face up or not (§9)."""
    return missions_left(state, setup) if state.mission == NONE else bits.only(state.mission)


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
    card = setup.missions[state.mission]
    state.objective_met = card.positives == 0
    if card.captures:  # ruling 19
        wanted = sites.installations_held(state, setup) + card.captures
        state.installations_needed = min(wanted, bits.count(setup.installations))
    check_victory(state, setup)


@rule
def captures_left(state: State, setup: Setup) -> int:
    """The installations that the mission still asks for (ruling 19)."""
    return max(state.installations_needed - sites.installations_held(state, setup), 0)


@rule
def may_resolve(state: State) -> bool:
    """At the Nexus, until the objective is met (§9)."""
    return state.cell == state.nexus and not state.objective_met


@rule
def resolve(state: State, setup: Setup, table: Table) -> None:
    """Mission Resolution: the card's combat, then its objective (§9, ruling 6)."""
    report(table, events.RESOLVING)
    go_to(state, setup, setup.missions[state.mission].resolution)


@rule
def check_victory(state: State, setup: Setup) -> None:
    """The mission is won as soon as all that its card asks for is done (§6, ruling 19)."""
    if state.mission != NONE and state.objective_met and captures_left(state, setup) == 0:
        state.ending = ACCOMPLISHED
