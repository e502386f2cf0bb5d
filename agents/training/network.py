"""The network that PPO and DQN train, and its layers as a policy holds them."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from ot_envs.engine.kernels import Ints, Observations
from ot_envs.engine.networks.network import Dense, Network

from .architecture import Architecture
from .entity_encoder import EntityEncoder
from .legal_actions import LegalActions
from .mlp import MLP, dense_of, load_dense

_QUERY_GAIN = 4.0  # features run up to 1, so a query has to be large to be decisive


@dataclass(frozen=True)
class NetworkSpec:
    """What a network is built from."""

    shape: Architecture
    sample: Observations  # of typical play
    direct: Ints  # the features that the first hidden layer reads


class Scorer(nn.Module):
    """A score for each legal action and, unless a critic gives it, each position's value."""

    def __init__(self, spec: NetworkSpec, actions: int) -> None:
        super().__init__()
        shape, self._features = spec.shape, spec.sample.shape[1]
        self._pointers, self._direct = shape.pointers, spec.direct
        # The actions that name one set's members share an output, so that none is favoured.
        firsts = np.arange(actions)
        for own in (pointer for encoder in shape.encoders for pointer in encoder.pointers):
            firsts[list(own.actions)] = min(own.actions)
        self._firsts, self._output_of = np.unique(firsts, return_inverse=True)
        # Where the body's outputs for each query start, and then for the value.
        self._starts = np.cumsum([len(self._firsts), *(each.width for each in shape.pointers)])
        outputs = self._starts[-1] + (shape.value != "critic")
        self.body = MLP(self._read(spec.sample), shape.layers, shape.activation, outputs)
        self.encoders = nn.ModuleList(
            EntityEncoder(encoder, shape, spec.sample, actions) for encoder in shape.encoders
        )

    def forward(self, observations: Observations, legal: LegalActions) -> tuple[Tensor, Tensor]:
        kinds = [(each, found) for each in self._encoders if (found := each(observations))]
        pooled = [encoder.pooled(entities) for encoder, entities in kinds]
        hidden, out = self.body(
            legal.tensor(self._read(observations)), sum(pooled[1:], pooled[0]) if pooled else None
        )
        scores = self._own_scores(out, observations, legal)
        for encoder, entities in kinds:
            scores = encoder.pointed(scores, entities, hidden, legal)
        return scores, out[:, self._starts[-1] :].float()

    def layers(self) -> dict[str, list[Dense]]:
        """A `Policy`'s `layers` and `encoders`."""
        layers = self.body.layers()
        first = np.zeros((self._features, len(layers[0].biases)), np.float32)
        first[self._direct] = layers[0].weights
        pools = [(each.pool * each.share).numpy(force=True) for each in self._encoders]
        layers[0] = Dense(np.vstack([first, *pools]), layers[0].biases)

        last, (raw, value) = layers[-1], self._starts[[0, -1]]
        queries = [dense_of(cast(nn.Linear, q)) for each in self._encoders for q in each.queries]
        layers[-1] = _side_by_side(
            _outputs(last, self._output_of),
            _outputs(last, slice(raw, value), _QUERY_GAIN),
            *queries,
            _outputs(last, slice(value, None)),
        )
        return {"layers": layers, "encoders": [e.embed.layers()[0] for e in self._encoders]}

    def load(self, net: Network) -> None:
        """Take a policy's weights. The features and actions that it lacks get weights of 0."""
        raw, named = net.pointers[: len(self._pointers)], iter(net.pointers[len(self._pointers) :])
        weights, biases = net.scores
        lacking = 0, len(self._output_of) - len(biases)
        scores = Dense(np.pad(weights, [(0, 0), lacking]), np.pad(biases, lacking))
        no_value = _outputs(scores, slice(self.body.head.out_features - self._starts[-1]), 0)
        last = _side_by_side(
            _outputs(scores, self._firsts),
            *(_outputs(pointer.query, slice(None), 1 / _QUERY_GAIN) for pointer in raw),
            net.value or no_value,
        )

        (weights, biases), *rest = *net.hidden, last
        features, sums = np.split(weights, [net.features])
        features = np.pad(features, [(0, self._features - net.features), (0, 0)])
        self.body.load([Dense(features[self._direct], biases), *rest])
        for encoder, (_, layer) in zip(self._encoders, net.encoders, strict=True):
            encoder.embed.load([layer])
            pool, sums = np.split(sums, [len(layer.biases)])
            encoder.pool.data.copy_(torch.tensor(pool) / encoder.share.cpu())
            for query in encoder.queries:
                load_dense(cast(nn.Linear, query), next(named).query)

    @property
    def _encoders(self) -> list[EntityEncoder]:
        return cast(list[EntityEncoder], list(self.encoders))

    def _read(self, observations: Observations) -> Observations:
        if len(self._direct) == observations.shape[1]:
            return observations
        return observations.take(self._direct, axis=1)

    def _own_scores(self, out: Tensor, seen: Observations, legal: LegalActions) -> Tensor:
        """Each is a weighted sum of outputs, so that one gather serves them all."""
        rows, actions, width = legal.positions, legal.actions, out.shape[1]
        entries = np.arange(len(rows))
        terms = [(entries, rows * width + self._output_of[actions], np.ones(len(rows), "f"))]
        for pointer, start in zip(self._pointers, self._starts, strict=False):
            block = pointer.actions
            own = np.flatnonzero((actions >= block.start) & (actions < block.stop))
            row = rows[own, None]
            features = seen.take(
                row * seen.shape[1] + pointer.positions[actions[own] - block.start]
            )
            outputs = row * width + start + np.arange(pointer.width)
            terms.append((own.repeat(pointer.width), outputs, _QUERY_GAIN * features))
        owners, indices, weights = (
            legal.tensor(np.concatenate(column, axis=None)) for column in zip(*terms, strict=True)
        )
        parts = out.flatten().index_select(0, indices) * weights
        return weights.new_zeros(len(rows)).index_add(0, owners, parts)


def _outputs(layer: Dense, which: slice | Ints, gain: float = 1) -> Dense:
    return Dense(layer.weights[:, which] * gain, layer.biases[which] * gain)


def _side_by_side(*layers: Dense) -> Dense:
    return Dense(*map(np.hstack, zip(*layers, strict=True)))
