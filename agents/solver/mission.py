"""One matchup solved: the gauntlet backwards from the confrontation."""

from functools import lru_cache

import numpy as np

from ot_envs.games.hvt.confrontation import attack_for
from ot_envs.games.hvt.gauntlet import heal_result
from ot_envs.games.hvt.state import CHALLENGES

from .fight import solve_fight
from .kernels import CHOOSE, TILE, TURN_CARD, Work
from .matchups import FACES, Cards, Chances, Matchup, status_chances
from .positions import ILLEGAL, Indices, chart

_HEAL_ODDS = status_chances(map(heal_result, FACES))
_KEPT = (1, 2)  # stages whose values a player keeps; later ones are large, and quick to redo


class Mission:
    """A value is the win chance just before a challenge is revealed. It depends on the team's
    position and on the set of cards that are already out of the deck."""

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        setup = cards.setup
        self._cards, self._matchup = cards, matchup
        team = list(cards.state_of(matchup.team).team)[: len(matchup.team)]
        self.stages = chart(tuple(int(o.heals) for o in team), bool(setup.wounded_deploy_freely))

        hits, attacks = cards.hit_chances(matchup), setup.targets[matchup.target].attacks
        needs = [int(attacks[attack_for(face)]) for face in FACES]
        self.fights = {
            n: solve_fight(hits, int(setup.hp), int(setup.counterattacks), n) for n in needs
        }
        ending = np.mean([self.fights[need].value for need in needs], axis=0)
        self._ending = ending[tuple(self.stages[CHALLENGES].statuses.T)][:, None]

        # What follows the last challenge is the same whichever cards are out: solve each card once.
        alone = np.where(np.eye(cards.challenges, dtype=bool), 0, ILLEGAL)
        self._last_card = self._turn_card(CHALLENGES - 1, alone, self._ending)
        self._kept: dict[int, tuple[Indices, Chances]] = {}
        self.value = float(self._values(0, np.zeros(1, np.int64))[0, 0])

    def choose(
        self, cleared: int, codes: Indices, cards: Indices, variables: Indices, revealed: Indices
    ) -> Indices:
        """The best (place, patient) in each position; the patient is ILLEGAL for a deployment."""
        stage = self.stages[cleared]
        sets, columns = np.unique(revealed, return_inverse=True)
        questions = np.stack([stage.codes.searchsorted(codes), cards, variables, columns], axis=1)
        values = self._values(cleared + 1, sets).T[..., None].copy()
        out = np.empty((len(codes), 2), np.int64)
        CHOOSE.run(stage, self._odds(), _HEAL_ODDS, questions, values, self._work(cleared, 1), out)
        return out

    def _values(self, cleared: int, sets: Indices) -> Chances:
        """By position, with a column for each of the ascending sets of revealed cards."""
        deck = self._cards.challenges
        if cleared == CHALLENGES:
            return np.asarray(self._ending.repeat(len(sets), axis=1))
        if cleared in self._kept:
            known, values = self._kept[cleared]
            return values.take(known.searchsorted(sets), axis=1)
        if cleared == CHALLENGES - 1:
            total: Chances = self._last_card @ (~sets >> np.arange(deck)[:, None] & 1).astype(float)
        else:
            larger, children = _grow(sets.tobytes(), deck)
            total = self._turn_card(cleared, children, self._values(cleared + 1, larger))
        total /= deck - cleared
        if cleared in _KEPT:
            self._kept[cleared] = sets, total
        return total

    def _turn_card(self, cleared: int, children: Indices, values: Chances) -> Chances:
        cards, stage = self._cards, self.stages[cleared]
        cases = cards.case_cards, cards.case_variables, cards.case_weights
        out = np.zeros((len(stage.codes), children.shape[1]))
        work = self._work(cleared, min(TILE, children.shape[1]))
        TURN_CARD.run(stage, self._odds(), _HEAL_ODDS, cases, children, values, work, out)
        return out

    def _odds(self) -> Chances:
        """By challenge, variable, place, status before and status after."""
        return np.stack([self._cards.gauntlet_odds(card) for card in self._matchup.team], axis=2)

    def _work(self, cleared: int, columns: int) -> Work:
        here, following = (len(stage.codes) for stage in self.stages[cleared : cleared + 2])
        choice = np.empty((here, 2), np.int64)
        return np.empty((following, columns)), np.empty((here, columns)), choice


@lru_cache(maxsize=1024)
def _grow(raw: bytes, deck: int) -> tuple[Indices, Indices]:
    """The sets with one card more, and which of them each (card, set) becomes."""
    sets = np.frombuffer(raw, np.int64)
    grown = sets | 1 << np.arange(deck)[:, None]
    larger = np.unique(grown[grown != sets])
    return larger, np.where(grown != sets, larger.searchsorted(grown), ILLEGAL)
