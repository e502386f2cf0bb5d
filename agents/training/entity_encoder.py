"""One kind of entity in torch. Most rows are empty in most positions, so it skips those."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.spec import NONE
from ot_envs.engine.kernels import Ints, Observations

from ..networks.encoders import Encoder
from .architecture import Architecture
from .legal_actions import LegalActions
from .mlp import MLP, SMALL_GAIN, linear


class Embedded(NamedTuple):
    """The entities that are there, in a batch of positions."""

    embeddings: Tensor
    sums: Tensor  # of the embeddings, in each position
    numbers: Ints  # positions by rows: which of them that is, or NONE


class EntityEncoder(nn.Module):
    def __init__(
        self, encoder: Encoder, shape: Architecture, sample: Observations, actions: int
    ) -> None:
        super().__init__()
        self._features = np.array(encoder.features)
        self._row_of = np.full((len(encoder.pointers), actions), NONE)
        for row_of, pointer in zip(self._row_of, encoder.pointers, strict=True):
            row_of[list(pointer.actions)] = pointer.rows

        seen = _present(sample, self._features)[0]
        typical = seen if len(seen) else np.zeros((1, encoder.columns), np.float32)
        self.embed = MLP(typical, (), shape.activation, encoder.width, gain=1)
        self.queries = nn.ModuleList(
            linear(shape.layers[-1], encoder.width, SMALL_GAIN) for _ in encoder.pointers
        )

    def forward(self, observations: Observations) -> Embedded | None:
        seen, positions, numbers = _present(observations, self._features)
        if not len(seen):
            return None
        embeddings = self.embed.activate(self.embed(self._tensor(seen))[1].float())
        sums = embeddings.new_zeros(len(numbers), embeddings.shape[1])
        return Embedded(
            embeddings, sums.index_add_(0, self._tensor(positions), embeddings), numbers
        )

    def pointed(
        self, scores: Tensor, entities: Embedded, hidden: Tensor, legal: LegalActions
    ) -> Tensor:
        """`scores`, with what each legal action gains from the entity that it names."""
        rows = self._row_of[:, legal.actions]
        pointers, entries = np.nonzero(rows != NONE)
        named = entities.numbers[legal.positions[entries], rows[pointers, entries]]
        pointers, entries, named = (each[named != NONE] for each in (pointers, entries, named))
        if not len(entries):
            return scores
        askers = hidden.index_select(0, self._tensor(legal.positions[entries])).float()
        parts = askers.split(np.bincount(pointers, minlength=len(self.queries)).tolist())  # type: ignore[no-untyped-call]
        queries = [query(x) for query, x in zip(self.queries, parts, strict=True) if len(x)]
        gains = torch.cat(queries) * entities.embeddings.index_select(0, self._tensor(named))
        return scores.index_add(0, self._tensor(entries), gains.sum(dim=1))

    def _tensor(self, array: Ints | Observations) -> Tensor:
        return torch.from_numpy(array).to(self.embed.mean.device)


def _present(observations: Observations, features: Ints) -> tuple[Observations, Ints, Ints]:
    """The features of each entity that is not all zeros, its position, and `Embedded.numbers`."""
    numbers = np.empty((len(observations), len(features)), np.int64)
    seen, positions = (
        np.empty((numbers.size, features.shape[1]), np.float32),
        np.empty_like(numbers),
    )
    count = _GATHER.run(observations, features, seen, positions.ravel(), numbers)
    return seen[:count], positions.ravel()[:count], numbers


def gather(
    observations: Observations, features: Ints, seen: Observations, positions: Ints, numbers: Ints
) -> int:
    count = 0
    for position in range(len(observations)):
        for row in range(len(features)):
            is_there = False
            for column in range(features.shape[1]):
                seen[count, column] = value = observations[position, features[row, column]]
                is_there |= value != 0
            positions[count], numbers[position, row] = position, count if is_there else NONE
            count += is_there
    return count


_GATHER = Kernel("entities", gather)
