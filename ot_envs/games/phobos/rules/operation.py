"""The sequence of play (§8)."""

from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import Setup
from . import board, cards, events, special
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
    if state.operation == setup.max_operations:
        state.ending = OUT_OF_TIME
        return
    state.operation += 1
    state.part, state.phase = MOVE_PART, MOVEMENT
    state.action, state.run_dice, state.hopped = NONE, 0, False
    report(table, events.OPERATION_BEGAN, state.operation)


@rule
def may_skip(state: State) -> bool:
    """Never twice running, or the Team could wait in its TAZ for ever."""
    return state.skipped_in != state.operation - 1


@rule
def move(state: State, setup: Setup, table: Table, cell: int) -> None:
    board.move(state, setup, table, cell)
    if state.part != MOVE_PART:  # an extra move, which an effect gave
        go_on(state, setup, True)
    elif board.in_taz(state) and may_skip(state):
        state.phase = DRAWING
    else:
        play_card(state, setup, table)


@rule
def play_card(state: State, setup: Setup, table: Table) -> None:
    state.part = CARD_PART
    cards.turn_card(state, table)
    if state.ending == UNDER_WAY:
        go_to(state, setup, setup.cards[state.decks.card])


@rule
def skip_card(state: State, table: Table) -> None:
    state.skipped_in = state.operation
    state.part, state.phase = ACTION_PART, SPECIAL_ACTION
    report(table, events.SKIPPED)


@rule
def carry_on(state: State, setup: Setup, table: Table) -> None:
    """Go on from the end of a list of effects."""
    if state.part == CARD_PART:
        cards.discard(state.decks)
        state.part, state.phase = ACTION_PART, SPECIAL_ACTION
    elif state.part == MISSION_PART:
        begin(state, setup, table)
    elif state.positives or state.burnouts:
        special.next_result(state, setup)
    elif special.has_errands(state, setup):
        state.phase = SPECIAL_ACTION
    else:
        end_special_actions(state, setup, table)


@rule
def end_special_actions(state: State, setup: Setup, table: Table) -> None:
    if state.cell == state.nexus:
        state.part, state.phase = MISSION_PART, RESOLUTION
    else:
        begin(state, setup, table)


@rule
def resolve(state: State, setup: Setup, table: Table) -> None:
    report(table, events.RESOLVING)
    go_to(state, setup, setup.missions[state.mission].resolution)
