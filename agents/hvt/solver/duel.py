"""The duel as if its line-up lay face up.

Seeing it can only help the operators, so their value here is an upper bound on the real one, and
the HVT player's best play here holds them to it.
"""

from functools import cache
from itertools import combinations, permutations

import numpy as np

from ot_envs.games.hvt.data.pack import HAND
from ot_envs.games.hvt.rules.state import CHALLENGES

from .kernels import LAY_CARD, TILE
from .matchups import Cards, Chances, Matchup
from .mission import HEAL_ODDS, Mission
from .positions import Indices

_FIVES_OF_A_HAND = np.array(list(combinations(range(HAND), CHALLENGES)))
_ORDERS = np.array(list(permutations(range(CHALLENGES))))


def outlook_of(cards: Indices, deck: int) -> Indices:
    """Rows of cards as numbers in base `deck`."""
    return np.asarray(cards @ deck ** np.arange(cards.shape[-1])[::-1])


class Duel(Mission):
    """The outlook is the rest of the line-up. `value` is the mean over all hands."""

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        super().__init__(cards, matchup)
        every_card, values = np.arange(cards.challenges), self._ending
        for cleared in reversed(range(CHALLENGES)):
            values = self._worst(cleared, every_card, values).reshape(
                -1, values.shape[1] * len(every_card)
            )
        fives = _fives(cards.challenges)
        by_order = values[0, fives.line_ups]
        self._order, least = by_order.argmin(axis=1).astype(np.int8), by_order.min(axis=1)
        self._least = least.astype(np.float32)  # enough to choose by, at half the memory
        self.value = float(least[fives.of_hands].min(axis=1).mean())

    def line_up(self, hands: Indices) -> Indices:
        """The best five cards, in order, for each ascending hand."""
        fives = _fives(self._cards.challenges)
        options = fives.among(hands)
        chosen = options[np.arange(len(hands)), self._least[options].argmin(axis=1)]
        return np.take_along_axis(fives.cards[chosen], _ORDERS[self._order[chosen]], axis=1)

    def variable(self, cleared: int, codes: Indices, cards: Indices, outlooks: Indices) -> Indices:
        """The variable that leaves the operators least, in each position."""
        distinct, columns = np.unique(outlooks, return_inverse=True)
        cases = np.flatnonzero(np.isin(self._cards.case_cards, cards))
        faced = self._lay(cleared, cases, np.arange(len(cases)), self.values(cleared + 1, distinct))
        options = faced[self.stages[cleared].codes.searchsorted(codes), :, columns]
        options[self._cards.case_cards[cases] != cards[:, None]] = np.inf
        return np.asarray(self._cards.case_variables[cases[options.argmin(axis=1)]])

    def values(self, cleared: int, outlooks: Indices) -> Chances:
        if cleared == CHALLENGES:
            return self._ending
        first, rest = np.divmod(outlooks, self._cards.challenges ** (CHALLENGES - cleared - 1))
        cards, rows = np.unique(first, return_inverse=True)
        later, columns = np.unique(rest, return_inverse=True)
        faced = self._worst(cleared, cards, self.values(cleared + 1, later))
        return np.ascontiguousarray(faced[:, rows, columns])

    def _worst(self, cleared: int, cards: Indices, values: Chances) -> Chances:
        """By position, card and column: the value of facing the card at its worst variable."""
        cases = np.flatnonzero(np.isin(self._cards.case_cards, cards))
        return self._lay(cleared, cases, cards.searchsorted(self._cards.case_cards[cases]), values)

    def _lay(self, cleared: int, cases: Indices, groups: Indices, values: Chances) -> Chances:
        stage, columns = self.stages[cleared], values.shape[1]
        listed = self._cards.case_cards[cases], self._cards.case_variables[cases], groups
        out = np.ones((len(stage.codes), groups[-1] + 1, columns))
        work = self._work(cleared, min(TILE, columns))
        LAY_CARD.run(stage, self._odds(), HEAL_ODDS, listed, values, work, out)
        return out


class _Fives:
    """Every choice of five cards from a deck."""

    def __init__(self, deck: int) -> None:
        self._deck = deck
        self.cards = np.array(list(combinations(range(deck), CHALLENGES)))
        self._ascending = outlook_of(self.cards, deck)
        self.line_ups = outlook_of(self.cards[:, _ORDERS], deck)  # each one in every order
        self.of_hands = self.among(np.array(list(combinations(range(deck), HAND))))

    def among(self, hands: Indices) -> Indices:
        """The ones that each hand holds."""
        wanted = outlook_of(hands[:, _FIVES_OF_A_HAND], self._deck)
        return np.asarray(self._ascending.searchsorted(wanted))


_fives = cache(_Fives)
