"""The players that follow the solver. Each solves a matchup when it first meets it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar

import numpy as np

from ot_envs import InputError, Turn
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Records
from ot_envs.games.hvt.data.pack import HAND
from ot_envs.games.hvt.rules import actions
from ot_envs.games.hvt.rules.state import (
    ATTACK,
    CHALLENGES,
    DEPLOYMENT,
    LINE_UP,
    MAX_TEAM,
    TARGET,
    VARIABLE,
    VICTIM,
)

from . import is_solvable, require_solver
from .duel import Duel, deck_state_of
from .matchups import Cards
from .positions import encode
from .solo import Solo

_MOST_ROWS = 4096  # that a mission is asked about at once, which bounds its working memory

Mode = TypeVar("Mode", Solo, Duel)


class _SolverPlayer:
    sees_secrets = False

    def act(self, turn: Turn) -> Ints:
        cards = _cards(turn.config)
        states = (turn.true_games() if self.sees_secrets else turn.games()).states
        chosen, phases = np.empty(len(turn), np.int64), states["phase"]
        for phase, decide in _BY_PHASE.items():
            if (some := phases == phase).any():
                chosen[some] = decide(_Decisions(cards, states, np.flatnonzero(some)))
        return chosen


class OptimalPlayer(_SolverPlayer):
    """Solo and co-op's best play, and the HVT player who guarantees the duel's bound."""

    name = "optimal"

    def check_seat(self, config: Config, seat: int) -> None:
        require_solver(config)
        if not is_solvable(config) and config.seats[seat].role != "hvt":
            raise InputError(f"optimal plays only the hvt seat of {config.name}; see clairvoyant")


class ClairvoyantPlayer(_SolverPlayer):
    """Duel operators who look at the face-down cards. It cheats, so it is for evaluation only."""

    name = "clairvoyant"
    sees_secrets = True

    def seats_in(self, config: Config) -> list[int]:
        return [len(config.seats) - 1]

    def check_seat(self, config: Config, seat: int) -> None:
        require_solver(config)
        if is_solvable(config) or config.seats[seat].role != "operators":
            raise InputError("clairvoyant plays only the operators seat of hvt-duel; see optimal")


class _Decisions:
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

    def place_of(self, members: Ints) -> Ints:
        return np.asarray(self.places[np.arange(len(self)), members])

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


def _deploy(games: _Decisions) -> Ints:
    queries = np.stack([games.codes(), games["challenge"], games["variable"], games.deck_states()])
    moves, size = np.empty(len(games), np.int64), games.places.shape[1]
    for mission, cleared, rows in games.missions(games["cleared"]):
        moves[rows] = mission.best_moves(cleared, *queries[:, rows])
    medics, members = np.divmod(moves - size, size)
    deployments = actions.DEPLOY + games.place_of(members)
    heals = actions.HEAL + games.place_of(medics) * MAX_TEAM + games.place_of(members)
    return np.asarray(np.where(moves < size, deployments, heals))


def _attack(games: _Decisions) -> Ints:
    size = games.places.shape[1]
    acted = games.team("acted") @ (1 << np.arange(size))
    positions = np.vstack([games["turn"], acted, games["hp"], games.team("status").T])
    choices = np.empty(len(games), np.int64)
    for mission, need, rows in games.missions(games.needs()):
        choices[rows] = mission.fights[need].choice[tuple(positions[:, rows])]
    recovers, actors = np.divmod(choices, size)
    return np.asarray(np.where(recovers, actions.RECOVER, actions.STRIKE) + games.place_of(actors))


def _choose_target(games: _Decisions) -> Ints:
    cards, chosen = games.cards, np.empty(len(games), np.int64)
    for _, team, rows in games.alike():
        values = {
            t: Duel.of(cards, cards.matchup(team, t)).opening().value for t in cards.targets()
        }
        chosen[rows] = min(values, key=values.__getitem__)
    return actions.CHOOSE_TARGET + chosen


def _line_up(games: _Decisions) -> Ints:
    held = games["hand"][:, None] >> np.arange(games.cards.challenges) & 1
    hands, chosen = held.nonzero()[1].reshape(-1, HAND), np.empty(len(games), np.int64)
    laid = games["line_up"]
    for mission, count, rows in games.of_mode(Duel, games["lined_up"]):
        # The first that is still in hand, since somebody else may have begun the line-up.
        best = mission.line_up(hands[rows])
        placed = (best[:, :, None] == laid[rows, None, :count]).any(axis=2)
        chosen[rows] = best[np.arange(len(rows)), placed.argmin(axis=1)]
    return np.asarray(actions.CHOOSE_CARD + (hands == chosen[:, None]).argmax(axis=1))


def _choose_variable(games: _Decisions) -> Ints:
    queries = np.stack([games.codes(), games["challenge"], games.deck_states()])
    chosen = np.empty(len(games), np.int64)
    for mission, cleared, rows in games.of_mode(Duel, games["cleared"]):
        chosen[rows] = mission.variable(cleared, *queries[:, rows])
    return actions.CHOOSE_VARIABLE + chosen


def _aim(games: _Decisions) -> Ints:
    columns = games["turn"], games["counterattacks"], games["hp"], games.team("status").T
    positions, chosen = np.vstack(columns), np.empty(len(games), np.int64)
    for mission, need, rows in games.missions(games.needs()):
        chosen[rows] = mission.fights[need].victim[tuple(positions[:, rows])]
    return actions.COUNTERATTACK + games.place_of(chosen)


_BY_PHASE: dict[int, Callable[[_Decisions], Ints]] = {
    DEPLOYMENT: _deploy,
    ATTACK: _attack,
    TARGET: _choose_target,
    LINE_UP: _line_up,
    VARIABLE: _choose_variable,
    VICTIM: _aim,
}
_cards = lru_cache(maxsize=8)(Cards)
