"""Monte Carlo tree search for any game, on worlds that the seat cannot tell from the real one.

Each simulation resamples what is hidden and rolls fresh dice. It follows UCB1 through the tree,
adds one node, and lets `scripted` finish the game. A node is a seat with its observation, so every
seat in the tree decides on what it would know.
"""

import numpy as np

from ot_envs import Games, Turn
from ot_envs.engine.kernels import Ints, Rewards

from . import check_budget
from .forest import Forest

_WAVE = 16  # simulations of one tree that are played side by side
_TREES = 128  # searched at a time, which bounds the memory


class SearchPlayer:
    """`budget` is the number of simulations for each decision."""

    def __init__(self, budget: float = 256) -> None:
        self.budget = check_budget(budget)
        self.name = f"search@{self.budget}"

    def act(self, turn: Turn) -> Ints:
        games, chosen = turn.games(), turn.ask("scripted")
        seeds = (turn.uniforms * 2**53).astype(np.int64)
        open_choices = np.flatnonzero(turn.masks.sum(axis=1) > 1)
        for first in range(0, len(open_choices), _TREES):
            rows = open_choices[first : first + _TREES]
            chosen[rows] = self._search(games.take(rows), chosen[rows], seeds[rows])
        return chosen

    def _search(self, roots: Games, scripted: Ints, seeds: Ints) -> Ints:
        forest, waves = Forest(roots.masks, scripted), []
        for done in range(0, self.budget, _WAVE):
            trees = np.arange(len(roots)).repeat(min(_WAVE, self.budget - done))
            edges, actions, tries = forest.select(forest.roots[trees])
            # Every action's n-th try gets the same world and dice: luck cancels between them.
            worlds = roots.take(trees).resample(seed=seeds[trees] + tries)
            waves.append((trees, edges, tries, _simulate(forest, worlds, edges, actions)))
        return forest.best(*map(np.concatenate, zip(*waves, strict=True)))


def _simulate(forest: Forest, worlds: Games, edges: Ints, actions: Ints) -> Rewards:
    """Play out each world from its first edge and action. Returns its result for the searcher."""
    rows, root_seats, in_tree = np.arange(len(worlds)), worlds.to_move, np.ones(len(worlds), bool)
    path, last = [(rows, root_seats, edges)], edges.copy()
    worlds.apply(actions)
    while (playing := ~worlds.is_over).any():
        actions = worlds.ask("scripted")
        if len(walking := np.flatnonzero(playing & in_tree)):
            inside = worlds.take(walking)
            seats, (observations, masks) = inside.to_move, inside.observe().values()
            views = last[walking], seats, observations, masks
            nodes, in_tree[walking] = forest.find(views, masks, actions[walking])
            last[walking], actions[walking], _ = forest.select(nodes)
            path.append((walking, seats, last[walking]))
        worlds.apply(actions)

    returns = worlds.returns
    for walking, seats, taken in path:
        forest.record(taken, returns[walking, seats])
    return returns[rows, root_seats]
