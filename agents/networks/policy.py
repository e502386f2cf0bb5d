"""The policy file: one network's weights and its JSON manifest, in one safetensors file."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from ot_envs import InputError, Turn
from ot_envs.config.files import PathLike
from ot_envs.config.models import Model, parse
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Masks, Observations
from ot_envs.engine.networks import network
from ot_envs.engine.networks.forward import scores_of
from ot_envs.engine.networks.network import Dense, Network
from ot_envs.engine.players import act_compiled

from .layout import Layout
from .pointers import Pointer, queries
from .tensors import checksum, load_tensors, save_tensors

FORMAT = 1
MANIFEST_KEY = "ot_envs_policy"

Floats = NDArray[np.float32]
Layer = tuple[Floats, Floats]  # weights (inputs by outputs) and biases


def _usable(temperature: float) -> float:
    if temperature and not 1e-6 <= temperature <= 1e6:  # beyond these, float32 overflows
        raise ValueError(f"{temperature} is neither 0 nor from 1e-6 to 1e6")
    return temperature


Temperature = Annotated[float, AfterValidator(_usable)]  # 0 takes the best action
Activation = Literal["relu", "tanh"]


class Manifest(Model):
    """What a network was made for, and how it plays."""

    format: int = FORMAT
    game: str
    rules: str
    rules_revision: int
    roles: tuple[str, ...]  # empty: any
    features: dict[str, float]  # each one's scale, in order
    actions: tuple[str, ...]
    activation: Activation
    mask_is_input: bool = False  # if so, the first layer reads the mask and then the observation
    pointers: tuple[Pointer, ...] = ()
    temperature: Temperature
    # Free in form, so that a new note needs no new format and leaves every digest as it is.
    training: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(
        cls, config: Config, roles: Iterable[str], layout: Layout | None = None, **how: Any
    ) -> Self:
        features, actions = layout or Layout.of(config)
        rules = config.rules
        values = {"game": config.name, "rules": rules.name, "rules_revision": rules.revision}
        seat = {"roles": sorted(roles), "features": features, "actions": actions}
        return parse(cls, values | seat | how, "the policy")

    @classmethod
    def read(cls, text: str | None, source: str) -> Self:
        try:
            given = json.loads(text or "")
            version = given["format"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(f"{source} is not an ot-envs policy: it has no manifest") from None
        if version != FORMAT:
            raise InputError(f"{source} has policy format {version!r}; this release reads {FORMAT}")
        return parse(cls, given, f"the manifest of {source}")

    @property
    def layout(self) -> Layout:
        return Layout(self.features, self.actions)


class NetworkPlayer(ABC):
    """What a policy and its export share: where they may sit, and how they pick an action."""

    def __init__(self, manifest: Manifest, source: str) -> None:
        self.manifest = manifest
        self.source = source
        self._fits: set[str] = set()

    @property
    @abstractmethod
    def digest(self) -> str:
        """The SHA-256 that results are stamped with."""

    @abstractmethod
    def _forward(self, observations: Observations, masks: Masks) -> Floats:
        """`probabilities`, at the manifest's own widths and with a legal action in every row."""

    def probabilities(self, observations: Observations, masks: Masks) -> Floats:
        """The chance that the network gives each action.

        It reads only the features that its manifest names, and gives 0 to an action that the game
        has gained since. Where it lacks every legal action, those share the chance equally.

        Args:
            observations: Shape (rows, features).
            masks: 1 for each legal action. Shape (rows, actions).

        Returns:
            An array shaped like `masks`, which is exactly 0 where an action is illegal.

        Example:
            >>> seen = ot_envs.new_games("hvt", 3, seed=0).observe()
            >>> policy = ot_agents.load("pretrained", "hvt")
            >>> policy.probabilities(seen["observation"], seen["action_mask"]).sum(axis=1).round(3)
            array([1., 1., 1.], dtype=float32)
        """
        features, actions = self.manifest.layout.widths
        observations = observations[:, :features]
        if masks.shape[1] == actions:
            return self._forward(observations, masks)
        rows = masks[:, :actions].any(axis=1)
        shares = np.zeros(masks.shape, np.float32)
        shares[rows, :actions] = self._forward(observations[rows], masks[rows, :actions])
        shares[~rows] = masks[~rows] / masks[~rows].sum(axis=1, keepdims=True)
        return shares

    def act(self, turn: Turn) -> Ints:
        shares = self.probabilities(turn.observations, turn.masks)
        if self.manifest.temperature == 0:
            return np.asarray(shares.argmax(axis=1))
        running = shares.cumsum(axis=1, dtype=np.float64)
        return np.asarray((running > turn.uniforms[:, None] * running[:, -1:]).argmax(axis=1))

    def seats_in(self, config: Config) -> list[int]:
        """The seats that it was made for or, if there are none, all: `check_seat` says why not."""
        fitting = [i for i, seat in enumerate(config.seats) if seat.role in self.manifest.roles]
        return fitting or list(range(len(config.seats)))

    def check_seat(self, config: Config, seat: int) -> None:
        manifest = self.manifest
        if manifest.rules != config.rules.name:
            raise InputError(f"{self.source} plays {manifest.game}, not {config.name}")
        # An earlier revision is welcome: its features and actions have kept their meaning.
        if manifest.rules_revision > config.rules.revision:
            raise InputError(
                f"{self.source} was trained on revision {manifest.rules_revision} of the rules, "
                f"and this release has {config.rules.revision}; upgrade ot-envs"
            )
        if manifest.roles and config.seats[seat].role not in manifest.roles:
            raise InputError(
                f"{self.source} plays the {' or '.join(manifest.roles)} side of {manifest.game}, "
                f"not the seat {config.seat_names[seat]!r}"
            )
        self._check_layout(config)

    def _check_layout(self, config: Config) -> None:
        if config.name not in self._fits:  # comparing every name takes longer than many moves
            self.manifest.layout.check(config, self.source)
            self._fits.add(config.name)


