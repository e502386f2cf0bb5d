"""The character boards: which side is up, and the gear on them with its prices.

Every purchase asks about a whole board, so the prices under each card are worked out at set-up.
"""

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from ..data.pack import BOARD_GEAR, MAX_POINT_CARDS, TRACK
from ..data.setup import CASUAL, ELITE, PriceList, Setup, Side
from ..data.tokens import ALL_GEAR, FIRST_GEAR
from .sets import counted_from, only, without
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
def restore(state: State, setup: Setup, operator: Operator) -> None:
    """The tracks go to the board's own values ("Gear up" 3, "Starting a new combat")."""
    side = side_up(state, setup, operator.character)
    operator.life, operator.armor, operator.money = side.life, side.armor, side.money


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
    return without(casual, state.elite) | (elite & state.elite)


@rule
def tabulate(setup: Setup) -> None:
    """A card's discount ("Cards") stops at a price of 0 (ruling 19)."""
    for card in range(NONE, MAX_POINT_CARDS):
        for side in range(2):
            price_list = _price_list(setup, card, side)
            for gear in range(ALL_GEAR):
                cost = wide(setup.printed_prices[side, gear])
                if card != NONE and setup.cards[card].kind == gear_kind(setup, gear):
                    cost = max(cost - setup.cards[card].discount, 0)
                price_list.prices[gear] = cost
                for money in range(cost, TRACK + 1):
                    price_list.within[money] |= only(gear)
