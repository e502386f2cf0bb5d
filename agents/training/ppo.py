"""sb3-contrib's MaskablePPO, with the parts around its update made for wide batches."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import ArrayLike
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from .legal_actions import LegalActions
from .network import MLP, NetworkSpec, Scorer, adam
from .vec_env import BatchVecEnv


class ActorCritic(MaskableActorCriticPolicy):
    def __init__(
        self, seen: spaces.Box, actions: spaces.Discrete, rate: Schedule, spec: NetworkSpec
    ) -> None:
        super().__init__(seen, actions, rate)
        self.scorer, self.critic = Scorer(spec, int(actions.n)), MLP(spec, 1)
        self.optimizer = adam(self, rate(1))

    def _build(self, lr_schedule: Schedule) -> None:
        """SB3's own networks are not wanted."""

    def log_probs_and_values(
        self, obs: Tensor, masks: ArrayLike
    ) -> tuple[LegalActions, Tensor, Tensor]:
        """The legal actions, their log-probabilities, and each position's value."""
        legal, standardised = LegalActions(masks), self.critic.standardise(obs)
        scores, _ = self.scorer(obs, standardised, legal)
        return legal, legal.log_softmax(scores), self.critic(standardised).float()

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self.log_probs_and_values(obs, action_masks)
        actions = legal.best(log_probs) if deterministic else legal.sample(log_probs)
        return actions, values, legal.of(actions, log_probs)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self.log_probs_and_values(obs, action_masks.numpy())
        entropy = -legal.total(log_probs.exp() * log_probs)
        return values, legal.of(actions, log_probs), entropy

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.critic(self.critic.standardise(obs)).float()
        return values

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Tensor:
        return self.forward(observation, deterministic, action_masks)[0]


class RolloutBuffer(MaskableRolloutBuffer):
    """It keeps its arrays from one rollout to the next, and copies a row only to hand it out."""

    def reset(self) -> None:
        if not hasattr(self, "action_masks"):
            super().reset()
            self.action_masks = self.action_masks.astype(np.bool_)
        self.pos, self.full = 0, False

    def get(self, batch_size: int | None = None) -> Iterator[MaskableRolloutBufferSamples]:  # type: ignore[override]
        for rows in self.shuffled(batch_size):
            yield self.take(rows)

    def shuffled(self, batch_size: int | None) -> Iterator[Any]:
        size = self.buffer_size * self.n_envs
        return iter(np.random.permutation(size).reshape(-1, batch_size or size))

    def take(self, rows: Any) -> MaskableRolloutBufferSamples:
        columns = (
            *(self.observations, self.actions, self.values, self.log_probs),
            *(self.advantages, self.returns, self.action_masks),
        )
        return MaskableRolloutBufferSamples(
            *(torch.from_numpy(c.reshape(-1, *c.shape[2:]).take(rows, axis=0)) for c in columns)
        )


class PPO(MaskablePPO):
    policy: ActorCritic
    rollout_buffer: RolloutBuffer
    env: BatchVecEnv

    def play(self) -> Iterator[None]:
        """Fill the buffer, pausing before each move. SB3's loop visits every env in Python."""
        buffer, env = self.rollout_buffer, self.env
        seen, starts = np.asarray(self._last_obs), np.asarray(self._last_episode_starts)
        buffer.reset()
        for _ in range(self.n_steps):
            yield
            masks = env.action_masks()
            with torch.no_grad():
                actions, values, logs = self.policy(torch.from_numpy(seen), action_masks=masks)
            after, rewards, dones = env.play(actions.numpy())
            buffer.add(seen, actions.numpy(), rewards, starts, values, logs, action_masks=masks)
            seen, starts = after, dones
        with torch.no_grad():
            values = self.policy.predict_values(torch.from_numpy(seen))
        buffer.compute_returns_and_advantage(values, starts)
        self._last_obs, self._last_episode_starts = seen, starts
        self.num_timesteps += self.n_steps * env.num_envs

    def collect_rollouts(self, *args: Any, **kwargs: Any) -> bool:
        for _ in self.play():
            pass
        return True