class Policy(NetworkPlayer):
    """A multilayer perceptron that plays in compiled code, without torch."""

    def __init__(
        self, manifest: Manifest, layers: Sequence[Layer], source: str = "the policy"
    ) -> None:
        super().__init__(manifest, source)
        self.layers = [(_floats(weights), _floats(biases)) for weights, biases in layers]
        width = len(manifest.features) + len(manifest.actions) * manifest.mask_is_input
        for weights, biases in self.layers:
            if biases.ndim != 1 or weights.shape != (width, len(biases)):
                raise InputError(
                    f"{source} has a layer of shape {weights.shape} after {width} units"
                )
            if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
                raise InputError(f"{source} has weights that are not finite")
            width = len(biases)
        actions = len(manifest.actions)
        if not self.layers or width != actions + sum(p.width for p in manifest.pointers):
            raise InputError(f"{source} has {width} outputs for {actions} actions")
        for pointer in manifest.pointers:
            if pointer.actions.stop > actions or pointer.positions.max() >= len(manifest.features):
                raise InputError(f"{source} has a pointer past its actions or features")

    @cached_property
    def network(self) -> Network:
        manifest, (*hidden, (weights, biases)) = self.manifest, self.layers
        features, actions = manifest.layout.widths
        inputs = np.arange(features + actions * manifest.mask_is_input)

        def outputs(part: slice) -> Dense:
            return Dense(weights[:, part], biases[part])

        return Network(
            features=features,
            reads_mask=manifest.mask_is_input,
            inputs=np.roll(inputs, len(inputs) - features),  # the file has the mask's rows first
            hidden=[Dense(*layer) for layer in hidden],
            activation=manifest.activation,
            scores=outputs(slice(actions)),
            pointers=[
                network.Pointer(
                    np.arange(actions)[pointer.actions], pointer.positions, outputs(query)
                )
                for pointer, query in queries(manifest.pointers, actions)
            ],
            temperature=manifest.temperature,
        )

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
        shares = np.exp(logits / np.float32(self.manifest.temperature or 1))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def at_temperature(self, temperature: float) -> "Policy":
        """The same network, playing more or less at random.

        Args:
            temperature: 0 takes the best action, and 1 samples by the network's own probabilities.
                The higher it is, the nearer the policy is to random play.

        Example:
            >>> easy = ot_agents.load("pretrained", "hvt").at_temperature(5)
        """
        values = self.manifest.model_dump() | {"temperature": temperature}
        manifest = parse(Manifest, values, f"{self.source}@{temperature}")
        return Policy(manifest, self.layers, f"{self.source}@{manifest.temperature:g}")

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
    def of(cls, manifest: Manifest, tensors: dict[str, Floats], source: str = "the policy") -> Self:
        try:
            indices = range(len(tensors) // 2)
            layers = [(tensors[f"{i}.weights"], tensors[f"{i}.biases"]) for i in indices]
        except KeyError as error:
            raise InputError(f"{source} lacks the tensor {error}") from None
        return cls(manifest, layers, source)

    def tensors(self) -> dict[str, Floats]:
        return {
            f"{i}.{name}": tensor
            for i, layer in enumerate(self.layers)
            for name, tensor in zip(("weights", "biases"), layer, strict=True)
        }


def _floats(array: NDArray[Any]) -> Floats:
    return np.array(array, np.float32, order="C")
