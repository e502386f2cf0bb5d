"""A network as a player, whatever runs it."""

from abc import ABC, abstractmethod

import numpy as np

from ot_envs import InputError, Turn
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Masks, Observations
from ot_envs.engine.networks.network import Floats

from .manifest import Manifest


class NetworkPlayer(ABC):
    """What a policy, an export and a torch module share: where they may sit, and how they move."""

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

    @abstractmethod
    def _values(self, observations: Observations, masks: Masks) -> Floats:
        """`values`, at the manifest's own widths."""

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
        features, actions = self._widths_within(observations, masks)
        observations = observations[:, :features]
        if masks.shape[1] == actions:
            return self._forward(observations, masks)
        rows = masks[:, :actions].any(axis=1)
        shares = np.zeros(masks.shape, np.float32)
        shares[rows, :actions] = self._forward(observations[rows], masks[rows, :actions])
        shares[~rows] = masks[~rows] / masks[~rows].sum(axis=1, keepdims=True)
        return shares

    def values(self, observations: Observations, masks: Masks) -> Floats:
        """The return that the network expects for the seat to move, from -1 (a loss) to 1 (a win).

        It is an estimate, so it can stray a little past those ends. After `shaping`, it is in the
        shaped rewards. A policy of 0.1.0 has none.

        Args:
            observations: Shape (rows, features).
            masks: 1 for each legal action. Shape (rows, actions).

        Returns:
            Shape (rows,).

        Example:
            >>> seen = ot_envs.new_games("hvt", 3, seed=0).observe()
            >>> policy = ot_agents.load("pretrained", "hvt")
            >>> policy.values(seen["observation"], seen["action_mask"]).shape
            (3,)
        """
        if self.manifest.value is None:
            raise InputError(f"{self.source} has no value output; `train --from` gives it one")
        features, actions = self._widths_within(observations, masks)
        return self._values(observations[:, :features], masks[:, :actions]).astype(np.float32)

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

    def _widths_within(self, observations: Observations, masks: Masks) -> tuple[int, int]:
        features, actions = self.manifest.layout.widths
        seen, legal = observations.shape, masks.shape
        is_batch = len(seen) == len(legal) == 2 and seen[0] == legal[0]
        if not (is_batch and seen[1] >= features and legal[1] >= actions):
            raise InputError(
                f"{self.source} takes observations of shape (rows, {features}) and masks of shape "
                f"(rows, {actions}), not {seen} and {legal}; give one position as a batch of one"
            )
        return features, actions

    def _check_layout(self, config: Config) -> None:
        if config.name not in self._fits:  # comparing every name takes longer than many moves
            self.manifest.layout.check(config, self.source)
            self._fits.add(config.name)
