"""The solo gauntlet, solved backwards from the confrontation."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.games.hvt.rules.state import CHALLENGES

from .kernels import GREEDY_POLICY, SUM_OVER_REVEALS
from .matchups import Cards, Chances, Matchup
from .memory import VALUED, working_array
from .mission import HEAL_ODDS, Mission, by_column
from .positions import ILLEGAL, Indices


class Opening(NamedTuple):
    by_first_card: Chances  # the value of the game
    first_moves: NDArray[np.int8]  # by reveal and position
    second_moves: NDArray[np.int8]  # by first card, reveal and position

    @property
    def nbytes(self) -> int:
        return self.by_first_card.nbytes + self.first_moves.nbytes + self.second_moves.nbytes


class _Early(NamedTuple):
    """The values after the first card, and after each pair: all the rest of the game's work."""

    after_one: Chances
    after_two: Chances

    @property
    def nbytes(self) -> int:
        return self.after_one.nbytes + self.after_two.nbytes


class Solo(Mission[Opening]):
    """The deck's state is the set of cards that have been revealed."""

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        super().__init__(cards, matchup)
        # What follows the last challenge is the same whichever cards are out: solve each card once.
        alone = np.where(np.eye(cards.challenges, dtype=bool), 0, ILLEGAL)
        with self._room_for(cards.challenges):
            self._last_card = self._sum_over_reveals(CHALLENGES - 1, alone, self._ending)

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._last_card.nbytes

    def solve(self) -> Opening:
        deck = self._cards.challenges
        cards, (after_one, after_two) = np.arange(deck), self._solve_early()
        each_alone = np.where(np.eye(deck, dtype=bool), cards, ILLEGAL)
        return Opening(
            self._sum_over_reveals(0, each_alone, after_one)[0],
            self._greedy_policy(0, cards[:, None], after_one)[0],
            self._greedy_policy(1, _successors(1 << cards, deck)[1], after_two),
        )

    def _solve_early(self) -> _Early:
        deck = self._cards.challenges
        pairs, to_pairs = _successors(1 << np.arange(deck), deck)
        with self._room_for(self._columns_behind(len(pairs))):
            after_two = self.values(2, pairs)
            return _Early(self._sum_over_reveals(1, to_pairs, after_two) / (deck - 1), after_two)

    def _values_in_play(self, cleared: int, deck_states: Indices) -> Chances:
        if cleared > len(_Early._fields):
            return super()._values_in_play(cleared, deck_states)
        early = VALUED.get((self._cards.key, self._matchup, "early"), self._solve_early)
        sets = 1 << np.arange(self._cards.challenges)
        sets = sets if cleared == 1 else _successors(sets, len(sets))[0]
        return by_column(early[cleared - 1][:, sets.searchsorted(deck_states)])

    def best_moves(
        self, cleared: int, codes: Indices, cards: Indices, variables: Indices, deck_states: Indices
    ) -> Indices:
        if cleared > 1:
            return super().best_moves(cleared, codes, cards, variables, deck_states)
        reveals = self._cards.reveal_of[cards, variables]
        positions = self.stages[cleared].codes.searchsorted(codes)
        if cleared == 0:
            return self.opening().first_moves[reveals, positions].astype(np.int64)
        each_alone = 1 << np.arange(self._cards.challenges)
        first_cards = each_alone.searchsorted(deck_states & ~each_alone[cards])
        return self.opening().second_moves[first_cards, reveals, positions].astype(np.int64)

    def values(self, cleared: int, deck_states: Indices) -> Chances:
        deck = self._cards.challenges
        if cleared == CHALLENGES:
            total = working_array(len(self._ending), len(deck_states))
            total[:] = self._ending
            return total
        if cleared == CHALLENGES - 1:
            in_deck = ~deck_states >> np.arange(deck)[:, None] & 1
            total = working_array(len(self._last_card), len(deck_states))
            np.matmul(self._last_card, in_deck.astype(float), out=total)
        else:
            larger, children = _successors(deck_states, deck)
            total = self._sum_over_reveals(cleared, children, self.values(cleared + 1, larger))
        total /= deck - cleared
        return total

    def _columns_behind(self, deck_states: int) -> int:
        deck = self._cards.challenges
        sets_of_four = min(deck_states * deck**2, math.comb(deck, CHALLENGES - 1))
        return 2 * max(sets_of_four, deck_states)

    def _sum_over_reveals(self, cleared: int, children: Indices, values: Chances) -> Chances:
        cards, stage, columns = self._cards, self.stages[cleared], children.shape[1]
        reveals = cards.reveal_cards, cards.reveal_variables, cards.reveal_weights
        odds, buffers = self._odds, self._buffers(cleared, columns)
        out = working_array(len(stage.codes), columns)
        for span in self._spans(cleared, columns):
            SUM_OVER_REVEALS.run(
                stage, odds, HEAL_ODDS, reveals, children, values, buffers, span, out
            )
        return out

    def _greedy_policy(self, cleared: int, children: Indices, values: Chances) -> NDArray[np.int8]:
        stage, odds, buffers = self.stages[cleared], self._odds, self._buffers(cleared)
        reveals = self._cards.reveal_cards, self._cards.reveal_variables
        out = np.zeros((children.shape[1], len(reveals[0]), len(stage.codes)), np.int8)
        GREEDY_POLICY.run(
            stage, odds, HEAL_ODDS, reveals, children, by_column(values), buffers, out
        )
        return out


def _successors(sets: Indices, deck: int) -> tuple[Indices, Indices]:
    """The sets with one card more, and which of them each (card, set) becomes."""
    grown = sets | 1 << np.arange(deck)[:, None]
    larger = np.unique(grown[grown != sets])
    return larger, np.where(grown != sets, larger.searchsorted(grown), ILLEGAL)
