"""The sequence of play (§8)."""

from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import Setup
from . import cards, events, mission, movement, sites, special
from .state import (
    ACTION_PART,
    CARD_PART,
    DRAWING,
    MISSION_PART,
    MOVE_PART,
    MOVEMENT,
    OUT_OF_TIME,
    RESOLUTION,
    SPECIAL_ACTION,
    UNDER_WAY,
    State,
)
from .steps import go_on, go_to


@rule
def begin(state: State, setup: Setup, table: Table) -> None:
    """An Operation opens with the Team's move (§8). One too many loses the mission (ruling 13)."""
    if state.operation == setup.max_operations:
        state.ending = OUT_OF_TIME
        return
    state.operation += 1
    state.part, state.phase = MOVE_PART, MOVEMENT
    state.action, state.run_dice, state.hopped = NONE, 0, False
    report(table, events.OPERATION_BEGAN, state.operation)


@rule
def move(state: State, setup: Setup, table: Table, cell: int) -> None:
    """A card follows the move (§8), unless the Team is in the TAZ and declines it (S5)."""
    movement.move(state, setup, table, cell)
    if state.part != MOVE_PART:  # an extra move, which an effect gave
        go_on(state, setup, True)
    elif sites.in_taz(state) and may_skip(state):
        state.phase = DRAWING
    else:
        play_card(state, setup, table)


@rule
def may_skip(state: State) -> bool:
    """Never twice running, or the Team could wait in its TAZ for ever (ruling 12)."""
    return state.skipped_in != state.operation - 1


@rule
def skip_card(state: State, table: Table) -> None:
    """Go straight to the Special Actions Phase (S5)."""
    state.skipped_in = state.operation
    state.part, state.phase = ACTION_PART, SPECIAL_ACTION
    report(table, events.SKIPPED)


@rule
def play_card(state: State, setup: Setup, table: Table) -> None:
    """The Operations Card Phase, with any combat that the card causes (§8)."""
    state.part = CARD_PART
    cards.turn_card(state, table)
    if state.ending == UNDER_WAY:
        go_to(state, setup, setup.cards[state.decks.card])


@rule
def carry_on(state: State, setup: Setup, table: Table) -> None:
    """Go on to what follows a card, Mission Resolution or one result of a special action (§8)."""
    if state.part == CARD_PART:
        cards.discard(state.decks)
        state.part, state.phase = ACTION_PART, SPECIAL_ACTION
    elif state.part == MISSION_PART:
        begin(state, setup, table)
    elif state.positives or state.burnouts:
        special.next_result(state, setup)
    elif special.has_free_actions(state, setup):
        state.phase = SPECIAL_ACTION
    else:
        end_special_actions(state, setup, table)


@rule
def end_special_actions(state: State, setup: Setup, table: Table) -> None:
    """Only a Team at the Nexus has a Mission Resolution Phase (§8)."""
    if mission.may_resolve(state):
        state.part, state.phase = MISSION_PART, RESOLUTION
    else:
        begin(state, setup, table)
