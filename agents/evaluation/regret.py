"""What each of a player's moves in HVT costs, by the solver's exact values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ot_envs import Turn
from ot_envs.engine.batch import Batch
from ot_envs.engine.kernels import Ints, Rewards

from ..reporting.progress import progress_bar
from ..rollouts.episodes import Results, episode_batch, play_out
from ..rollouts.matches import Match

SOLVERS_OPPONENTS = {"hvt": "optimal", "operators": "clairvoyant"}  # in the duel

_GAMES_AT_ONCE = 32_768  # the solver is quickest in large batches


class Regrets(NamedTuple):
    """With a row for each game."""

    results: Results
    lost: Rewards  # the win chance that the moves gave up. Its mean is their whole shortfall
    at_best: Rewards  # the win chance at their first move


def regrets(match: Match, seats: Sequence[str], span: range) -> Regrets:
    """Of the moves in these seats. In the duel, the solver is to have the other."""
    parts = []
    with progress_bar("valuing moves", len(span)) as advance:
        for first in range(0, len(span), _GAMES_AT_ONCE):
            parts.append(_play(match, seats, span[first : first + _GAMES_AT_ONCE]))
            advance(len(parts[-1].lost))
    results, lost, at_best = zip(*parts, strict=True)
    return Regrets(Results.joined(results), np.concatenate(lost), np.concatenate(at_best))


def _play(match: Match, seats: Sequence[str], span: range) -> Regrets:
    from ..hvt.solver.player import ClairvoyantPlayer

    config, lineup, judge = match.config, match.lineup, ClairvoyantPlayer()
    judged = [i for i, seat in enumerate(config.seats) if seat.side in _sides(match, seats)]
    lost, at_best = np.zeros(len(span)), np.full(len(span), np.nan)

    def value(batch: Batch, rows: Ints, actions: Ints) -> None:
        theirs = np.isin(batch.to_move[rows], judged)
        rows, actions = rows[theirs], actions[theirs]
        chances = (judge.action_values(Turn(batch, rows, judge)) + 1) / 2
        best = chances.max(axis=1, initial=0)
        at_best[rows] = np.where(np.isnan(at_best[rows]), best, at_best[rows])
        lost[rows] += best - chances[np.arange(len(rows)), actions].clip(0)  # illegal: a forfeit

    deals = match.seed, match.purpose, span.start, len(span)
    batch = episode_batch(config, *deals, history=lineup.needs_history)
    return Regrets(play_out(batch, lineup, judge=value), lost, at_best)


def _sides(match: Match, seats: Sequence[str]) -> set[int]:
    return {match.config.seats[match.config.seat_index(seat)].side for seat in seats}
