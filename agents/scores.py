"""Adding up episodes, and stamping a result with what produced it."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from ot_envs import __version__
from ot_envs.core.config import Config

from .episodes import Results

Report = dict[str, Any]
_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the normal one, it holds up near 0 and 1."""
    centre = wins + _Z**2 / 2
    spread = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    total = games + _Z**2
    return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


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
        seat: {
            "win_rate": won / episodes,
            "ci95": list(wilson_interval(won, episodes)),
            "mean_return": total / episodes,
        }
        for seat, won, total in zip(config.seat_names, wins.tolist(), returns.tolist(), strict=True)
    }
    return {
        "episodes": episodes,
        "decisions": decisions,
        "illegal_actions": illegal,
        "seats": seats,
    }


def stamp(config: Config) -> Report:
    return {
        "version": __version__,
        "game": config.name,
        "options": config.options.model_dump(mode="json"),
        "rules_revision": config.rules.revision,
        "pack_hash": config.pack_hash,
    }
