"""Monte Carlo tree search for any game, on worlds that the seat cannot tell from the real one.

Each simulation resamples what is hidden and rolls fresh dice. It follows UCB1 through the tree,
adds one node, and lets `scripted` finish the game. A node is a seat with its observation, so every
seat in the tree decides on what it would know.
"""

from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from ot_envs import InputError, Turn
from ot_envs.core.batch import Batch
from ot_envs.core.kernels import Ints
from ot_envs.core.seeds import stream
from ot_envs.core.spec import OVER

MAX_BUDGET = 1_000_000
_WAVE = 16  # simulations of one tree that are played side by side
_TREES = 256  # searched at a time, which bounds the memory
_EXPLORATION = 1.0  # returns run from -1 to 1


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
        keys = stream(turn.seeds, ~batch.ledgers["moves"][rows])
        open_choice = turn.masks.sum(axis=1) > 1
        for seat in np.unique(turn.seats).tolist():
            games = np.flatnonzero(open_choice & (turn.seats == seat))
            for first in range(0, len(games), _TREES):
                some = games[first : first + _TREES]
                roots = [_Node(seat, turn.masks[game], chosen[game]) for game in some]
                trees: list[_Tree] = [{} for _ in some]
                for done in range(0, self.budget, _WAVE):
                    width = min(_WAVE, self.budget - done)
                    _simulate(batch, rows[some], keys[some], roots, trees, width)
                chosen[some] = [root.best() for root in roots]
        return chosen


class _Node:
    __slots__ = ("actions", "pending", "seat", "totals", "visits")

    def __init__(self, seat: int, mask: NDArray[np.int8], scripted: int) -> None:
        self.seat = seat
        # The scripted choice goes first, so it is tried first and wins ties.
        self.actions: list[int] = sorted(mask.nonzero()[0].tolist(), key=lambda a: a != scripted)
        self.totals = [0.0] * len(self.actions)
        self.visits = [0] * len(self.actions)
        self.pending = [0] * len(self.actions)  # simulations of this wave that have not ended

    def select(self) -> int:
        tries = [done + pending for done, pending in zip(self.visits, self.pending, strict=True)]
        if 0 in tries:
            branch = tries.index(0)
        else:
            bonus = _EXPLORATION * sqrt(log(sum(tries)))
            branch = max(range(len(tries)), key=lambda i: self._mean(i) + bonus / sqrt(tries[i]))
        self.pending[branch] += 1
        return branch

    def record(self, branch: int, result: float) -> None:
        self.pending[branch] -= 1
        self.visits[branch] += 1
        self.totals[branch] += result

    def best(self) -> int:
        tried = (i for i, visits in enumerate(self.visits) if visits)
        return self.actions[max(tried, key=lambda i: (self.visits[i], self.totals[i]))]

    def _mean(self, branch: int) -> float:
        return self.totals[branch] / max(self.visits[branch], 1)


_Tree = dict[int, _Node]


def _simulate(
    batch: Batch,
    rows: Ints,
    keys: NDArray[np.uint64],
    roots: list[_Node],
    trees: list[_Tree],
    width: int,
) -> None:
    """One wave of `width` simulations for each tree."""
    paths, tries = [], []
    for root in roots:
        for _ in range(width):
            branch = root.select()
            paths.append([(root, branch)])
            tries.append(root.visits[branch] + root.pending[branch])
    # Every action's n-th try gets the same world and dice, so that luck cancels between them.
    worlds = batch.take(rows.repeat(width))
    worlds.reseed(stream(keys.repeat(width), np.array(tries)))
    worlds.resample(roots[0].seat)

    playing, in_tree = worlds.rows, np.ones(len(paths), np.bool_)
    actions = np.array([node.actions[branch] for ((node, branch),) in paths])
    while len(playing):
        worlds.advance(playing, actions)
        playing = playing[worlds.to_move[playing] != OVER]
        actions = worlds.scripted_actions(playing)
        inside = np.flatnonzero(in_tree[playing])
        for i, seen in zip(inside.tolist(), worlds.observe(playing[inside]), strict=True):
            world = playing[i]
            seat, mask, tree = worlds.to_move[world], worlds.legal[world], trees[world // width]
            key = hash((seat, seen.tobytes(), mask.tobytes()))  # far smaller than they are
            if key not in tree:
                tree[key], in_tree[world] = _Node(seat, mask, actions[i]), False
            branch = tree[key].select()
            paths[world].append((tree[key], branch))
            actions[i] = tree[key].actions[branch]

    for path, returns in zip(paths, worlds.returns().tolist(), strict=True):
        for node, branch in path:
            node.record(branch, returns[node.seat])
