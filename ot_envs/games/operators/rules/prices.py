"""What gear costs. Every purchase asks about a whole board, so each case is worked out at set-up.

Cards are indexed one up, so that NONE has an entry.
"""

from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from ..data.pack import MAX_POINT_CARDS, TRACK
from ..data.setup import Setup
from .state import ALL_GEAR, FIRST_GEAR, State


@rule
def gear_kind(setup: Setup, gear: int) -> int:
    return wide(setup.kinds[FIRST_GEAR + gear])


@rule
def price(state: State, setup: Setup, gear: int) -> int:
    return wide(setup.tariffs[state.card + 1, state.elite >> gear & 1].prices[gear])


@rule
def affordable(state: State, setup: Setup, money: int) -> int:
    """The set of gear, on any board, that costs no more than that."""
    casual, elite = setup.tariffs[state.card + 1, 0], setup.tariffs[state.card + 1, 1]
    return casual.within[money] & ~state.elite | elite.within[money] & state.elite


@rule
def tabulate(setup: Setup) -> None:
    for card in range(NONE, MAX_POINT_CARDS):
        for face in range(2):
            tariff = setup.tariffs[card + 1, face]
            for gear in range(ALL_GEAR):
                cost = wide(setup.printed_prices[face, gear])
                if card != NONE and setup.cards[card].kind == gear_kind(setup, gear):
                    cost = max(cost - setup.cards[card].discount, 0)
                tariff.prices[gear] = cost
                for money in range(cost, TRACK + 1):
                    tariff.within[money] |= 1 << gear
