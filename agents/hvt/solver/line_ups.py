"""Every way to choose five cards from a hand, and to lay them out."""

from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from ot_envs.games.hvt.data.pack import HAND
from ot_envs.games.hvt.rules.state import CHALLENGES

from .memory import cache_once
from .positions import Indices

ORDERS = np.array(list(permutations(range(CHALLENGES))))
# Of a hand's places, in ascending order. So those that start with 0, 1, 2 and so on come first.
LINE_UPS = np.array(list(permutations(range(HAND), CHALLENGES)))
_FIVES_OF_A_HAND = np.array(list(combinations(range(HAND), CHALLENGES)))


def deck_state_of(cards: Indices, deck: int) -> Indices:
    """Rows of cards as numbers in base `deck`."""
    return np.asarray(cards @ deck ** np.arange(cards.shape[-1])[::-1])


def place_values(choices: Indices, deck: int) -> Indices:
    """`hands @ place_values(...)` is the `deck_state_of` each choice of five of a hand's places."""
    values = np.zeros((HAND, len(choices)), np.int64)
    powers = deck ** np.arange(CHALLENGES)[::-1]
    np.put_along_axis(values, choices.T, powers[:, None], axis=0)
    return values


class _Combinations:
    """Every choice of five cards from a deck, and every hand."""

    def __init__(self, deck: int) -> None:
        self.fives = np.array(list(combinations(range(deck), CHALLENGES)))
        self.hands = np.array(list(combinations(range(deck), HAND)))
        self._ascending = deck_state_of(self.fives, deck)
        self._place_values = place_values(_FIVES_OF_A_HAND, deck)
        self.of_hands = self.among(self.hands).astype(np.uint16)

    def among(self, hands: Indices) -> Indices:
        """The fives that each ascending hand holds."""
        return np.asarray(self._ascending.searchsorted(hands @ self._place_values))


combinations_of = cache_once(_Combinations)


class Alike(NamedTuple):
    """The fives and the hands that differ in more than cards of one kind."""

    line_ups: Indices  # for each such five, sorted by kind: the deck state of each of its orders
    five_of: Indices  # which of them each five of the deck is
    of_hands: Indices  # for each such hand, its fives
    chances: Indices  # of each such hand, in ways to deal it


@lru_cache(maxsize=16)
def alike(kind_of: tuple[int, ...]) -> Alike:
    every, kinds = combinations_of(len(kind_of)), np.array(kind_of)
    counted = (HAND + 1) ** kinds  # a sum of these says how many cards of each kind there are
    _, fives, five_of = np.unique(counted[every.fives].sum(1), True, True)
    _, hands, chances = np.unique(counted[every.hands].sum(1), True, return_counts=True)
    line_ups = deck_state_of(np.sort(kinds[every.fives[fives]])[:, ORDERS], kinds.max() + 1)
    return Alike(line_ups, five_of, five_of[every.of_hands[hands]], chances)
