"""The character boards: which side is up, and the gear on them with its prices.

Purchases and observations ask about whole boards, so each case is worked out at set-up.
"""

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import assign, wide
from ot_envs.core.spec import NONE

from ..data.pack import BOARD_GEAR, CHARACTERS, MAX_POINT_CARDS, TRACK
from ..data.setup import CASUAL, ELITE, PriceList, Setup, Side, Stock
from ..data.tokens import ALL_GEAR, EFFECT, FIRST_GEAR, FLASH, MONEY, VALUE
from .sets import counted_from, difference
from .state import Operator, State


@rule
def gear_of(character: int) -> int:
    """A board's six tokens, as a set of gear."""
    return counted_from(BOARD_GEAR * character, bits.first(BOARD_GEAR))


@rule
def owner_of(gear: int) -> int:
    """The character on whose board it starts."""
    return gear // BOARD_GEAR


@rule
def gear_kind(setup: Setup, gear: int) -> int:
    return wide(setup.kinds[FIRST_GEAR + gear])


@rule
def is_elite(state: State, character: int) -> bool:
    return state.elite & gear_of(character) != 0


@rule
def side_up(state: State, setup: Setup, character: int) -> Side:
    return setup.boards[character].sides[ELITE if is_elite(state, character) else CASUAL]


@rule
def stock_of(state: State, setup: Setup, character: int) -> Stock:
    """The sum of what is left on a board."""
    return side_up(state, setup, character).stocks[_slots(state.boards, character)]


@rule
def _slots(gear: int, character: int) -> int:
    """Which of a board's six tokens are in a set of gear."""
    return (gear & gear_of(character)) >> BOARD_GEAR * character


@rule
def restore(state: State, setup: Setup, operator: Operator) -> None:
    """The tracks go to the board's own values ("Gear up" 3, "Starting a new combat")."""
    side = side_up(state, setup, operator.character)
    operator.life, operator.armor, operator.money = side.life, side.armor, side.money
    operator.board.life, operator.board.armor = side.life, side.armor
    take_stock(state, setup, operator)


@rule
def take_stock(state: State, setup: Setup, operator: Operator) -> None:
    """Call it whenever gear leaves that character's board, or comes back."""
    stock = stock_of(state, setup, operator.character)
    operator.board.damage, operator.board.recovery = stock.damage, stock.recovery


@rule
def _price_list(setup: Setup, card: int, side: int) -> PriceList:
    return setup.price_lists[card - NONE, side]


@rule
def price(state: State, setup: Setup, gear: int) -> int:
    side = ELITE if bits.has(state.elite, gear) else CASUAL
    return wide(_price_list(setup, state.card, side).prices[gear])


@rule
def affordable(state: State, setup: Setup, money: int) -> int:
    """The set of gear, on any board, that costs no more than that."""
    casual = _price_list(setup, state.card, CASUAL).within[money]
    elite = _price_list(setup, state.card, ELITE).within[money]
    return difference(casual, state.elite) | (elite & state.elite)


@rule
def tabulate(setup: Setup) -> None:
    _list_prices(setup)
    for character in range(CHARACTERS):
        for side in range(2):
            _add_up_stocks(setup, character, side)


@rule
def _add_up_stocks(setup: Setup, character: int, side: int) -> None:
    """Each set is the one without its first token, plus that token."""
    stocks = setup.boards[character].sides[side].stocks
    for slots in range(1, len(stocks)):
        slot = bits.lowest(slots)
        gear, stock = BOARD_GEAR * character + slot, stocks[slots]
        assign(stock, stocks[bits.without(slots, slot)])
        kind, cost = gear_kind(setup, gear), wide(setup.printed_prices[side, gear])
        if EFFECT[kind] <= FLASH:
            stock.damage += VALUE[kind]
        elif EFFECT[kind] != MONEY:
            stock.recovery += VALUE[kind]
        stock.cost += cost
        if not 0 < stock.asks[kind] <= cost:
            stock.asks[kind] = cost + 1


@rule
def _list_prices(setup: Setup) -> None:
    """A card's discount ("Cards") stops at a price of 0 (ruling 19)."""
    for side in range(2):
        printed = _price_list(setup, NONE, side)
        for gear in range(ALL_GEAR):
            _offer(printed, gear, wide(setup.printed_prices[side, gear]))
        for card in range(MAX_POINT_CARDS):
            price_list, discount = _price_list(setup, card, side), setup.cards[card].discount
            assign(price_list, printed)
            for gear in range(ALL_GEAR if discount else 0):
                if setup.cards[card].kind == gear_kind(setup, gear):
                    _offer(price_list, gear, max(wide(printed.prices[gear]) - discount, 0))


@rule
def _offer(price_list: PriceList, gear: int, cost: int) -> None:
    """List a token, or lower its price."""
    price_list.prices[gear] = cost
    for money in range(cost, TRACK + 1):
        price_list.within[money] |= bits.only(gear)
