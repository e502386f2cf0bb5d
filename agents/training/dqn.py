"""Double, dueling DQN with action masks, on Stable-Baselines3.

Its observation is the game's followed by the mask, so the replay buffer keeps both.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3 import DQN
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import ReplayBufferSamples, Schedule
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from ot_envs.engine.kernels import Ints
from ot_envs.engine.networks.network import Dense
from ot_envs.engine.sampling import pick_legal

from ..networks.policy import Policy
from .legal_actions import LegalActions
from .mlp import adam
from .network import Scorer
from .trunk import NetworkSpec

_CQL_TEMPERATURE = 0.05  # a lead in Q that the penalty counts as clear


class DuelingNetwork(BasePolicy):
    """Q = value + advantage - the mean legal advantage. An illegal action has no Q."""

    def __init__(
        self, seen: spaces.Space[Any], actions: spaces.Discrete, spec: NetworkSpec
    ) -> None:
        super().__init__(seen, actions)
        self.actions = int(actions.n)
        self.scorer = Scorer(spec, self.actions)

    def forward(self, seen: Tensor) -> tuple[LegalActions, Tensor]:
        observations, masks = np.hsplit(seen.numpy(force=True), [-self.actions])
        legal = LegalActions(masks > 0, self.device)
        advantages, values = self.scorer(np.ascontiguousarray(observations), legal)
        return legal, advantages + legal.spread(values.flatten() - legal.mean(advantages))

    def _predict(self, observation: Any, deterministic: bool = True) -> Tensor:
        legal, q = self.forward(observation)
        return legal.best(q)


class DuelingPolicy(DQNPolicy):
    def __init__(
        self, seen: spaces.Box, actions: spaces.Discrete, rate: Schedule, spec: NetworkSpec
    ) -> None:
        self._spec = spec
        super().__init__(seen, actions, rate)
        self.optimizer = adam(self.q_net, rate(1))

    def layers(self) -> dict[str, list[Dense]]:
        """As `Policy` takes them. Its advantages rank the actions just as the Q-values do."""
        return cast(DuelingNetwork, self.q_net).scorer.layers()

    def load_weights(self, policy: Policy) -> bool:
        for net in (self.q_net, self.q_net_target):
            cast(DuelingNetwork, net).scorer.load(policy.network)
        return True

    def make_q_net(self) -> Any:
        return DuelingNetwork(self.observation_space, self.action_space, self._spec)  # type: ignore[arg-type]


class MaskedDQN(DQN):
    """The caller sets these three."""

    epsilon = 1.0  # the share of random legal moves
    teacher: Callable[[], Ints] | None = None  # if there is one, it makes the other moves
    cql_alpha = 0.0  # the weight of CQL's penalty on the moves not made; a recipe's `caution`

    def _sample_action(
        self, learning_starts: int, action_noise: object = None, n_envs: int = 1
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        seen = np.asarray(self._last_obs)
        masks = seen[:, -cast(DuelingNetwork, self.q_net).actions :] > 0
        actions = pick_legal(masks, np.random.random(n_envs))
        if self.teacher or self.num_timesteps >= learning_starts:
            # Each env decides for itself; SB3's own DQN explores in all of them or in none.
            greedy = np.random.random(n_envs) >= self.epsilon
            best = self.teacher() if self.teacher else self.policy.predict(seen)[0]
            actions = np.where(greedy, best, actions)
        return actions, actions

    def _store_transition(
        self, buffer: Any, actions: Any, seen: Any, rewards: Any, dones: Any, infos: Any
    ) -> None:
        """After a game's end comes the next deal: no target looks at it, and it has legal moves."""
        buffer.add(self._last_obs, seen, actions, rewards, dones, [])
        self._last_obs = seen

    def _update_info_buffer(self, infos: Any, dones: Any = None) -> None:
        """It would visit every env in Python, for statistics that the curve already has."""

    def targets(self, batch: ReplayBufferSamples) -> Tensor:
        """The online network picks the next legal action, and the target network values it."""
        with torch.no_grad():
            legal, q = self.q_net(batch.next_observations)
            following = legal.of(legal.best(q), self.q_net_target(batch.next_observations)[1])
            discounts = self.gamma if batch.discounts is None else batch.discounts
            return batch.rewards + discounts * (1 - batch.dones) * following[:, None]  # type: ignore[no-any-return]

    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        assert self.replay_buffer is not None
        self._update_learning_rate(self.policy.optimizer)
        for _ in range(gradient_steps):
            batch = self.replay_buffer.sample(batch_size)
            legal, q = self.q_net(batch.observations)
            # Squared error, not Huber's: a result of +1 or -1 is no outlier, and Q is a mean.
            loss = nn.functional.mse_loss(legal.of(batch.actions, q), self.targets(batch).flatten())
            if self.cql_alpha:
                made = legal.of(batch.actions, legal.log_softmax(q / _CQL_TEMPERATURE))
                loss = loss - self.cql_alpha * _CQL_TEMPERATURE * made.mean()
            self.policy.optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
            self.policy.optimizer.step()
            self.logger.record_mean("train/loss", loss.item())
        self._n_updates += gradient_steps
