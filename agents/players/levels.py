"""A policy at a level of difficulty.

A level picks among the moves that the policy scores within a margin of its best. So its mistakes
are the ones that the policy itself finds tempting, and never the ones that it rules out.
"""

from collections.abc import Callable
from functools import cache
from math import exp, log

import numpy as np

from ot_envs import InputError
from ot_envs.engine.config import Config
from ot_envs.engine.players import Lineup, PlayerLike
from ot_envs.engine.seeds import purpose_keys

from ..networks.policy import Policy
from ..networks.trained_on import config_for

LEVELS = {"easy": 1 / 3, "normal": 2 / 3, "hard": 1.0}  # of the way from `random` to the policy

_NEARLY_AS_GOOD = {"logits": 0.5, "q_values": 0.005}  # the margin at `hard`
_PILOT_GAMES = 400
_PRECISION = 0.025  # the standard error of a share of the way, where the decisions allow
_MOST_DECISIONS = 1_500_000  # in one measurement
_REFINEMENTS = 2
_WIDEST = 1e5


def hard_margin(policy: Policy) -> float:
    return _NEARLY_AS_GOOD["q_values" if policy.manifest.is_dqn else "logits"]


def at_level(policy: Policy, level: str, margin: float) -> Policy:
    return policy.changed(f"{policy.source}@{level}", temperature=margin, margin=margin)


def calibration_for(policy: Policy) -> "Calibration":
    """In the game that it learnt."""
    config = config_for(policy, None, {}, dict)
    return Calibration(policy, config, config.seats[policy.seats_in(config)[0]].role)


class Calibration:
    """Finds the margins of a policy's levels by playing its `role` against `scripted`."""

    def __init__(self, policy: Policy, config: Config, role: str) -> None:
        self._policy, self._config = policy, config
        sides = {seat.side for seat in config.seats if seat.role == role}
        self._sides = [[s.name for s in config.seats if s.side == side] for side in sorted(sides)]
        self._games = _PILOT_GAMES
        self._share_at: Callable[[float], float] = cache(self._share_with_margin)
        self._ends: tuple[float, float] | None = None

    def margin(self, level: str) -> float:
        low = high = hard_margin(self._policy)
        if (wanted := LEVELS[level]) == 1:
            return low
        while self._share_at(high := 2 * low) > wanted and high < _WIDEST:
            low = high
        for _ in range(_REFINEMENTS):
            middle = self._between(low, high, wanted)
            low, high = (middle, high) if self._share_at(middle) > wanted else (low, middle)
        return float(f"{self._between(low, high, wanted):.3g}")

    def measure(self, player: PlayerLike, purpose: str = "levels") -> tuple[float, float]:
        """A player's win rate, and its share of the way from `random` to the policy's best move."""
        worst, best = self._ends = self._ends or self._measure_ends()
        rate = self._play(player, purpose)[0]
        return rate, (rate - worst) / (best - worst)

    def _share_with_margin(self, margin: float) -> float:
        return self.measure(at_level(self._policy, "level", margin))[1]

    def _between(self, low: float, high: float, wanted: float) -> float:
        above, below = self._share_at(low), self._share_at(high)
        part = np.clip((above - wanted) / max(above - below, 1e-9), 0.1, 0.9)
        return exp(log(low) + part * log(high / low))

    def _measure_ends(self) -> tuple[float, float]:
        players: tuple[PlayerLike, ...] = "random", self._policy.at_temperature(0)
        (worst, _), (best, length) = map(self._play, players)
        wanted = (0.5 / (_PRECISION * max(best - worst, 0.01))) ** 2
        self._games = int(max(min(wanted, _MOST_DECISIONS / length), _PILOT_GAMES))
        (worst, _), (best, _) = map(self._play, players)
        if best - worst <= 3 * np.sqrt((best * (1 - best) + worst * (1 - worst)) / self._games):
            raise InputError(f"{self._policy.source} has no levels: it plays no better than random")
        return worst, best

    def _play(self, player: PlayerLike, purpose: str = "levels") -> tuple[float, float]:
        """Its win rate, and the decisions in a game."""
        config, wins, lengths = self._config, [], []
        keys = purpose_keys(0, purpose, 0, self._games // len(self._sides))
        for seats in self._sides:
            players = dict.fromkeys(config.seat_names, "scripted") | dict.fromkeys(seats, player)
            lineup = Lineup(config, range(len(config.seats)), players)
            winners, moves = lineup.autoplay.play_episodes(keys)
            wins.append(config.payoffs[winners, config.seat_index(seats[0])] > 0)
            lengths.append(moves)
        return float(np.mean(wins)), float(np.mean(lengths))
