"""What the player knows of the face-down cards (ruling 15)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import MAX_OPS
from ..data.setup import Setup
from . import events
from .state import Decks


@rule
def known_card(decks: Decks, place: int) -> int:
    """The card that the player knows to lie at a place of the Ops deck, or NONE."""
    suspects = wide(decks.suspects[place])
    return bits.lowest(suspects) if bits.count(suspects) == 1 else NONE


@rule
def rule_out(decks: Decks, card: int) -> None:
    """The player has seen where a card is, so it is nowhere else."""
    for place in range(MAX_OPS):
        decks.suspects[place] = bits.without(wide(decks.suspects[place]), card)
    decks.reserve_suspects = bits.without(decks.reserve_suspects, card)
    decks.lost_suspects = bits.without(decks.lost_suspects, card)


@rule
def remember(decks: Decks, place: int, card: int) -> None:
    """The player has seen this card at this place of the Ops deck."""
    rule_out(decks, card)
    decks.suspects[place] = bits.only(card)


@rule
def redraw_secrets(decks: Decks, setup: Setup, table: Table) -> None:
    """Deal the hidden cards again until each lies where the player thinks that it could."""
    hidden = setup.every_card & ~decks.seen & ~decks.removed
    if decks.card != NONE:
        hidden = bits.without(hidden, decks.card)
    lost = bits.count(decks.lost)
    while not _try_to_deal(decks, table, hidden, lost):
        pass


@rule
def _try_to_deal(decks: Decks, table: Table, cards: int, lost: int) -> bool:
    """Fill the Ops deck, then the unseen discards. What is left must fit the Reserve."""
    decks.lost = 0
    for place in range(decks.left + lost):
        in_deck = place < decks.left
        fitting = cards & (wide(decks.suspects[place]) if in_deck else decks.lost_suspects)
        if not fitting:
            return False
        card = draw(table, events.OPS_DECK, fitting)
        cards = bits.without(cards, card)
        if in_deck:
            decks.ops[place] = card
        else:
            decks.lost |= bits.only(card)
    decks.reserve = cards
    return not cards & ~decks.reserve_suspects
