"""All chance: dice, cards and bags. Each comes from the game's generator or from a script."""

from . import bags, bits
from .events import note_chance
from .jit import inlined, rule
from .records import Array, wide
from .streams import below
from .table import Table

DIE = -1  # in place of a deck's number


@rule
def roll(table: Table, sides: int = 6) -> int:
    """Roll a die: 1 to `sides`."""
    _ask(table, DIE, sides)
    face = _ticket(table, sides)
    note_chance(table, DIE, face)
    return face + 1


@rule
def draw(table: Table, deck: int, cards: int) -> int:
    """Draw one of a set of cards, each as likely as the next. `deck` says what they are called."""
    if _ask(table, deck, bits.MAX_MEMBERS):
        for card in range(bits.MAX_MEMBERS):
            table.question.weights[card] = bits.has(cards, card)
    card = bits.nth(cards, _ticket(table, bits.count(cards)))
    note_chance(table, deck, card)
    return card


@rule
def draw_weighted(table: Table, deck: int, counts: Array[int]) -> int:
    """Draw a kind of thing in proportion to its count. The caller lowers the count."""
    total = 0
    for kind in range(len(counts)):
        total += wide(counts[kind])
    if _ask(table, deck, len(counts)):
        for kind in range(len(counts)):
            table.question.weights[kind] = counts[kind]
    ticket, kind = _ticket(table, total), 0
    for each in range(len(counts)):
        ticket -= wide(counts[each])
        kind += wide(ticket >= 0)
    note_chance(table, deck, kind)
    return kind


@inlined
def draw_from_bag(table: Table, deck: int, bag: bags.Bag, size: int) -> int:
    """The same for a bag of `size` tokens. The caller takes it out of the bag."""
    if _ask(table, deck, bags.MAX_KINDS):
        for kind in range(bags.MAX_KINDS):
            table.question.weights[kind] = bags.held(bag, kind)
    kind = bags.nth(bag, _ticket(table, size))
    note_chance(table, deck, kind)
    return kind


@rule
def _ticket(table: Table, tickets: int) -> int:
    """The one source of chance: a number in `range(tickets)`."""
    if table.scripted:
        table.script_used += 1
        if table.script_used <= table.script_length:
            return wide(table.script[table.script_used - 1])
        # Past the script's end the generator takes over, so that "roll until" loops still stop.
    table.rolled += 1
    return below(table.key, table.rolled, tickets)


@rule
def _ask(table: Table, deck: int, choices: int) -> bool:
    """If the script has just run out, note what it was needed for."""
    if not table.scripted or table.script_used != table.script_length:
        return False
    table.question.deck = deck
    table.question.choices = choices
    return True
