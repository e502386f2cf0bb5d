"""Many search trees in flat arrays. A node's edges lie together, `scripted`'s choice first."""

from collections.abc import Sequence
from math import log, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.records import Record, zeros
from ot_envs.engine.kernels import Flags, Ints, Masks, Records, Rewards

_EXPLORATION = 1.0  # returns run from -1 to 1
# Below the root, a node takes up one more action after this many tries. Any sooner, and a move that
# needs a second step, such as where to go, looks worse for all the poor ones that were tried.
_TRIES_TO_WIDEN = 64
# The standard errors by which an action must beat `scripted`'s to displace it. Without this, the
# best of many noisy means is mostly luck, and a small budget plays worse than no search.
_CRITICAL_Z = 1.7


class Edge(Record):
    action: int
    siblings: int  # on a node's first edge: how many it has
    tries: int  # simulations sent this way, of which `visits` have ended
    visits: int
    total: float


class Forest:
    """A node is known by its first edge."""

    def __init__(self, masks: Masks, scripted: Ints) -> None:
        self._edges, self._size = zeros(Edge, 1), 0
        self._nodes: dict[int, int] = {}
        self.roots = self._add(masks, scripted)
        self._below_roots = self._size

    def find(
        self, views: Sequence[NDArray[Any]], masks: Masks, scripted: Ints
    ) -> tuple[Ints, Flags]:
        """The node for each row of `views`, and whether it was there before."""
        raw = np.hstack([view.reshape(len(masks), -1).view(np.uint8) for view in views])
        keys = [hash(row.tobytes()) for row in raw]  # far smaller than the rows
        known = np.array([key in self._nodes for key in keys])
        new = {keys[row]: row for row in np.flatnonzero(~known).tolist()}
        rows = list(new.values())
        self._nodes.update(zip(new, self._add(masks[rows], scripted[rows]).tolist(), strict=True))
        return np.array([self._nodes[key] for key in keys]), known

    def select(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """Send a simulation down from each node: its edge, its action and which try it is."""
        edges, tries = np.empty_like(nodes), np.empty_like(nodes)
        _SELECT.run(self._edges, self._below_roots, nodes, edges, tries)
        return edges, self._edges["action"][edges], tries

    def record(self, edges: Ints, results: Rewards) -> None:
        np.add.at(self._edges["visits"], edges, 1)
        np.add.at(self._edges["total"], edges, results)

    def best(self, trees: Ints, edges: Ints, tries: Ints, results: Rewards) -> Ints:
        """Each root's action, from all of its simulations. Equal `tries` met equal luck."""
        scripted = np.full((len(self.roots), tries.max() + 1), np.nan)
        usual = edges == self.roots[trees]
        scripted[trees[usual], tries[usual]] = results[usual]
        gains = np.nan_to_num(results - scripted[trees, tries])
        leads, squares = (np.bincount(edges, x, self._below_roots) for x in (gains, gains**2))
        margins = np.split(leads - _CRITICAL_Z * np.sqrt(squares), self.roots[1:])
        branches = np.array([each.argmax() for each in margins], np.int64)
        return np.asarray(self._edges["action"][self.roots + branches])

    def _add(self, masks: Masks, scripted: Ints) -> Ints:
        rows, actions = masks.nonzero()
        counts, end = np.bincount(rows, minlength=len(masks)), self._size + len(rows)
        if end > len(self._edges):
            self._edges = np.concatenate([self._edges, zeros(Edge, end)])
        firsts: Ints = self._size + counts.cumsum() - counts
        order = np.lexsort((actions != scripted[rows], rows))
        self._edges["action"][self._size : end] = actions[order]
        self._edges["siblings"][firsts], self._size = counts, end
        return firsts


def select(edges: Records, below_roots: int, nodes: Ints, chosen: Ints, tries: Ints) -> None:
    for i in range(len(nodes)):
        first = nodes[i]
        sent, width = 0, edges[first].siblings
        for edge in range(first, first + width):
            sent += edges[edge].tries
        if first >= below_roots:
            width = min(width, 1 + sent // _TRIES_TO_WIDEN)
        bonus, highest = _EXPLORATION * sqrt(log(max(sent, 1))), -np.inf
        for edge in range(first, first + width):
            tried = edges[edge]
            if not tried.tries:
                chosen[i] = edge
                break
            bound = tried.total / max(tried.visits, 1) + bonus / sqrt(tried.tries)
            if bound > highest:
                chosen[i], highest = edge, bound
        if first < below_roots and edges[chosen[i]].tries >= edges[first].tries:
            chosen[i] = first  # so that every other try has one of `scripted`'s to be set against
        edges[chosen[i]].tries += 1
        tries[i] = edges[chosen[i]].tries


_SELECT = Kernel("search", select)
