"""The players that follow the solver. Each solves a matchup when it first meets it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import cast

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
from .duel import Duel, outlook_of
from .matchups import Cards, Matchup
from .mission import Mission
from .positions import ILLEGAL, encode
from .solo import Solo

_MISSIONS_KEPT = 4096


class _SolverPlayer:
    sees_secrets = False

    def act(self, turn: Turn) -> Ints:
        cards = _cards(turn.config)
        states = (turn.true_games() if self.sees_secrets else turn.games()).states
        chosen, phases = np.empty(len(turn), np.int64), states["phase"]
        for phase, decide in _DECISIONS.items():
            if (some := phases == phase).any():
                chosen[some] = decide(_Games(cards, states, np.flatnonzero(some)))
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


class _Games:
    """Games at one kind of decision. Teams are in the solver's order; `places` leads back."""

    def __init__(self, cards: Cards, states: Records, rows: Ints) -> None:
        self.cards, self._states, self._rows = cards, states, rows
        drawn = states["team"]["card"][rows, : cards.setup.team_size]
        self.places = cards.order[drawn].argsort(axis=1, kind="stable")

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, field: str) -> Ints:
        return np.asarray(self._states[field][self._rows])

    def team(self, field: str) -> Ints:
        return np.asarray(self._states["team"][field][self._rows[:, None], self.places])

    def place_of(self, members: Ints) -> Ints:
        return np.asarray(self.places[np.arange(len(self)), members])

    def codes(self) -> Ints:
        return encode(self.team("status"), self.team("deployed"), self.team("heals"))

    def needs(self) -> Ints:
        attacks = np.asarray(self.cards.setup.targets)["attacks"]
        return np.asarray(attacks[self["target"], self["attack"]])

    def outlooks(self) -> Ints:
        if not self.cards.setup.duel:
            return self["revealed"]
        face_down = np.arange(CHALLENGES) > self["cleared"][:, None]
        return outlook_of(self["line_up"] * face_down, self.cards.challenges)

    def alike(self, *details: Ints) -> Iterator[tuple[list[int], tuple[int, ...], Ints]]:
        """The details, the team and the rows of each group that shares the first two."""
        keys = np.column_stack([*details, self.cards.like[self.team("card")]])
        order = np.lexsort(keys.T)
        starts = np.flatnonzero(np.diff(keys[order], axis=0, prepend=-1).any(axis=1))
        for key, rows in zip(
            keys[order[starts]].tolist(), np.split(order, starts[1:]), strict=True
        ):
            yield key[: len(details)], tuple(key[len(details) :]), rows

    def missions(self, details: Ints) -> Iterator[tuple[Mission, int, Ints]]:
        for (target, detail), team, rows in self.alike(self["target"], details):
            yield _mission(self.cards, self.cards.matchup(team, target)), detail, rows


def _deploy(games: _Games) -> Ints:
    questions = np.stack([games.codes(), games["challenge"], games["variable"], games.outlooks()])
    answers = np.empty((len(games), 2), np.int64)
    for mission, cleared, rows in games.missions(games["cleared"]):
        answers[rows] = mission.choose(cleared, *questions[:, rows])
    actors, patients = map(games.place_of, answers.T)
    heals = actions.HEAL + actors * MAX_TEAM + patients
    return np.asarray(np.where(answers[:, 1] == ILLEGAL, actions.DEPLOY + actors, heals))


def _attack(games: _Games) -> Ints:
    size = games.places.shape[1]
    acted = games.team("acted") @ (1 << np.arange(size))
    positions = np.vstack([games["turn"], acted, games["hp"], games.team("status").T])
    choices = np.empty(len(games), np.int64)
    for mission, need, rows in games.missions(games.needs()):
        choices[rows] = mission.fights[need].choice[tuple(positions[:, rows])]
    recovers, actors = np.divmod(choices, size)
    return np.asarray(np.where(recovers, actions.RECOVER, actions.STRIKE) + games.place_of(actors))


def _choose_target(games: _Games) -> Ints:
    cards, chosen = games.cards, np.empty(len(games), np.int64)
    for _, team, rows in games.alike():
        values = {t: _mission(cards, cards.matchup(team, t)).value for t in cards.targets()}
        chosen[rows] = min(values, key=values.__getitem__)
    return actions.CHOOSE_TARGET + chosen


def _line_up(games: _Games) -> Ints:
    held = games["hand"][:, None] >> np.arange(games.cards.challenges) & 1
    hands, chosen = held.nonzero()[1].reshape(-1, HAND), np.empty(len(games), np.int64)
    laid = games["line_up"]
    for mission, count, rows in games.missions(games["lined_up"]):
        # The first that is still in hand, since somebody else may have begun the line-up.
        best = cast(Duel, mission).line_up(hands[rows])
        placed = (best[:, :, None] == laid[rows, None, :count]).any(axis=2)
        chosen[rows] = best[np.arange(len(rows)), placed.argmin(axis=1)]
    return np.asarray(actions.CHOOSE_CARD + (hands == chosen[:, None]).argmax(axis=1))


def _choose_variable(games: _Games) -> Ints:
    questions = np.stack([games.codes(), games["challenge"], games.outlooks()])
    chosen = np.empty(len(games), np.int64)
    for mission, cleared, rows in games.missions(games["cleared"]):
        chosen[rows] = cast(Duel, mission).variable(cleared, *questions[:, rows])
    return actions.CHOOSE_VARIABLE + chosen


def _aim(games: _Games) -> Ints:
    columns = games["turn"], games["counterattacks"], games["hp"], games.team("status").T
    positions, chosen = np.vstack(columns), np.empty(len(games), np.int64)
    for mission, need, rows in games.missions(games.needs()):
        chosen[rows] = mission.fights[need].victim[tuple(positions[:, rows])]
    return actions.COUNTERATTACK + games.place_of(chosen)


_DECISIONS: dict[int, Callable[[_Games], Ints]] = {
    DEPLOYMENT: _deploy,
    ATTACK: _attack,
    TARGET: _choose_target,
    LINE_UP: _line_up,
    VARIABLE: _choose_variable,
    VICTIM: _aim,
}
_cards = lru_cache(maxsize=8)(Cards)


@lru_cache(maxsize=_MISSIONS_KEPT)
def _mission(cards: Cards, matchup: Matchup) -> Mission:
    return Duel(cards, matchup) if cards.setup.duel else Solo(cards, matchup)
