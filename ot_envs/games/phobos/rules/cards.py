"""The Ops, Reserve and Discard decks (§7, §12, S2, S6)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import clear, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import MAX_OPS
from ..data.setup import Setup
from . import events, memory, net
from .state import OUT_OF_OPS, Decks, State


@rule
def deal(state: State, setup: Setup, table: Table) -> None:
    """Deal the Ops deck; the Reserve is the rest, with the Swarm unless it is out (S2, S6)."""
    decks = state.decks
    removed = decks.removed
    clear(decks)
    decks.card, decks.removed = NONE, removed
    decks.reserve = decks.reserve_suspects = setup.every_card & ~removed
    dealable = decks.reserve & ~setup.reserved
    for _ in range(min(setup.ops_cards, bits.count(dealable))):
        card = _draw_to_bottom(decks, table, decks.reserve & dealable, dealable)
        decks.reserve = bits.without(decks.reserve, card)
    report(table, events.DEALT, decks.left)
    net.show_deck_if_aware(state, setup, table)


@rule
def turn_card(state: State, table: Table) -> None:
    """Turn the top card (§12). If there is none, the mission is lost (§8, ruling 13)."""
    decks = state.decks
    if decks.left == 0:
        state.ending = OUT_OF_OPS
    else:
        decks.card = _take_top(decks)
        memory.rule_out(decks, decks.card)
        report(table, events.TURNED, decks.card)


@rule
def discard(decks: Decks) -> None:
    """The card in play is discarded (S2), unless its own text has put it elsewhere."""
    if decks.card != NONE:
        decks.seen |= bits.only(decks.card)
        decks.card = NONE


@rule
def discards(decks: Decks) -> int:
    """The Discard pile (S2): cards that were played, and cards that were lost unseen."""
    return decks.seen | decks.lost


@rule
def can_gain(decks: Decks) -> bool:
    """§12."""
    return decks.reserve != 0 or discards(decks) != 0


@rule
def gain_ops(state: State, setup: Setup, table: Table, count: int) -> None:
    """From the Reserve to the bottom of the deck. The discards refill an empty Reserve (§12)."""
    decks = state.decks
    for _ in range(count):
        if not decks.reserve:
            decks.reserve = discards(decks)
            decks.reserve_suspects = decks.seen | decks.lost_suspects
            decks.seen = decks.lost = decks.lost_suspects = 0
        if decks.reserve:
            card = _draw_to_bottom(decks, table, decks.reserve, decks.reserve_suspects)
            decks.reserve = bits.without(decks.reserve, card)
            report(table, events.GAINED_OP, decks.left)
    net.show_deck_if_aware(state, setup, table)


@rule
def lose_ops(state: State, table: Table, count: int) -> None:
    """From the top, face down. A loss that can't be paid loses the mission (ruling 13)."""
    decks = state.decks
    if count > decks.left:
        state.ending = OUT_OF_OPS
    for _ in range(min(count, decks.left)):
        suspects, card = wide(decks.suspects[0]), _take_top(decks)
        if bits.count(suspects) == 1:
            decks.seen |= bits.only(card)
            memory.rule_out(decks, card)
        else:
            decks.lost |= bits.only(card)
            decks.lost_suspects |= suspects
        report(table, events.LOST_OP, decks.left)


@rule
def remove_card(decks: Decks, table: Table) -> None:
    """The card in play leaves the game for good (S6)."""
    if decks.card != NONE:
        report(table, events.REMOVED, decks.card)
        decks.removed |= bits.only(decks.card)
        decks.card = NONE


@rule
def reshuffle_card(state: State, setup: Setup, table: Table) -> None:
    """The card in play is shuffled into the Ops deck (S6)."""
    decks = state.decks
    if decks.card == NONE:
        return
    report(table, events.RESHUFFLED, decks.card)
    cards = suspects = bits.only(decks.card)
    for place in range(decks.left):
        cards |= bits.only(wide(decks.ops[place]))
        suspects |= wide(decks.suspects[place])
    decks.card, decks.left = NONE, 0
    while cards:
        cards = bits.without(cards, _draw_to_bottom(decks, table, cards, suspects))
    net.show_deck_if_aware(state, setup, table)


@rule
def _draw_to_bottom(decks: Decks, table: Table, cards: int, suspects: int) -> int:
    """Put one of `cards` under the Ops deck, face down (§12), and return it."""
    card = draw(table, events.OPS_DECK, cards)
    decks.ops[decks.left], decks.suspects[decks.left] = card, suspects
    decks.left += 1
    return card


@rule
def _take_top(decks: Decks) -> int:
    """§12."""
    card = wide(decks.ops[0])
    for place in range(MAX_OPS - 1):
        decks.ops[place], decks.suspects[place] = decks.ops[place + 1], decks.suspects[place + 1]
    decks.ops[MAX_OPS - 1] = decks.suspects[MAX_OPS - 1] = 0
    decks.left -= 1
    return card
