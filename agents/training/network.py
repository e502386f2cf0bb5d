"""The networks that PPO and DQN train, and the plain layers that they are saved as."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from ot_envs.engine.kernels import Observations

from ..networks.pointers import Pointer, queries
from ..networks.policy import Layer
from .legal_actions import LegalActions
from .recipe import Network

# Where the CPU has it, bfloat16 multiplies matrices about four times as fast.
_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_LEAST_SPREAD = 0.1  # or a rare flag would drown the other inputs
QUERY_GAIN = 4.0  # features run up to 1, so a query has to be large to be decisive


@dataclass(frozen=True)
class NetworkSpec:
    """What a network is built from."""

    shape: Network
    pointers: Sequence[Pointer]
    sample: Observations  # of typical play


class MLP(nn.Module):
    """Its inputs are standardised by the sample's mean and spread."""

    mean: Tensor
    scale: Tensor

    def __init__(self, spec: NetworkSpec, outputs: int) -> None:
        super().__init__()
        sample = torch.as_tensor(spec.sample)
        varies = (sample != sample[0]).any(dim=0)
        self.register_buffer("mean", torch.where(varies, sample.mean(dim=0), sample[0]))
        self.register_buffer(
            "scale", 1 / torch.where(varies, sample.std(dim=0), 1).clamp(min=_LEAST_SPREAD)
        )
        widths = [sample.shape[1], *spec.shape.layers]
        self.hidden = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(widths))
        self.head = nn.Linear(widths[-1], outputs)
        self._activate = {"relu": torch.relu_, "tanh": torch.tanh_}[spec.shape.activation]
        with torch.no_grad():
            for layer in self._linear():
                nn.init.orthogonal_(layer.weight, 0.01 if layer is self.head else 1)
                layer.bias.zero_()
            # Should such an input never vary in training, its weights stay 0. Random ones would
            # be noise where it does vary, as when a solo policy sits in the duel.
            self._linear()[0].weight.mul_(varies)

    def standardise(self, observations: Tensor) -> Tensor:
        x = (observations - self.mean).mul_(self.scale)
        return x.bfloat16() if _BFLOAT16 else x

    def forward(self, standardised: Tensor) -> Tensor:
        x = standardised
        with torch.autocast("cpu", enabled=_BFLOAT16):
            for layer in self.hidden:
                x = self._activate(layer(x))
            out: Tensor = self.head(x)
        return out

    def layers(self) -> list[Layer]:
        """For raw observations: the first layer takes the standardising in."""
        layers = [(m.weight.numpy(force=True).T, m.bias.numpy(force=True)) for m in self._linear()]
        weights = layers[0][0] * self.scale.numpy()[:, None]
        return [(weights, layers[0][1] - self.mean.numpy() @ weights), *layers[1:]]

    def _linear(self) -> list[nn.Linear]:
        return [module for module in self.modules() if isinstance(module, nn.Linear)]


class Scorer(nn.Module):
    """A score for each legal action, and `extra` outputs that only training needs."""

    def __init__(self, spec: NetworkSpec, actions: int, extra: int = 0) -> None:
        super().__init__()
        self.pointers, self._actions = tuple(spec.pointers), actions
        self._saved = actions + sum(pointer.width for pointer in self.pointers)
        self.body = MLP(spec, self._saved + extra)

    def forward(
        self, observations: Tensor, standardised: Tensor, legal: LegalActions
    ) -> tuple[Tensor, Tensor]:
        out, seen = self.body(standardised), observations.numpy()
        rows, actions = legal.rows.numpy(), legal.actions
        # Every score is a weighted sum of outputs, so that one gather serves them all.
        terms = [(np.arange(len(rows)), rows * out.shape[1] + actions, np.ones(len(rows), "f"))]
        for pointer, query in queries(self.pointers, self._actions):
            block = pointer.actions
            own = np.flatnonzero((actions >= block.start) & (actions < block.stop))
            row = rows[own, None]
            features = seen.take(
                row * seen.shape[1] + pointer.positions[actions[own] - block.start]
            )
            outputs = row * out.shape[1] + np.arange(query.start, query.stop)
            terms.append((own.repeat(pointer.width), outputs, QUERY_GAIN * features))
        owners, indices, weights = (
            torch.from_numpy(np.concatenate(column, axis=None))
            for column in zip(*terms, strict=True)
        )
        parts = out.flatten().index_select(0, indices) * weights
        return torch.zeros(len(rows)).index_add(0, owners, parts), out[:, self._saved :].float()

    def layers(self) -> list[Layer]:
        *hidden, (weights, biases) = self.body.layers()
        gains = np.where(np.arange(self._saved) < self._actions, 1, QUERY_GAIN).astype("f")
        return [*hidden, (weights[:, : self._saved] * gains, biases[: self._saved] * gains)]


def adam(network: nn.Module, rate: float) -> torch.optim.Adam:
    return torch.optim.Adam(network.parameters(), rate, eps=1e-5, fused=True)
