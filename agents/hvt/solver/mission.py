"""What the solo game and the duel share: a matchup's confrontation, and replies to a variable."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Generic, Self

import numpy as np

from ot_envs.games.hvt.rules.confrontation import attack_for
from ot_envs.games.hvt.rules.gauntlet import heal_result
from ot_envs.games.hvt.rules.state import CHALLENGES

from . import memory
from .fight import FightValues, fight_values, solve_fight
from .kernels import MOVE_VALUES, TILE, Buffers
from .matchups import FACES, Cards, Chances, Matchup, status_chances
from .memory import Value, working_array
from .positions import Indices, stages_for

HEAL_ODDS = status_chances(map(heal_result, FACES))
_VALUES_A_CALL = 1 << 19  # Ctrl-C waits for a kernel to return: this takes well under a second


class Mission(ABC, Generic[Value]):
    """One matchup. A value is the operators' win chance just before a challenge is revealed.

    It depends on the team's position and on the deck's state: one number for what is known of the
    cards to come. Only the opening needs the whole game solved, and only its moves are kept.
    Later values are many and quick to work out, so that is done as play asks for them.
    """

    def __init__(self, cards: Cards, matchup: Matchup) -> None:
        setup = cards.setup
        self._cards, self._matchup = cards, matchup
        team = list(cards.state_of(matchup.team).team)[: len(matchup.team)]
        heals = tuple(int(operator.heals) for operator in team)
        self.stages = stages_for(heals, bool(setup.wounded_deploy_freely))

        hits, attacks = cards.hit_chances(matchup), setup.targets[matchup.target].attacks
        needs = [int(attacks[attack_for(face)]) for face in FACES]
        self._terms = int(setup.hp), int(setup.counterattacks), bool(setup.hvt_picks_target)
        self.fights = {need: solve_fight(hits, need, *self._terms) for need in needs}
        ending = np.mean([self.fights[need].value for need in needs], axis=0)
        self._ending: Chances = ending[tuple(self.stages[CHALLENGES].statuses.T)][:, None]

    @classmethod
    def of(cls, cards: Cards, matchup: Matchup) -> Self:
        return memory.KEPT.get((cards.key, matchup), lambda: cls(cards, matchup))

    @property
    def nbytes(self) -> int:
        """Stages and fights are few, and missions share them."""
        return self._ending.nbytes

    def opening(self) -> Value:
        """The solution of the whole game, worked out when first needed."""
        return memory.KEPT.get((self._cards.key, self._matchup, "opening"), self.solve)

    @abstractmethod
    def solve(self) -> Value: ...

    @abstractmethod
    def values(self, cleared: int, deck_states: Indices) -> Chances:
        """By position, with a column for each of the deck's states."""

    def best_moves(
        self, cleared: int, codes: Indices, cards: Indices, variables: Indices, deck_states: Indices
    ) -> Indices:
        """The operators' best move in each position, numbered as in `kernels`."""
        values = self.move_values(cleared, codes, cards, variables, deck_states)
        return np.asarray(values.argmax(axis=1))

    def move_values(
        self, cleared: int, codes: Indices, cards: Indices, variables: Indices, deck_states: Indices
    ) -> Chances:
        """By position and move. An illegal one has -inf."""
        stage, size = self.stages[cleared], len(self._matchup.team)
        out = np.full((len(codes), size + size**2), -np.inf)
        distinct, columns = np.unique(deck_states, return_inverse=True)
        queries = np.stack([stage.codes.searchsorted(codes), cards, variables, columns], axis=1)
        values = self._values_in_play(cleared + 1, distinct)
        MOVE_VALUES.run(stage, self._odds, HEAL_ODDS, queries, values, self._buffers(cleared), out)
        return out

    def fight_values(self, need: int) -> FightValues:
        """Those behind the choices of `fights[need]`."""
        hits = self._cards.hit_chances(self._matchup)
        key = "fight", hits.tobytes(), need, *self._terms
        return memory.VALUED.get(key, lambda: fight_values(hits, need, *self._terms))

    def _values_in_play(self, cleared: int, deck_states: Indices) -> Chances:
        with self._room_for(self._columns_behind(len(deck_states))):
            return by_column(self.values(cleared, deck_states))

    @abstractmethod
    def _columns_behind(self, deck_states: int) -> int:
        """The most columns of values that are held at once in answering for so many states."""

    def _room_for(self, columns: int, extra_bytes: int = 0) -> AbstractContextManager[None]:
        positions = max(len(stage.codes) for stage in self.stages)
        return memory.WORKING.reserve(8 * positions * (columns + 2 * TILE) + extra_bytes)

    @property
    def _odds(self) -> Chances:
        return self._cards.team_odds(self._matchup.team)

    def _buffers(self, cleared: int, columns: int = 1) -> Buffers:
        here, following = (len(stage.codes) for stage in self.stages[cleared : cleared + 2])
        width = min(TILE, columns)
        return working_array(following, width), working_array(here, width), np.zeros(here, np.int64)

    def _spans(self, cleared: int, columns: int) -> Iterator[tuple[int, int]]:
        """The columns, in stretches for one call of a kernel each."""
        step = max(_VALUES_A_CALL // len(self.stages[cleared].codes) // TILE, 1) * TILE
        return ((start, min(start + step, columns)) for start in range(0, columns, step))


def by_column(values: Chances) -> Chances:
    """Each column of values as an array of its own."""
    out = working_array(*values.T.shape, 1)
    out[..., 0] = values.T
    return out
