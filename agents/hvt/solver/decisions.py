"""Games in play, as the solver reads them."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from ot_envs.engine.kernels import Ints, Records
from ot_envs.games.hvt.data.pack import HAND
from ot_envs.games.hvt.rules import actions
from ot_envs.games.hvt.rules.state import CHALLENGES, MAX_TEAM

from .duel import Duel
from .line_ups import deck_state_of
from .matchups import Cards
from .positions import encode
from .solo import Solo

_MOST_ROWS = 1024  # that a mission is asked about at once, which bounds its working memory

Mode = TypeVar("Mode", Solo, Duel)


class Decisions:
    """Games at one kind of decision. Teams are in the solver's order; `places` leads back."""

    def __init__(self, cards: Cards, states: Records, rows: Ints) -> None:
        self.cards, self._states, self._rows = cards, states, rows
        drawn = states["team"]["card"][rows, : cards.setup.team_size]
        self.places = cards.rank[drawn].argsort(axis=1, kind="stable")

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, field: str) -> Ints:
        return np.asarray(self._states[field][self._rows], np.int64)

    def team(self, field: str) -> Ints:
        return np.asarray(self._states["team"][field][self._rows[:, None], self.places], np.int64)

    def deployments(self) -> Ints:
        """By game, the action for each of a mission's moves."""
        heals = actions.HEAL + self.places[:, :, None] * MAX_TEAM + self.places[:, None]
        return np.hstack([actions.DEPLOY + self.places, heals.reshape(len(self), -1)])

    def attacks(self) -> Ints:
        """By game, the action for each of a fight's choices."""
        return np.hstack([actions.STRIKE + self.places, actions.RECOVER + self.places])

    def hands(self) -> Ints:
        held = self["hand"][:, None] >> np.arange(self.cards.challenges) & 1
        return np.asarray(held.nonzero()[1].reshape(-1, HAND))

    def at_challenge(self) -> Ints:
        return np.stack([self.codes(), self["challenge"], self["variable"], self.deck_states()])

    def at_attack(self) -> Ints:
        acted = self.team("acted") @ (1 << np.arange(self.places.shape[1]))
        return np.vstack([self["turn"], acted, self["hp"], self.team("status").T])

    def at_counterattack(self) -> Ints:
        return np.vstack([self["turn"], self["counterattacks"], self["hp"], self.team("status").T])

    def codes(self) -> Ints:
        return encode(self.team("status"), self.team("deployed"), self.team("heals"))

    def needs(self) -> Ints:
        attacks = np.asarray(self.cards.setup.targets)["attacks"]
        return np.asarray(attacks[self["target"], self["attack"]])

    def deck_states(self) -> Ints:
        if not self.cards.setup.duel:
            return self["revealed"]
        face_down = np.arange(CHALLENGES) > self["cleared"][:, None]
        return deck_state_of(self["line_up"] * face_down, self.cards.challenges)

    def alike(self, *details: Ints) -> Iterator[tuple[list[int], tuple[int, ...], Ints]]:
        """The details, the team and the rows of each group that shares the first two.

        Groups come as their games do. Sorted, every thread would wait on the same solve.
        """
        keys = np.column_stack([*details, self.cards.canonical[self.team("card")]])
        order = np.lexsort(keys.T)
        starts = np.flatnonzero(np.diff(keys[order], axis=0, prepend=-1).any(axis=1))
        for rows in sorted(np.split(order, starts[1:]), key=lambda rows: int(rows[0])):
            key = keys[rows[0]].tolist()
            for start in range(0, len(rows), _MOST_ROWS):
                some = rows[start : start + _MOST_ROWS]
                yield key[: len(details)], tuple(key[len(details) :]), some

    def missions(self, details: Ints) -> Iterator[tuple[Solo | Duel, int, Ints]]:
        return self.of_mode(Duel, details) if self.cards.setup.duel else self.of_mode(Solo, details)

    def of_mode(self, mode: type[Mode], details: Ints) -> Iterator[tuple[Mode, int, Ints]]:
        """The mission, the detail and the rows of each group that shares the first two."""
        for (target, detail), team, rows in self.alike(self["target"], details):
            yield mode.of(self.cards, self.cards.matchup(team, target)), detail, rows
