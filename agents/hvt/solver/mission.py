"""What the solo game and the duel share: a matchup's confrontation, and replies to a variable."""

from abc import ABC, abstractmethod

import numpy as np

from ot_envs.games.hvt.rules.confrontation import attack_for
from ot_envs.games.hvt.rules.gauntlet import heal_result
from ot_envs.games.hvt.rules.state import CHALLENGES

from .fight import solve_fight
from .kernels import CHOOSE, Work
from .matchups import FACES, Cards, Chances, Matchup, status_chances
from .positions import Indices, chart

HEAL_ODDS = status_chances(map(heal_result, FACES))


class Mission(ABC):
    """A value is the operators' win chance just before a challenge is revealed. It depends on
    the team's position and on the outlook: one number for what is known of the cards to come."""

    value: float  # at the start

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        setup = cards.setup
        self._cards, self._matchup = cards, matchup
        team = list(cards.state_of(matchup.team).team)[: len(matchup.team)]
        self.stages = chart(tuple(int(o.heals) for o in team), bool(setup.wounded_deploy_freely))

        hits, attacks = cards.hit_chances(matchup), setup.targets[matchup.target].attacks
        needs = [int(attacks[attack_for(face)]) for face in FACES]
        terms = int(setup.hp), int(setup.counterattacks), bool(setup.hvt_picks_target)
        self.fights = {need: solve_fight(hits, need, *terms) for need in needs}
        ending = np.mean([self.fights[need].value for need in needs], axis=0)
        self._ending: Chances = ending[tuple(self.stages[CHALLENGES].statuses.T)][:, None]

    @abstractmethod
    def values(self, cleared: int, outlooks: Indices) -> Chances:
        """By position, with a column for each of the ascending outlooks."""

    def choose(
        self, cleared: int, codes: Indices, cards: Indices, variables: Indices, outlooks: Indices
    ) -> Indices:
        """The best (place, patient) in each position; the patient is ILLEGAL for a deployment."""
        stage = self.stages[cleared]
        distinct, columns = np.unique(outlooks, return_inverse=True)
        questions = np.stack([stage.codes.searchsorted(codes), cards, variables, columns], axis=1)
        values = self.values(cleared + 1, distinct).T[..., None].copy()
        out = np.empty((len(codes), 2), np.int64)
        CHOOSE.run(stage, self._odds(), HEAL_ODDS, questions, values, self._work(cleared, 1), out)
        return out

    def _odds(self) -> Chances:
        """By challenge, variable, place, status before and status after."""
        return np.stack([self._cards.gauntlet_odds(card) for card in self._matchup.team], axis=2)

    def _work(self, cleared: int, columns: int) -> Work:
        here, following = (len(stage.codes) for stage in self.stages[cleared : cleared + 2])
        choice = np.empty((here, 2), np.int64)
        return np.empty((following, columns)), np.empty((here, columns)), choice
