"""The HVT player's hand and line-up (§10)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import confide
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.table import Table

from ..data.options import HVT_SEAT
from ..data.pack import HAND
from ..data.setup import Setup
from . import events
from .sets import with_card
from .state import LINE_UP, State


@rule
def ask_hvt(state: State, phase: int) -> None:
    """§10 to §13: the HVT player decides."""
    state.phase = phase
    state.to_move = HVT_SEAT


@rule
def is_hvt(setup: Setup, seat: int) -> bool:
    """§10: only the duel has an HVT player."""
    return setup.duel and seat == HVT_SEAT


@rule
def draw_hand(state: State, setup: Setup, table: Table) -> None:
    """§10, ruling 13: the hand is drawn once the target is chosen."""
    _fill_hand(state, setup, table)
    ask_hvt(state, LINE_UP)


@rule
def in_hand(state: State, card: int) -> int:
    """Where a card is in the hand, from 0: the hand is kept in the pack's order."""
    earlier_cards = bits.first(wide(card))
    return bits.count(state.hand & earlier_cards)


@rule
def line_up(state: State, table: Table, card: int) -> None:
    """§10: the next card goes face down."""
    state.line_up[state.lined_up] = card
    state.lined_up += 1
    state.places[in_hand(state, card)] = state.lined_up
    confide(table, HVT_SEAT, events.LINED_UP, card, state.lined_up)


@rule
def redraw_secrets(state: State, setup: Setup, table: Table) -> None:
    """Ruling 13: to the operators, any hand that holds the revealed cards, in any order."""
    state.hand = state.revealed
    _fill_hand(state, setup, table)
    laid = state.revealed
    for place in range(bits.count(state.revealed), state.lined_up):
        state.line_up[place] = draw(table, events.CHALLENGE_DECK, state.hand & ~laid)
        laid = with_card(laid, state.line_up[place])
    for i in range(HAND):
        state.places[i] = 0
    for place in range(state.lined_up):
        state.places[in_hand(state, state.line_up[place])] = place + 1


@rule
def _fill_hand(state: State, setup: Setup, table: Table) -> None:
    """§10: eight cards, which only the HVT player sees."""
    while bits.count(state.hand) < HAND:
        card = draw(table, events.CHALLENGE_DECK, setup.challenge_deck & ~state.hand)
        state.hand = with_card(state.hand, card)
        confide(table, HVT_SEAT, events.DREW, card)
