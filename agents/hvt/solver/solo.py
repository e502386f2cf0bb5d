"""The solo gauntlet, solved backwards from the confrontation."""

from functools import lru_cache

import numpy as np

from ot_envs.games.hvt.rules.state import CHALLENGES

from .kernels import TILE, TURN_CARD
from .matchups import Cards, Chances, Matchup
from .mission import HEAL_ODDS, Mission
from .positions import ILLEGAL, Indices

_KEPT = (1, 2)  # stages whose values a player keeps; later ones are large, and quick to redo


class Solo(Mission):
    """The outlook is the set of cards that are already out of the deck."""

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        super().__init__(cards, matchup)
        # What follows the last challenge is the same whichever cards are out: solve each card once.
        alone = np.where(np.eye(cards.challenges, dtype=bool), 0, ILLEGAL)
        self._last_card = self._turn_card(CHALLENGES - 1, alone, self._ending)
        self._kept: dict[int, tuple[Indices, Chances]] = {}
        first = np.where(np.eye(cards.challenges, dtype=bool), np.arange(cards.challenges), ILLEGAL)
        after_first = self.values(1, 1 << np.arange(cards.challenges))
        self.by_first_card: Chances = self._turn_card(0, first, after_first)[0]
        self.value = float(self.by_first_card.mean())

    def values(self, cleared: int, outlooks: Indices) -> Chances:
        deck = self._cards.challenges
        if cleared == CHALLENGES:
            return np.asarray(self._ending.repeat(len(outlooks), axis=1))
        if cleared in self._kept:
            known, values = self._kept[cleared]
            return values.take(known.searchsorted(outlooks), axis=1)
        if cleared == CHALLENGES - 1:
            total: Chances = self._last_card @ (~outlooks >> np.arange(deck)[:, None] & 1).astype(
                float
            )
        else:
            larger, children = _grow(outlooks.tobytes(), deck)
            total = self._turn_card(cleared, children, self.values(cleared + 1, larger))
        total /= deck - cleared
        if cleared in _KEPT:
            self._kept[cleared] = outlooks, total
        return total

    def _turn_card(self, cleared: int, children: Indices, values: Chances) -> Chances:
        cards, stage = self._cards, self.stages[cleared]
        cases = cards.case_cards, cards.case_variables, cards.case_weights
        out = np.zeros((len(stage.codes), children.shape[1]))
        work = self._work(cleared, min(TILE, children.shape[1]))
        TURN_CARD.run(stage, self._odds(), HEAL_ODDS, cases, children, values, work, out)
        return out


@lru_cache(maxsize=1024)
def _grow(raw: bytes, deck: int) -> tuple[Indices, Indices]:
    """The sets with one card more, and which of them each (card, set) becomes."""
    sets = np.frombuffer(raw, np.int64)
    grown = sets | 1 << np.arange(deck)[:, None]
    larger = np.unique(grown[grown != sets])
    return larger, np.where(grown != sets, larger.searchsorted(grown), ILLEGAL)
