"""The duel as if its line-up lay face up.

Seeing it can only help the operators, so their value here is an upper bound on the real one, and
the HVT player's best play here holds them to it.
"""

from functools import lru_cache
from math import perm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.games.hvt.data.pack import HAND, VARIABLES
from ot_envs.games.hvt.rules.state import CHALLENGES

from .kernels import MIN_OVER_REVEALS
from .line_ups import LINE_UPS, ORDERS, alike, combinations_of, place_values
from .matchups import Cards, Chances, Matchup
from .memory import MB, VALUED, working_array
from .mission import HEAL_ODDS, Mission
from .positions import Indices

_SURE = 2**16 - 1  # a chance of 1, in the two bytes that a kept line-up has
_SLICE_BYTES = 16 * MB  # of the values at the second challenge, which can come to 500 MB in all


class LineUps(NamedTuple):
    value: float  # of the game: the mean over all hands
    # For each combination of five cards: its best order once sorted by kind, and its rank from
    # the hardest.
    orders: NDArray[np.int8]
    ranks: NDArray[np.uint16]

    @property
    def nbytes(self) -> int:
        return self.orders.nbytes + self.ranks.nbytes


class Duel(Mission[LineUps]):
    """The deck's state is the rest of the line-up.

    To one team, most cards play like some other, so line-ups are solved by their cards' kinds.
    """

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        super().__init__(cards, matchup)
        self._kind_of = np.array(cards.kinds_of_challenge(matchup.team))
        self._firsts = np.unique(self._kind_of, return_index=True)[1]  # a card of each kind

    def solve(self) -> LineUps:
        fives = alike(tuple(self._kind_of.tolist()))
        by_order = self._every_line_up()[fives.line_ups]
        orders, least = by_order.argmin(axis=1), by_order.min(axis=1)
        value = np.average(least[fives.of_hands].min(axis=1), weights=fives.chances)
        _, ranks = np.unique(least.astype(np.float32), return_inverse=True)
        return LineUps(
            float(value),
            orders.astype(np.int8)[fives.five_of],
            ranks.astype(np.uint16)[fives.five_of],
        )

    def line_up(self, hands: Indices) -> Indices:
        """The best five cards, in order, for each ascending hand."""
        every, opening = combinations_of(self._cards.challenges), self.opening()
        options = every.among(hands)
        chosen = options[np.arange(len(hands)), opening.ranks[options].argmin(axis=1)]
        cards = every.fives[chosen]
        cards = np.take_along_axis(cards, self._kind_of[cards].argsort(kind="stable"), axis=1)
        return np.take_along_axis(cards, ORDERS[opening.orders[chosen]], axis=1)

    def card_values(self, hands: Indices, laid: int) -> Chances:
        """If each of the cards after the first `laid` comes next, and the rest are laid best."""
        key = self._cards.key, self._matchup, "line-ups"
        values = VALUED.get(key, lambda: np.rint(self._every_line_up() * _SURE).astype(np.uint16))
        endings = _endings(len(self._firsts), laid)
        line_ups = (self._kind_of[hands].astype(np.float32) @ endings).astype(np.int32)
        least = values.take(line_ups).reshape(len(hands), HAND - laid, -1).min(axis=2)
        return np.asarray(least / _SURE)

    def variable_values(
        self, cleared: int, codes: Indices, cards: Indices, deck_states: Indices
    ) -> Chances:
        """By position and variable."""
        codes, cards, deck_states = np.repeat([codes, cards, deck_states], VARIABLES, axis=1)
        variables = np.arange(len(codes)) % VARIABLES
        moves = self.move_values(cleared, codes, cards, variables, deck_states)
        return np.asarray(moves.max(axis=1).reshape(-1, VARIABLES))

    def values(self, cleared: int, deck_states: Indices) -> Chances:
        if cleared == CHALLENGES:
            return self._ending
        first, rest = np.divmod(deck_states, self._cards.challenges ** (CHALLENGES - cleared - 1))
        first = self._firsts[self._kind_of[first]]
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
        """The value of the game, by the deck state of its line-up's kinds."""
        kinds = len(self._firsts)
        with self._room_for(2 * kinds**2, 8 * kinds**CHALLENGES + 2 * _SLICE_BYTES):
            last_two = self._prepend(3, self._prepend(4, self._ending))
            out = working_array(kinds**3, kinds**2)
            step = max(_SLICE_BYTES // (8 * len(self.stages[1].codes) * kinds**2), 1)
            for start in range(0, kinds**2, step):
                values = _take(last_two, np.arange(kinds**2)[start : start + step])
                for cleared in (2, 1, 0):
                    values = self._prepend(cleared, values)
                out[:, start : start + step] = values.reshape(kinds**3, -1)
        return out.reshape(-1)

    def _prepend(self, cleared: int, after: Chances) -> Chances:
        """The values with each kind, at its worst variable, laid before each column's cards."""
        cards = self._cards.reveal_cards
        (reveals,) = np.nonzero(self._firsts[self._kind_of[cards]] == cards)
        faced = self._min_over_reveals(cleared, reveals, self._kind_of[cards[reveals]], after)
        return faced.reshape(len(faced), -1)

    def _min_over_reveals(
        self, cleared: int, reveals: Indices, groups: Indices, values: Chances
    ) -> Chances:
        """By position, group and column: the least value of facing one of the group's reveals."""
        stage, columns = self.stages[cleared], values.shape[1]
        listed = self._cards.reveal_cards[reveals], self._cards.reveal_variables[reveals], groups
        odds, buffers = self._odds, self._buffers(cleared, columns)
        out = working_array(len(stage.codes), int(groups[-1]) + 1, columns)
        out.fill(1)
        for span in self._spans(cleared, columns):
            MIN_OVER_REVEALS.run(stage, odds, HEAL_ODDS, listed, values, buffers, span, out)
        return out


def _take(values: Chances, columns: Indices) -> Chances:
    out = working_array(len(values), *columns.shape)
    return values.take(columns, axis=1, out=out, mode="clip")  # "raise" would copy `out`


@lru_cache(maxsize=128)
def _endings(kinds: int, laid: int) -> NDArray[np.float32]:
    """`place_values` of the line-ups that start with a hand's first `laid` places.

    Deck states are below 2**24, so floats hold them exactly, and multiply far faster.
    """
    return place_values(LINE_UPS[: perm(HAND - laid, CHALLENGES - laid)], kinds).astype(np.float32)
