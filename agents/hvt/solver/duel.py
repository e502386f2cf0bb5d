"""The duel as if its line-up lay face up.

Seeing it can only help the operators, so their value here is an upper bound on the real one, and
the HVT player's best play here holds them to it.
"""

from functools import reduce
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.games.hvt.data.pack import HAND
from ot_envs.games.hvt.rules.state import CHALLENGES

from .kernels import MIN_OVER_REVEALS
from .matchups import Chances
from .memory import MB, cache_once, working_array
from .mission import HEAL_ODDS, Mission
from .positions import Indices

_FIVES_OF_A_HAND = np.array(list(combinations(range(HAND), CHALLENGES)))
_ORDERS = np.array(list(permutations(range(CHALLENGES))))
_SLICE_BYTES = 16 * MB  # of the values at the second challenge, which can come to 500 MB in all


def deck_state_of(cards: Indices, deck: int) -> Indices:
    """Rows of cards as numbers in base `deck`."""
    return np.asarray(cards @ deck ** np.arange(cards.shape[-1])[::-1])


class LineUps(NamedTuple):
    value: float  # of the game: the mean over all hands
    # For each combination of five cards: its best order, and its rank from the hardest.
    orders: NDArray[np.int8]
    ranks: NDArray[np.uint16]

    @property
    def nbytes(self) -> int:
        return self.orders.nbytes + self.ranks.nbytes


class Duel(Mission[LineUps]):
    """The deck's state is the rest of the line-up."""

    def solve(self) -> LineUps:
        deck = self._cards.challenges
        fives = _combinations(deck)
        with self._room_for(2 * deck**2, 8 * deck**CHALLENGES + 2 * _SLICE_BYTES):
            by_order = _take(self._every_line_up().reshape(1, -1), fives.line_ups)[0]
            orders, least = by_order.argmin(axis=1), by_order.min(axis=1)
            del by_order
        by_hand = reduce(np.minimum, (least[one] for one in fives.of_hands.T))
        _, ranks = np.unique(least.astype(np.float32), return_inverse=True)
        return LineUps(float(by_hand.mean()), orders.astype(np.int8), ranks.astype(np.uint16))

    def line_up(self, hands: Indices) -> Indices:
        """The best five cards, in order, for each ascending hand."""
        fives, opening = _combinations(self._cards.challenges), self.opening()
        options = fives.among(hands)
        chosen = options[np.arange(len(hands)), opening.ranks[options].argmin(axis=1)]
        return np.take_along_axis(fives.cards[chosen], _ORDERS[opening.orders[chosen]], axis=1)

    def variable(
        self, cleared: int, codes: Indices, cards: Indices, deck_states: Indices
    ) -> Indices:
        """The variable that leaves the operators least, in each position."""
        distinct, columns = np.unique(deck_states, return_inverse=True)
        positions, chosen = self.stages[cleared].codes.searchsorted(codes), np.empty_like(codes)
        with self._room_for(self._columns_behind(len(distinct))):
            after = self.values(cleared + 1, distinct)
            for card in np.unique(cards):
                rows, (reveals,) = cards == card, np.nonzero(self._cards.reveal_cards == card)
                needed, own = np.unique(columns[rows], return_inverse=True)
                each = np.arange(len(reveals))
                faced = self._min_over_reveals(cleared, reveals, each, _take(after, needed))
                worst = faced[positions[rows], :, own].argmin(axis=1)
                chosen[rows] = self._cards.reveal_variables[reveals[worst]]
        return chosen

    def values(self, cleared: int, deck_states: Indices) -> Chances:
        if cleared == CHALLENGES:
            return self._ending
        first, rest = np.divmod(deck_states, self._cards.challenges ** (CHALLENGES - cleared - 1))
        later, columns = np.unique(rest, return_inverse=True)
        after = self.values(cleared + 1, later)
        out = working_array(len(self.stages[cleared].codes), len(deck_states))
        for card in np.unique(first):
            (reveals,) = np.nonzero(self._cards.reveal_cards == card)
            following, together = _take(after, columns[first == card]), np.zeros_like(reveals)
            faced = self._min_over_reveals(cleared, reveals, together, following)
            out[:, first == card] = faced[:, 0]
        return out

    def _columns_behind(self, deck_states: int) -> int:
        return 2 * deck_states

    def _every_line_up(self) -> Chances:
        """The value of the game, by its first three cards and its last two."""
        deck = self._cards.challenges
        last_two = self._prepend(3, self._prepend(4, self._ending))
        out = working_array(deck**3, deck**2)
        step = max(_SLICE_BYTES // (8 * len(self.stages[1].codes) * deck**2), 1)
        for start in range(0, deck**2, step):
            values = _take(last_two, np.arange(deck**2)[start : start + step])
            for cleared in (2, 1, 0):
                values = self._prepend(cleared, values)
            out[:, start : start + step] = values.reshape(deck**3, -1)
        return out

    def _prepend(self, cleared: int, after: Chances) -> Chances:
        """The values with each card, at its worst variable, laid before each column's cards."""
        cards = self._cards.reveal_cards
        faced = self._min_over_reveals(cleared, np.arange(len(cards)), cards, after)
        return faced.reshape(len(faced), -1)

    def _min_over_reveals(
        self, cleared: int, reveals: Indices, groups: Indices, values: Chances
    ) -> Chances:
        """By position, group and column: the least value of facing one of the group's reveals."""
        stage, columns = self.stages[cleared], values.shape[1]
        listed = self._cards.reveal_cards[reveals], self._cards.reveal_variables[reveals], groups
        odds, buffers = self._odds(), self._buffers(cleared, columns)
        out = working_array(len(stage.codes), int(groups[-1]) + 1, columns)
        out.fill(1)
        for span in self._spans(cleared, columns):
            MIN_OVER_REVEALS.run(stage, odds, HEAL_ODDS, listed, values, buffers, span, out)
        return out


def _take(values: Chances, columns: Indices) -> Chances:
    out = working_array(len(values), *columns.shape)
    return values.take(columns, axis=1, out=out, mode="clip")  # "raise" would copy `out`


class _Combinations:
    """Every choice of five cards from a deck."""

    def __init__(self, deck: int) -> None:
        self._deck = deck
        self.cards = np.array(list(combinations(range(deck), CHALLENGES)))
        self._ascending = deck_state_of(self.cards, deck)
        self.line_ups = np.column_stack([deck_state_of(self.cards[:, o], deck) for o in _ORDERS])
        hands = np.array(list(combinations(range(deck), HAND)))
        self.of_hands = np.asfortranarray(self.among(hands), np.uint16)

    def among(self, hands: Indices) -> Indices:
        """The ones that each hand holds."""
        place_values = np.zeros((HAND, len(_FIVES_OF_A_HAND)), np.int64)
        powers = self._deck ** np.arange(CHALLENGES)[::-1]
        np.put_along_axis(place_values, _FIVES_OF_A_HAND.T, powers[:, None], axis=0)
        return np.asarray(self._ascending.searchsorted(hands @ place_values))


_combinations = cache_once(_Combinations)
