"""The Ops, Reserve and Discard decks, what the player knows of them, and the NET (§12, §13)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import confide, report
from ot_envs.core.jit import rule
from ot_envs.core.records import clear, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.options import TEAM_SEAT
from ..data.pack import MAX_OPS
from ..data.setup import Setup
from . import events
from .state import OUT_OF_OPS, Decks, State


@rule
def deal(state: State, setup: Setup, table: Table) -> None:
    decks = state.decks
    removed = decks.removed
    clear(decks)
    decks.card, decks.removed = NONE, removed
    decks.reserve = decks.reserve_suspects = setup.every_card & ~removed
    dealable = decks.reserve & ~setup.reserved
    for _ in range(min(setup.ops_cards, bits.count(dealable))):
        decks.reserve &= ~_put_under(decks, table, decks.reserve & dealable, dealable)
    report(table, events.DEALT, decks.left)
    _peek(state, setup, table)


@rule
def turn_card(state: State, table: Table) -> None:
    decks = state.decks
    if decks.left == 0:
        state.ending = OUT_OF_OPS
    else:
        decks.card = _take_top(decks)
        _rule_out(decks, decks.card)
        report(table, events.TURNED, decks.card)


@rule
def discard(decks: Decks) -> None:
    if decks.card != NONE:
        decks.seen |= 1 << decks.card
        decks.card = NONE


@rule
def can_gain(decks: Decks) -> bool:
    return decks.reserve | decks.seen | decks.lost != 0


@rule
def gain_ops(state: State, setup: Setup, table: Table, count: int) -> None:
    decks = state.decks
    for _ in range(count):
        if not decks.reserve:
            decks.reserve = decks.seen | decks.lost
            decks.reserve_suspects = decks.seen | decks.lost_suspects
            decks.seen = decks.lost = decks.lost_suspects = 0
        if decks.reserve:
            decks.reserve &= ~_put_under(decks, table, decks.reserve, decks.reserve_suspects)
            report(table, events.GAINED_OP, decks.left)
    _peek(state, setup, table)


@rule
def lose_ops(state: State, table: Table, count: int) -> None:
    """From the top, face down."""
    decks = state.decks
    if count > decks.left:
        state.ending = OUT_OF_OPS
    for _ in range(min(count, decks.left)):
        suspects, card = wide(decks.suspects[0]), _take_top(decks)
        if bits.count(suspects) == 1:
            decks.seen |= 1 << card
            _rule_out(decks, card)
        else:
            decks.lost |= 1 << card
            decks.lost_suspects |= suspects
        report(table, events.LOST_OP, decks.left)


@rule
def remove_card(decks: Decks, table: Table) -> None:
    if decks.card != NONE:
        report(table, events.REMOVED, decks.card)
        decks.removed |= 1 << decks.card
        decks.card = NONE


@rule
def reshuffle_card(state: State, setup: Setup, table: Table) -> None:
    decks = state.decks
    if decks.card == NONE:
        return
    report(table, events.RESHUFFLED, decks.card)
    cards = suspects = 1 << decks.card
    for place in range(decks.left):
        cards |= 1 << wide(decks.ops[place])
        suspects |= wide(decks.suspects[place])
    decks.card, decks.left = NONE, 0
    while cards:
        cards &= ~_put_under(decks, table, cards, suspects)
    _peek(state, setup, table)


@rule
def change_net(state: State, setup: Setup, table: Table, change: int) -> None:
    state.net = min(max(state.net + change, 1), setup.net_top)
    report(table, events.NET_CHANGED, state.net)
    _peek(state, setup, table)


@rule
def known_card(decks: Decks, place: int) -> int:
    """The card that the player knows to lie at a place of the Ops deck, or NONE."""
    suspects = wide(decks.suspects[place])
    return bits.lowest(suspects) if bits.count(suspects) == 1 else NONE


@rule
def redraw_secrets(decks: Decks, setup: Setup, table: Table) -> None:
    """Deal the hidden cards again until each lies where the player thinks that it could."""
    hidden = setup.every_card & ~decks.seen & ~decks.removed
    if decks.card != NONE:
        hidden &= ~(1 << decks.card)
    lost = bits.count(decks.lost)
    while not _try_to_deal(decks, table, hidden, lost):
        pass


@rule
def _try_to_deal(decks: Decks, table: Table, cards: int, lost: int) -> bool:
    decks.lost = 0
    for place in range(decks.left + lost):
        fitting = cards & (
            wide(decks.suspects[place]) if place < decks.left else decks.lost_suspects
        )
        if not fitting:
            return False
        card = draw(table, events.OPS_DECK, fitting)
        cards &= ~(1 << card)
        if place < decks.left:
            decks.ops[place] = card
        else:
            decks.lost |= 1 << card
    decks.reserve = cards
    return cards & ~decks.reserve_suspects == 0


@rule
def _put_under(decks: Decks, table: Table, cards: int, suspects: int) -> int:
    """Put one of `cards` at the bottom of the Ops deck, and return it as a set."""
    card = draw(table, events.OPS_DECK, cards)
    decks.ops[decks.left], decks.suspects[decks.left] = card, suspects
    decks.left += 1
    return 1 << card


@rule
def _take_top(decks: Decks) -> int:
    card = wide(decks.ops[0])
    for place in range(MAX_OPS - 1):
        decks.ops[place], decks.suspects[place] = decks.ops[place + 1], decks.suspects[place + 1]
    decks.ops[MAX_OPS - 1] = decks.suspects[MAX_OPS - 1] = 0
    decks.left -= 1
    return card


@rule
def _rule_out(decks: Decks, card: int) -> None:
    """The player has seen where a card is, so it is nowhere else."""
    others = ~(1 << card)
    for place in range(MAX_OPS):
        decks.suspects[place] = wide(decks.suspects[place]) & others
    decks.reserve_suspects &= others
    decks.lost_suspects &= others


@rule
def _peek(state: State, setup: Setup, table: Table) -> None:
    """Full System Awareness."""
    decks = state.decks
    for place in range(decks.left if state.net == setup.net_top else 0):
        card = wide(decks.ops[place])
        if known_card(decks, place) == NONE:
            confide(table, TEAM_SEAT, events.PEEKED, place + 1, card)
        _rule_out(decks, card)
        decks.suspects[place] = 1 << card
