"""The policy file: one network's weights and its JSON manifest, in one safetensors file."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count, takewhile
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ot_envs import InputError, Turn
from ot_envs.config.files import PathLike
from ot_envs.config.models import parse
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Masks, Observations
from ot_envs.engine.networks.forward import scores_of
from ot_envs.engine.networks.network import Dense, Floats, Network
from ot_envs.engine.players import act_compiled

from .manifest import MANIFEST_KEY, Manifest
from .player import NetworkPlayer
from .tensors import checksum, load_tensors, save_tensors
from .wiring import actor_of, critic_of

Layers = Sequence[tuple[Floats, Floats]]  # weights (inputs by outputs) and biases
_PREFIXES = {"layers": "", "encoders": "encoder.", "critic": "critic."}  # of the tensors' names


class Policy(NetworkPlayer):
    """A small network that plays in compiled code, without torch."""

    def __init__(
        self,
        manifest: Manifest,
        layers: Layers,
        source: str = "the policy",
        *,
        encoders: Layers = (),
        critic: Layers = (),
    ) -> None:
        super().__init__(manifest, source)
        self.layers, self.encoders, self.critic = (
            [Dense(_floats(weights), _floats(biases)) for weights, biases in part]
            for part in (layers, encoders, critic)
        )
        if not all(np.isfinite(tensor).all() for tensor in self.tensors().values()):
            raise InputError(f"{source} has weights that are not finite, as when training diverges")
        self.network = actor_of(manifest, self.layers, self.encoders, source)
        self.critic_network = critic_of(manifest, self.network, self.critic, source)

    def as_compiled(self, config: Config, seat: int) -> Network:
        return self.network

    def act(self, turn: Turn) -> Ints:
        self._check_layout(turn.config)
        return act_compiled(self.network, turn)

    def scores(self, observations: Observations, masks: Masks) -> Floats:
        """Logits, or a DQN's advantages, shaped like `masks`. An illegal action's is -inf."""
        return scores_of(self.network, observations, masks)[0]

    def _forward(self, observations: Observations, masks: Masks) -> Floats:
        logits = self.scores(observations, masks)
        logits -= logits.max(axis=1, keepdims=True)
        logits[logits < -self.network.margin] = -np.inf
        shares = np.exp(logits / np.float32(self.manifest.temperature or 1))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _values(self, observations: Observations, masks: Masks) -> Floats:
        if self.critic_network:
            return scores_of(
                self.critic_network,
                observations,
                masks if self.manifest.mask_is_input else masks[:, :0],
            )[1]
        scores, values = scores_of(self.network, observations, masks)
        advantages = np.ma.masked_invalid(scores)  # the best action's Q
        return np.asarray(values + (advantages.max(axis=1) - advantages.mean(axis=1)).filled(0))

    def at_temperature(self, temperature: float) -> "Policy":
        """The same network, playing more or less at random.

        Args:
            temperature: 0 takes the best action, and 1 samples by the network's own probabilities.
                The higher it is, the nearer the policy is to random play.

        Example:
            >>> easy = ot_agents.load("pretrained", "hvt").at_temperature(5)
        """
        name = f"{temperature:g}" if isinstance(temperature, int | float) else temperature
        return self.changed(f"{self.source}@{name}", temperature=temperature, margin=None)

    def changed(self, source: str, **keys: Any) -> "Policy":
        """The same weights, with other values for some keys of the manifest."""
        manifest = parse(Manifest, self.manifest.model_dump() | keys, source)
        return Policy.of(manifest, self.tensors(), source)

    @cached_property
    def digest(self) -> str:
        return checksum(self.manifest.model_dump_json(), self.tensors())

    def save(self, path: PathLike) -> None:
        """Write the policy as one safetensors file, which `ot_agents.load` reads.

        Args:
            path: A file that is there is replaced.

        Example:
            >>> ot_agents.load("pretrained", "hvt").save("mine.safetensors")
        """
        save_tensors(path, MANIFEST_KEY, self.manifest.model_dump_json(), self.tensors())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        text, tensors = load_tensors(path, MANIFEST_KEY, "policy")
        return cls.of(Manifest.read(text, str(path)), tensors, str(path))

    @classmethod
    def of(
        cls, manifest: Manifest, tensors: Mapping[str, Floats], source: str = "the policy"
    ) -> Self:
        def layers(prefix: str) -> Layers:
            names = takewhile(
                lambda n: f"{n}.weights" in tensors, (f"{prefix}{i}" for i in count())
            )
            return [(tensors[f"{name}.weights"], tensors[f"{name}.biases"]) for name in names]

        try:
            parts = {part: layers(prefix) for part, prefix in _PREFIXES.items()}
        except KeyError as error:
            raise InputError(f"{source} lacks the tensor {error}") from None
        return cls(manifest, source=source, **parts)

    def with_tensors(self, tensors: Mapping[str, Floats]) -> Self:
        """Another policy of the same shape. One from before there were values has none."""
        manifest, outputs = self.manifest, len(tensors[f"{len(self.layers) - 1}.biases"])
        if len(tensors) < len(self.tensors()) or outputs < len(self.layers[-1].biases):
            manifest = manifest.model_copy(update={"value": None})
        return self.of(manifest, tensors)

    def tensors(self) -> dict[str, Floats]:
        return {
            f"{prefix}{i}.{name}": tensor
            for part, prefix in _PREFIXES.items()
            for i, layer in enumerate(getattr(self, part))
            for name, tensor in layer._asdict().items()
        }


def _floats(array: NDArray[Any]) -> Floats:
    return np.array(array, np.float32, order="C")
