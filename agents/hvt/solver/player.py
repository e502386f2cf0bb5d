"""The players that follow the solver. Each solves a matchup when it first meets it."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from ot_envs import InputError, Turn
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Rewards
from ot_envs.games.hvt.rules import actions
from ot_envs.games.hvt.rules.state import ATTACK, DEPLOYMENT, LINE_UP, VICTIM

from . import action_values, is_solvable, require_solver
from .decisions import Decisions
from .duel import Duel
from .matchups import Cards


class _SolverPlayer:
    sees_secrets = False

    def act(self, turn: Turn) -> Ints:
        chosen = np.empty(len(turn), np.int64)
        for phase, rows, games in self._by_phase(turn):
            if phase in _FROM_KEPT_MOVES:
                chosen[rows] = _FROM_KEPT_MOVES[phase](games)
            else:
                moves, values = action_values.BY_PHASE[phase](games)
                chosen[rows] = _pick(moves, values.argmax(axis=1))
        return chosen

    def action_values(self, turn: Turn) -> Rewards:
        """The mover's expected return after each action, under best play; -inf if it is illegal."""
        returns = np.full(turn.masks.shape, -np.inf)
        for phase, rows, games in self._by_phase(turn):
            moves, chances = action_values.BY_PHASE[phase](games)
            returns[rows[:, None], moves] = 2 * chances - 1
        return returns

    def _by_phase(self, turn: Turn) -> Iterator[tuple[int, Ints, Decisions]]:
        states = (turn.true_games() if self.sees_secrets else turn.games()).states
        for phase in np.unique(states["phase"]).tolist():
            rows = np.flatnonzero(states["phase"] == phase)
            yield phase, rows, Decisions(_cards(turn.config), states, rows)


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


def _deploy(games: Decisions) -> Ints:
    queries, moves = games.at_challenge(), np.empty(len(games), np.int64)
    for mission, cleared, rows in games.missions(games["cleared"]):
        moves[rows] = mission.best_moves(cleared, *queries[:, rows])
    return _pick(games.deployments(), moves)


def _attack(games: Decisions) -> Ints:
    positions, choices = games.at_attack(), np.empty(len(games), np.int64)
    for mission, need, rows in games.missions(games.needs()):
        choices[rows] = mission.fights[need].choice[tuple(positions[:, rows])]
    return _pick(games.attacks(), choices)


def _line_up(games: Decisions) -> Ints:
    hands, laid, chosen = games.hands(), games["line_up"], np.empty(len(games), np.int64)
    for mission, count, rows in games.of_mode(Duel, games["lined_up"]):
        # The first that is still in hand, since somebody else may have begun the line-up.
        best = mission.line_up(hands[rows])
        placed = (best[:, :, None] == laid[rows, None, :count]).any(axis=2)
        chosen[rows] = _pick(best, placed.argmin(axis=1))
    return np.asarray(actions.CHOOSE_CARD + (hands == chosen[:, None]).argmax(axis=1))


def _aim(games: Decisions) -> Ints:
    positions, chosen = games.at_counterattack(), np.empty(len(games), np.int64)
    for mission, need, rows in games.missions(games.needs()):
        chosen[rows] = mission.fights[need].victim[tuple(positions[:, rows])]
    return actions.COUNTERATTACK + _pick(games.places, chosen)


def _pick(rows: Ints, columns: Ints) -> Ints:
    return np.asarray(rows[np.arange(len(rows)), columns])


# All of Easy's best moves fit in memory, where the values behind these would not.
_FROM_KEPT_MOVES: dict[int, Callable[[Decisions], Ints]] = {
    DEPLOYMENT: _deploy,
    ATTACK: _attack,
    LINE_UP: _line_up,
    VICTIM: _aim,
}
_cards = lru_cache(maxsize=8)(Cards)
