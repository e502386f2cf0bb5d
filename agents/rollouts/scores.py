"""Adding up episodes: win rates and their intervals."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from ot_envs.engine.config import Config

from ..reporting.report import Report
from .episodes import Results

Z95 = NormalDist().inv_cdf(0.975)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the normal one, it holds up near 0 and 1."""
    centre = wins + Z95**2 / 2
    spread = Z95 * sqrt(wins * (games - wins) / games + Z95**2 / 4)
    total = games + Z95**2
    return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


def mean_interval(values: NDArray[np.float64]) -> tuple[float, list[float]]:
    """A mean with its normal 95% interval: for differences between games on the same deals."""
    mean, margin = float(values.mean()), Z95 * float(values.std()) / sqrt(len(values))
    return mean, [mean - margin, mean + margin]


def score_of(returns: NDArray[np.float64]) -> Report:
    """Of one seat's results."""
    return _score(int((returns > 0).sum()), float(returns.sum()), len(returns))


def _score(wins: int, total: float, games: int) -> Report:
    ci95 = list(wilson_interval(wins, games))
    return {"win_rate": wins / games, "ci95": ci95, "mean_return": total / games}


def tally(config: Config, chunks: Iterable[Results]) -> Report:
    episodes = decisions = illegal = 0
    wins, returns = np.zeros(len(config.seats), int), np.zeros(len(config.seats))
    for chunk in chunks:
        episodes += len(chunk.episodes)
        decisions += int(chunk.decisions.sum())
        illegal += int(chunk.forfeited.sum())
        wins += (chunk.returns > 0).sum(axis=0)
        returns += chunk.returns.sum(axis=0)
    seats = {
        seat: _score(won, total, episodes)
        for seat, won, total in zip(config.seat_names, wins.tolist(), returns.tolist(), strict=True)
    }
    return {
        "episodes": episodes,
        "decisions": decisions,
        "illegal_actions": illegal,
        "seats": seats,
    }
