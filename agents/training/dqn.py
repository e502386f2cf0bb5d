"""Double, dueling DQN with action masks, on Stable-Baselines3.

Its observation is the game's followed by the mask, so the replay buffer keeps both.
"""

from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import DQN
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.torch_layers import create_mlp
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from ot_envs.core.sampling import pick_legal


class DuelingNetwork(BasePolicy):
    """Q = value + advantage - the mean legal advantage. An illegal action's Q is minus infinity."""

    def __init__(self, policy: DQNPolicy) -> None:
        super().__init__(policy.observation_space, policy.action_space)
        self.actions = int(policy.action_space.n)  # type: ignore[attr-defined]
        (inputs,) = policy.observation_space.shape or ()
        widths = [inputs - self.actions, *policy.net_arch]
        self.trunk = nn.Sequential(*create_mlp(widths[0], -1, widths[1:], policy.activation_fn))
        self.value, self.advantage = nn.Linear(widths[-1], 1), nn.Linear(widths[-1], self.actions)

    def forward(self, observation: Tensor) -> Tensor:
        hidden = self.trunk(observation[:, : -self.actions])
        legal = observation[:, -self.actions :] > 0
        advantages = self.advantage(hidden).masked_fill(~legal, 0)
        mean = advantages.sum(dim=1, keepdim=True) / legal.sum(dim=1, keepdim=True).clamp(min=1)
        q: Tensor = self.value(hidden) + advantages - mean
        return q.masked_fill(~legal, -torch.inf)

    def _predict(self, observation: Any, deterministic: bool = True) -> Tensor:
        return self.forward(observation).argmax(dim=1)


class DuelingPolicy(DQNPolicy):
    def make_q_net(self) -> Any:
        return DuelingNetwork(self).to(self.device)


class MaskedDQN(DQN):
    """The caller sets `epsilon`, the share of random legal moves."""

    epsilon = 1.0

    def _sample_action(
        self, learning_starts: int, action_noise: object = None, n_envs: int = 1
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        seen = np.asarray(self._last_obs)
        masks = seen[:, -cast(DuelingNetwork, self.q_net).actions :] > 0
        actions = pick_legal(masks, np.random.random(n_envs))
        if self.num_timesteps >= learning_starts:
            # Each env decides for itself; SB3's own DQN explores in all of them or in none.
            greedy = np.random.random(n_envs) >= self.epsilon
            actions = np.where(greedy, self.policy.predict(seen)[0], actions)
        return actions, actions

    def targets(self, batch: ReplayBufferSamples) -> Tensor:
        """The online network picks the next legal action, and the target network values it."""
        with torch.no_grad():
            best = self.q_net(batch.next_observations).argmax(dim=1, keepdim=True)
            following = self.q_net_target(batch.next_observations).gather(1, best)
            discounts = self.gamma if batch.discounts is None else batch.discounts
            return batch.rewards + discounts * torch.where(batch.dones > 0, 0, following)

    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        assert self.replay_buffer is not None
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        for _ in range(gradient_steps):
            batch = self.replay_buffer.sample(batch_size)
            taken = self.q_net(batch.observations).gather(1, batch.actions.long())
            # Squared error, not Huber's: a result of +1 or -1 is no outlier, and Q is a mean.
            loss = nn.functional.mse_loss(taken, self.targets(batch))
            self.policy.optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
            self.policy.optimizer.step()
            self.logger.record_mean("train/loss", loss.item())
        self._n_updates += gradient_steps
