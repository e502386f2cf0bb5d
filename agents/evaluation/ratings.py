"""Bradley-Terry ratings on Elo's scale, with a term for the first side's advantage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..reporting.report import Report
from ..rollouts.scores import Z95

_ELO = 400 / np.log(10)
_NEWTON_STEPS = 50


class Pairing(NamedTuple):
    first: str
    second: str
    points: float  # the first's
    games: int


def rate(names: Sequence[str], pairings: Sequence[Pairing]) -> Report:
    """By maximum likelihood, with the last player at 0."""
    design = np.array(
        [[(n == p.first) - (n == p.second) for n in names[:-1]] for p in pairings], float
    )
    # Unless somebody takes both sides, a side's advantage can't be told from its players' skill.
    with_sides = np.column_stack([design, np.ones(len(design))])
    if np.linalg.matrix_rank(with_sides) > np.linalg.matrix_rank(design):
        design = with_sides
    # One more game, drawn, keeps the rating of a player who never lost finite.
    points = np.array([pairing.points + 0.5 for pairing in pairings])
    games = np.array([pairing.games + 1 for pairing in pairings])

    skills = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-design @ skills))
        covariance = np.linalg.pinv(design.T * (games * chances * (1 - chances)) @ design)
        skills += (covariance @ design.T @ (points - games * chances)).clip(-1, 1)
    margins = Z95 * np.sqrt(covariance.diagonal())
    rated = zip(names[:-1], (_ELO * skills).tolist(), (_ELO * margins).tolist(), strict=False)
    return {
        name: {"elo": elo, "ci95": [elo - margin, elo + margin]}
        for name, elo, margin in [*rated, (names[-1], 0.0, 0.0)]
    }
