"""The legal actions of a batch of positions, as one flat list.

Few of a game's actions are legal at once, so a softmax over these alone costs a fraction of a
masked one, and an illegal action has no score that could leak into anything.
"""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor


class LegalActions:
    """Entry i is `actions[i]` in position `rows[i]`. Tensors of values follow that order."""

    def __init__(self, masks: ArrayLike) -> None:
        dense = np.asarray(masks, np.bool_)
        self.shape = dense.shape
        self._flat = np.flatnonzero(dense)  # in the flattened masks
        rows, self.actions = np.divmod(self._flat, dense.shape[1])
        self.rows = torch.from_numpy(rows)

    def total(self, values: Tensor) -> Tensor:
        """For each position."""
        return torch.zeros(self.shape[0]).index_add(0, self.rows, values)

    def mean(self, values: Tensor) -> Tensor:
        return self.total(values) / self.total(torch.ones(len(values))).clamp(min=1)

    def spread(self, values: Tensor) -> Tensor:
        """Each position's value, for each of its legal actions."""
        return values.index_select(0, self.rows)

    def log_softmax(self, scores: Tensor) -> Tensor:
        shifted = scores - self.spread(self._highest(scores.detach()))
        return shifted - self.spread(self.total(shifted.exp()).log())

    def best(self, scores: Tensor) -> Tensor:
        """Each position's first action with the highest score; 0 where it has none."""
        top = np.flatnonzero((scores == self.spread(self._highest(scores))).numpy())[::-1]
        actions = np.zeros(self.shape[0], np.int64)
        actions[self.rows.numpy()[top]] = self.actions[top]
        return torch.from_numpy(actions)

    def sample(self, log_probs: Tensor) -> Tensor:
        """By the Gumbel trick."""
        return self.best(log_probs - (-torch.rand(len(log_probs)).log()).log())

    def of(self, actions: Tensor, values: Tensor) -> Tensor:
        """The value of one legal action in each position."""
        wanted = np.arange(self.shape[0]) * self.shape[1] + actions.flatten().numpy()
        return values.index_select(0, torch.from_numpy(self._flat.searchsorted(wanted)))

    def _highest(self, scores: Tensor) -> Tensor:
        return torch.full(self.shape[:1], -torch.inf).scatter_reduce_(0, self.rows, scores, "amax")
