"""Search guided by a network: one step of the learner's own update, taken at decision time.

The network's likeliest moves are each tried in the same resampled worlds, with the same dice. The
network plays on for a few decisions, and its value judges where that leads. Sequential halving
spends the budget on the moves that are still in the running. Every seat in a simulation acts on
its own observation, so none profits from a secret.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ot_envs import Games
from ot_envs.engine.kernels import Flags, Ints

Reals = NDArray[np.float64]

_MOST_CANDIDATES = 8
_LEAST_TRIES = 4  # of a candidate in a round. Fewer would say nothing of their spread
_LEAST_ODDS = 2e-3  # against the likeliest move. No likely gain makes up for longer ones
_USUAL_GAIN = 0.05  # in returns. A measured gain is shrunk towards 0 by its noise against this
_WORLDS = 2048  # played side by side, which bounds the memory


class Guide(Protocol):
    """A network's opinions of unfinished games, each from the view of its seat to move."""

    def priors(self, games: Games) -> Reals: ...
    def values(self, games: Games) -> Reals: ...
    def moves(self, games: Games) -> Ints: ...


class SearchResult(NamedTuple):
    """What a search found, with a row for each game. A finished game's row is all zeros.

    Attributes:
        actions: The move to play. Shape (rows,).
        policy: The improved policy, which is a target for the priors. Shape (rows, actions).
        values: The mover's expected return under that policy. Shape (rows,).
    """

    actions: Ints
    policy: Reals
    values: Reals


class Settings(NamedTuple):
    budget: int  # simulations for each game
    depth: int  # the searching side's decisions in a simulation
    temperature: float  # the gain in return that is worth one unit of log prior


def search(
    roots: Games, guide: Guide, settings: Settings, seeds: Ints, noise: Reals | float = 0.0
) -> SearchResult:
    """`noise` is added to the log priors wherever a move is chosen, but not in the policy."""
    with np.errstate(divide="ignore"):
        logits = np.log(np.maximum(guide.priors(roots), 1e-30) * roots.masks)
    ranks, rows = logits + noise, np.arange(len(roots))[:, None]
    width = int(np.clip(settings.budget // (2 * _LEAST_TRIES), 2, _MOST_CANDIDATES))
    moves = np.argsort(-ranks, axis=1, kind="stable")[:, :width]
    ranks = ranks[rows, moves]
    running = ranks > ranks[:, :1] + np.log(_LEAST_ODDS)

    trials = _Trials(roots, moves, seeds, guide, settings.depth)
    rounds = (moves.shape[1] - 1).bit_length()
    for left in range(rounds, 0, -1):
        running &= running[:, 1:].any(axis=1, keepdims=True)  # one move needs no search
        to_spend = (settings.budget - trials.counts.sum(axis=1)) // left
        trials.run(running, to_spend // np.maximum(running.sum(axis=1), 1))
        scores = ranks + trials.gains() / settings.temperature
        running = _better_half(running, scores)

    gains = np.zeros(logits.shape)
    gains[rows, moves] = trials.gains()
    improved = logits + gains / settings.temperature
    policy = np.exp(improved - improved.max(axis=1, keepdims=True))
    policy /= policy.sum(axis=1, keepdims=True)
    tried = trials.counts[:, 0]
    first = np.where(tried, trials.first_total / np.maximum(tried, 1), guide.values(roots))
    values = np.clip(first + (policy * gains).sum(axis=1), -1, 1)
    return SearchResult((improved + noise).argmax(axis=1), policy, values)


def compare_moves(
    root: Games, moves: Ints, priors: Reals, guide: Guide, *, tries: int, depth: int, seed: int
) -> Reals:
    """The expected return of each of one game's `moves`, all tried in the same worlds.

    Where the trials are noisy, a move that the `priors` find unlikely counts as a little worse.
    """
    trials = _Trials(root, moves[None], np.array([seed]), guide, depth)
    trials.run(np.ones((1, len(moves)), np.bool_), np.array([tries]))
    doubts = np.log(np.maximum(priors / priors.max(), _LEAST_ODDS)) / np.log(_LEAST_ODDS)
    (gains,) = trials.gains(2 * _USUAL_GAIN * (doubts[0] - doubts))
    return np.asarray(np.clip(trials.first_total[0] / tries + gains, -1, 1))


def _better_half(running: Flags, scores: Reals) -> Flags:
    """The first move always stays, since the others are measured against it."""
    places = np.where(running[:, 1:], -scores[:, 1:], np.inf).argsort(axis=1).argsort(axis=1)
    kept = np.maximum(running[:, 1:].sum(axis=1, keepdims=True) // 2, 1)
    return running & np.hstack([running[:, :1], places < kept])


class _Trials:
    """What each root's candidate `moves` have gained over its first, in the same worlds."""

    def __init__(self, roots: Games, moves: Ints, seeds: Ints, guide: Guide, depth: int) -> None:
        self._roots, self._moves, self._seeds = roots, moves, seeds
        self._guide, self._depth = guide, depth
        self.counts, self.first_total = np.zeros(moves.shape, np.int64), np.zeros(len(moves))
        self._sums, self._squares = np.zeros((2, *moves.shape))

    def run(self, running: Flags, tries: Ints) -> None:
        """Play each root's running candidates in that many new worlds."""
        tries = tries * running[:, 0]
        trees = np.arange(len(tries)).repeat(tries)
        nth = np.arange(len(trees)) - (tries.cumsum() - tries)[trees]
        seeds, step = (self._seeds + self.counts[:, 0])[trees] + nth, _WORLDS // running.shape[1]
        for start in range(0, len(trees), step):
            some = trees[start : start + step]
            worlds = self._roots.take(some).resample(seed=seeds[start : start + step])
            world, move = running[some].nonzero()
            results = self._simulate(worlds.take(world), self._moves[some[world], move])
            gains, where = results - results[move == 0][world], (some[world], move)
            np.add.at(self.counts, where, 1)
            np.add.at(self._sums, where, gains)
            np.add.at(self._squares, where, gains**2)
            np.add.at(self.first_total, some, results[move == 0])

    def gains(self, expected: Reals | float = 0.0) -> Reals:
        counts = np.maximum(self.counts, 1)
        noise = self._squares / counts**2
        surprise = self._sums / counts - expected
        return np.asarray(expected + surprise * _USUAL_GAIN**2 / (_USUAL_GAIN**2 + noise))

    def _simulate(self, worlds: Games, actions: Ints) -> Reals:
        """Each world's result for its mover, after that action.

        Only the mover's own side judges: a network is hopeful in every seat, so another side's
        value is no mirror of its own.
        """
        side_of = np.array([seat.side for seat in worlds.config.seats])
        results, rows, seats = np.empty(len(worlds)), np.arange(len(worlds)), worlds.to_move
        made = np.zeros(len(worlds), np.int64)
        while True:
            worlds.apply(actions)
            over = worlds.is_over
            made[rows] += side_of[worlds.to_move] == side_of[seats[rows]]
            judged = ~over & (made[rows] >= self._depth)
            results[rows[over]] = worlds.returns[over, seats[rows[over]]]
            if judged.any():
                results[rows[judged]] = self._guide.values(worlds.take(judged))
            if not (going := ~over & ~judged).any():
                return results
            if not going.all():
                worlds, rows = worlds.take(going), rows[going]
            actions = self._guide.moves(worlds)
