"""The network that PPO and DQN train, and its layers as a policy holds them."""

from typing import cast

import numpy as np
from torch import Tensor, nn

from ot_envs.engine.kernels import Ints, Observations
from ot_envs.engine.networks.network import Dense, Network

from .entity_encoder import EntityEncoder
from .legal_actions import LegalActions
from .mlp import dense_of, load_dense
from .trunk import NetworkSpec, Trunk

_QUERY_GAIN = 4.0  # features run up to 1, so a query has to be large to be decisive


class Scorer(nn.Module):
    """A score for each legal action, and each position's value: its own, or a critic's."""

    def __init__(self, spec: NetworkSpec, actions: int) -> None:
        super().__init__()
        shape, self._pointers, self._read = spec.shape, spec.shape.pointers, spec.read
        # The actions that name one set's members share an output, so that none is favoured.
        firsts = np.arange(actions)
        sets = [encoder for encoder in shape.encoders if not encoder.fixed_rows]
        for own in (pointer for encoder in sets for pointer in encoder.pointers):
            firsts[list(own.actions)] = min(own.actions)
        self._firsts, self._output_of = np.unique(firsts, return_inverse=True)
        # Where the body's outputs for each query start, and then for the value.
        self._starts = np.cumsum([len(self._firsts), *(each.width for each in shape.pointers)])
        self.body = Trunk(spec, self._starts[-1] + (shape.value == "dueling"))
        self.encoders = nn.ModuleList(
            EntityEncoder(encoder, shape, spec.sample, actions) for encoder in shape.encoders
        )

    def forward(
        self, observations: Observations, legal: LegalActions, critic: Trunk | None = None
    ) -> tuple[Tensor, Tensor]:
        kinds = [encoder(observations) for encoder in self.encoders]
        inputs = legal.tensor(self._read(observations)), [each and each.sums for each in kinds]
        hidden, out = self.body(*inputs)
        scores = self._own_scores(out, observations, legal)
        for encoder, entities in zip(self._encoders, kinds, strict=True):
            scores = encoder.pointed(scores, entities, hidden, legal) if entities else scores
        return scores, (critic(*inputs)[1] if critic else out[:, self._starts[-1] :]).float()

    def layers(self) -> dict[str, list[Dense]]:
        """A `Policy`'s `layers` and `encoders`."""
        layers = self.body.layers()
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

        self.body.load([*net.hidden, last])
        for encoder, (_, layer) in zip(self._encoders, net.encoders, strict=True):
            encoder.embed.load([layer])
            for query in encoder.queries:
                load_dense(cast(nn.Linear, query), next(named).query)

    @property
    def _encoders(self) -> list[EntityEncoder]:
        return cast(list[EntityEncoder], list(self.encoders))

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
