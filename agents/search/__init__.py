"""Monte Carlo tree search for any game, on worlds that the seat cannot tell from the real one.

Each simulation resamples what is hidden and rolls fresh dice. It follows UCB1 through the tree,
adds one node, and lets `scripted` finish the game. A node is a seat with its observation, so every
seat in the tree decides on what it would know.
"""

import numpy as np
from numpy.typing import NDArray

from ot_envs import InputError, Turn
from ot_envs.core.spec import OVER
from ot_envs.core.streams import stream
from ot_envs.engine.batch import Batch
from ot_envs.engine.kernels import Ints, Rewards

from .forest import Forest

MAX_BUDGET = 1_000_000
_WAVE = 16  # simulations of one tree that are played side by side
_TREES = 128  # searched at a time, which bounds the memory


class SearchPlayer:
    """`budget` is the number of simulations for each decision."""

    def __init__(self, budget: float = 256) -> None:
        if not 1 <= budget <= MAX_BUDGET or budget % 1:
            raise InputError(f"a budget is a whole number from 1 to {MAX_BUDGET:,}, not {budget:g}")
        self.budget = int(budget)
        self.name = f"search@{self.budget}"

    def act(self, turn: Turn) -> Ints:
        batch, rows = turn._batch, turn._rows
        chosen = batch.scripted_actions(rows)
        keys = stream(turn.seeds, ~batch.episodes["moves"][rows])
        open_choice = turn.masks.sum(axis=1) > 1
        for seat in np.unique(turn.seats).tolist():
            games = np.flatnonzero(open_choice & (turn.seats == seat))
            for first in range(0, len(games), _TREES):
                some = games[first : first + _TREES]
                forest = Forest(turn.masks[some], chosen[some])
                waves = []
                for done in range(0, self.budget, _WAVE):
                    trees = np.arange(len(some)).repeat(min(_WAVE, self.budget - done))
                    worlds = batch.take(rows[some][trees])
                    waves.append(
                        (trees, *_simulate(forest, trees, worlds, keys[some][trees], seat))
                    )
                chosen[some] = forest.best(*map(np.concatenate, zip(*waves, strict=True)))
        return chosen


def _simulate(
    forest: Forest, trees: Ints, worlds: Batch, keys: NDArray[np.uint64], seat: int
) -> tuple[Ints, Ints, Rewards]:
    """Play out each world, a copy of its tree's root. Returns its first edge, try and result."""
    edges, actions, tries = forest.select(forest.roots[trees])
    # Every action's n-th try gets the same world and dice, so that luck cancels between them.
    worlds.reseed(stream(keys, tries))
    worlds.resample(seat)

    playing, in_tree = worlds.rows, np.ones(len(trees), np.bool_)
    path, last = [(playing, np.full(len(trees), seat), edges)], edges.copy()
    while len(playing):
        worlds.advance(playing, actions)
        playing = playing[worlds.to_move[playing] != OVER]
        actions = worlds.scripted_actions(playing)
        if (inside := in_tree[playing]).any():
            walking = playing[inside]
            seats, masks = worlds.to_move[walking], worlds.legal[walking]
            views = last[walking], seats, worlds.observe(walking), masks
            nodes, in_tree[walking] = forest.find(views, masks, actions[inside])
            last[walking], actions[inside], _ = forest.select(nodes)
            path.append((walking, seats, last[walking]))

    returns = worlds.returns()
    for walking, seats, taken in path:
        forest.record(taken, returns[walking, seats])
    return edges, tries, returns[:, seat]
