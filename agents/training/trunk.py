"""The hidden layers of an actor or a critic, over the features and the sums of the entities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ot_envs.engine.kernels import Ints, Observations
from ot_envs.engine.networks.network import Dense

from .architecture import Architecture
from .mlp import MLP

# Of each kind's embeddings, or None where a batch has no such entity.
Sums = Sequence[Tensor | None]


@dataclass(frozen=True)
class NetworkSpec:
    """What a network is built from."""

    shape: Architecture
    sample: Observations  # of typical play
    direct: Ints  # the features that the first hidden layer reads

    def read(self, observations: Observations) -> Observations:
        if len(self.direct) == observations.shape[1]:
            return observations
        return observations.take(self.direct, axis=1)


class Trunk(MLP):
    def __init__(self, spec: NetworkSpec, outputs: int) -> None:
        shape = spec.shape
        super().__init__(spec.read(spec.sample), shape.layers, shape.activation, outputs)
        self._features, self._direct = spec.sample.shape[1], spec.direct
        self.pools = nn.ParameterList()
        shares = []
        for encoder in shape.encoders:
            crowds = spec.sample[:, encoder.features].any(axis=2).sum(axis=1)
            # A kind that the sample lacks starts with weights of 0, like a feature that it lacks.
            pool = torch.empty(encoder.width, shape.layers[0])
            self.pools.append(nn.init.orthogonal_(pool, crowds.any().item()))
            # The larger the crowd, the less that each member should move the first hidden layer.
            shares.append(1 / crowds[crowds > 0].mean() if crowds.any() else 1 / encoder.rows)
        if shape.encoders:
            self.register_buffer("shares", torch.tensor(shares, dtype=torch.float32))

    def forward(self, direct: Tensor, sums: Sums = ()) -> tuple[Tensor, Tensor]:
        present = {kind: x for kind, x in enumerate(sums) if x is not None}
        if not present:
            return super().forward(direct)
        pools = torch.cat([self._pool(kind) for kind in present])
        return super().forward(direct, (torch.cat(list(present.values()), dim=1), pools))

    def layers(self) -> list[Dense]:
        """The first has a row for every feature, and then for each number of each sum."""
        (weights, biases), *rest = super().layers()
        first = np.zeros((self._features, len(biases)), np.float32)
        first[self._direct] = weights
        pools = [self._pool(kind).numpy(force=True) for kind in range(len(self.pools))]
        return [Dense(np.vstack([first, *pools]), biases), *rest]

    def load(self, layers: Sequence[Dense]) -> None:
        """The reverse of `layers`. The features that these lack get weights of 0."""
        (weights, biases), *rest = layers
        for kind in reversed(range(len(self.pools))):
            weights, pool = np.split(weights, [-len(self.pools[kind])])
            self.pools[kind].data.copy_(torch.tensor(pool) / self.get_buffer("shares")[kind].cpu())
        grown = np.pad(weights, [(0, self._features - len(weights)), (0, 0)])
        super().load([Dense(grown[self._direct], biases), *rest])

    def _pool(self, kind: int) -> Tensor:
        pool: Tensor = self.pools[kind] * self.get_buffer("shares")[kind]
        return pool
