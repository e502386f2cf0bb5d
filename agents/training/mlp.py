"""A perceptron that standardises its inputs, and the plain layers that it is saved as."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from ot_envs.engine.kernels import Observations
from ot_envs.engine.networks.network import Dense

from ..networks.manifest import Activation

# Where the CPU has it, bfloat16 multiplies matrices about four times as fast.
_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_LEAST_SPREAD = 0.1  # or a rare flag would drown the other inputs
SMALL_GAIN = 0.01  # of a last layer, so that a new policy plays nearly at random


class MLP(nn.Module):
    """Its inputs are standardised by the mean and spread of a `sample` of them."""

    mean: Tensor
    scale: Tensor

    def __init__(
        self,
        sample: Observations,
        layers: Sequence[int],
        activation: Activation,
        outputs: int,
        gain: float = SMALL_GAIN,
    ) -> None:
        super().__init__()
        seen = torch.as_tensor(sample)
        varies = (seen != seen[0]).any(dim=0)
        self.register_buffer("mean", torch.where(varies, seen.mean(dim=0), seen[0]))
        spread = torch.where(varies, seen.std(dim=0, correction=0), 1)
        self.register_buffer("scale", 1 / spread.clamp(min=_LEAST_SPREAD))
        widths = [seen.shape[1], *layers]
        self.hidden = nn.ModuleList(linear(*pair) for pair in pairwise(widths))
        self.head = linear(widths[-1], outputs, gain)
        self.activate = {"relu": torch.relu_, "tanh": torch.tanh_}[activation]
        if varies.any():
            # Should an input never vary in training, its weights stay 0. Random ones would be
            # noise where it does vary, as when a solo policy sits in the duel.
            self._linear()[0].weight.data.mul_(varies)

    def forward(self, inputs: Tensor, more: tuple[Tensor, ...] = ()) -> tuple[Tensor, Tensor]:
        """The last hidden layer and the outputs. `more` is further inputs, and their weights."""
        x = (inputs - self.mean).mul_(self.scale)
        with torch.autocast("cpu", enabled=_BFLOAT16):
            for layer in self.hidden:
                x, more = self.activate(torch.addmm(layer(x), *more) if more else layer(x)), ()
            return x, self.head(x)

    def layers(self) -> list[Dense]:
        """For raw inputs: the first layer takes the standardising in."""
        (weights, biases), *rest = map(dense_of, self._linear())
        weights = weights * self.scale.numpy(force=True)[:, None]
        return [Dense(weights, biases - self.mean.numpy(force=True) @ weights), *rest]

    def load(self, layers: Sequence[Dense]) -> None:
        """The reverse of `layers`."""
        (weights, biases), *rest = layers
        mean, scale = self.mean.numpy(force=True), self.scale.numpy(force=True)
        first = Dense(weights / scale[:, None], biases + mean @ weights)
        for module, layer in zip(self._linear(), [first, *rest], strict=True):
            load_dense(module, layer)

    def _linear(self) -> list[nn.Linear]:
        return [module for module in self.modules() if isinstance(module, nn.Linear)]


def linear(inputs: int, outputs: int, gain: float = 1) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def dense_of(layer: nn.Linear) -> Dense:
    return Dense(layer.weight.numpy(force=True).T, layer.bias.numpy(force=True))


def load_dense(module: nn.Linear, layer: Dense) -> None:
    module.weight.data.copy_(torch.tensor(layer.weights.T))
    module.bias.data.copy_(torch.tensor(layer.biases))


def adam(network: nn.Module, rate: float) -> torch.optim.Adam:
    return torch.optim.Adam(network.parameters(), rate, eps=1e-5, fused=True)
