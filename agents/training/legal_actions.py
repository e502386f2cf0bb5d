"""The legal actions of a batch of positions, as one flat list.

Few of a game's actions are legal at once, so a softmax over these alone costs a fraction of a
masked one, and an illegal action has no score that could leak into anything.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor


class LegalActions:
    """Entry i is `actions[i]` in position `positions[i]`. Tensors of values follow that order.

    The lists are worked out on the CPU, and the tensors lie on `device`.
    """

    def __init__(self, masks: ArrayLike, device: torch.device | str = "cpu") -> None:
        dense = np.asarray(masks, np.bool_)
        self.shape, self.device = dense.shape, device
        self.flat = np.flatnonzero(dense)  # in the flattened masks
        self.positions, self.actions = np.divmod(self.flat, dense.shape[1])
        self.rows = self.tensor(self.positions)

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def total(self, values: Tensor) -> Tensor:
        """For each position."""
        return values.new_zeros(self.shape[0]).index_add(0, self.rows, values)

    def mean(self, values: Tensor) -> Tensor:
        return self.total(values) / self.total(torch.ones_like(values)).clamp(min=1)

    def spread(self, values: Tensor) -> Tensor:
        """Each position's value, for each of its legal actions."""
        return values.index_select(0, self.rows)

    def log_softmax(self, scores: Tensor) -> Tensor:
        shifted = scores - self.spread(self._highest(scores.detach()))
        return shifted - self.spread(self.total(shifted.exp()).log())

    def best(self, scores: Tensor) -> Tensor:
        """Each position's first action with the highest score; 0 where it has none."""
        top = np.flatnonzero((scores == self.spread(self._highest(scores))).numpy(force=True))[::-1]
        actions = np.zeros(self.shape[0], np.int64)
        actions[self.positions[top]] = self.actions[top]
        return torch.from_numpy(actions)

    def sample(self, log_probs: Tensor) -> Tensor:
        """By the Gumbel trick."""
        return self.best(log_probs - (-torch.rand_like(log_probs).log()).log())

    def of(self, actions: Tensor, values: Tensor) -> Tensor:
        """The value of one legal action in each position."""
        wanted = np.arange(self.shape[0]) * self.shape[1] + actions.flatten().numpy(force=True)
        return values.index_select(0, self.tensor(self.flat.searchsorted(wanted)))

    def _highest(self, scores: Tensor) -> Tensor:
        lowest = scores.new_full(self.shape[:1], -torch.inf)
        return lowest.scatter_reduce_(0, self.rows, scores, "amax")
