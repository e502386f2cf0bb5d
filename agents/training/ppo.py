"""sb3-contrib's MaskablePPO, with the parts around its update made for wide batches."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from ot_envs.engine.kernels import Flags, Ints, Observations
from ot_envs.engine.networks.forward import sample_from
from ot_envs.engine.networks.network import Dense

from ..networks.manifest import Manifest
from ..networks.policy import Policy
from .env import TrainingEnv
from .legal_actions import LegalActions
from .mlp import adam
from .network import Scorer
from .teaching import Targets
from .trunk import NetworkSpec, Trunk


class Choices(NamedTuple):
    """Stands in a minibatch for its masks, which SB3 hands to the policy without a look."""

    legal: Flags
    targets: Targets | None = None  # if the rollout had a teacher

    def taught(self, legal: LegalActions) -> Tensor:
        """The teacher's chance of each legal action."""
        assert self.targets is not None
        return legal.tensor(self.targets.take(legal.flat).astype(np.float32))


class ModuleScorer(nn.Module):
    """A module of the user's own, in a `Scorer`'s place."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(
        self, observations: Observations, legal: LegalActions, _: None
    ) -> tuple[Tensor, Tensor]:
        logits, values = self.module(legal.tensor(observations))
        return logits.flatten().index_select(0, legal.tensor(legal.flat)), values.reshape(-1, 1)


class ActorCritic(MaskableActorCriticPolicy):
    pull = 0.0  # the weight of the cross-entropy from a teacher, in PPO's loss

    def __init__(
        self,
        seen: spaces.Box,
        actions: spaces.Discrete,
        rate: Schedule,
        spec: NetworkSpec | nn.Module,
    ) -> None:
        super().__init__(seen, actions, rate)
        self._actions = int(actions.n)
        self.scorer: Any
        self.critic: Any
        if isinstance(spec, NetworkSpec):
            self.scorer, self.critic = Scorer(spec, self._actions), Trunk(spec, 1)
        else:
            self.scorer, self.critic = ModuleScorer(spec), None
        self.optimizer = adam(self, rate(1))

    def _build(self, lr_schedule: Schedule) -> None:
        """SB3's own networks are not wanted."""

    def layers(self) -> dict[str, list[Dense]]:
        """As `Policy` takes them."""
        return {**self.scorer.layers(), "critic": self.critic.layers()}

    def load_weights(self, policy: Policy) -> bool:
        """Returns whether that gave it values too."""
        self.scorer.load(policy.network)
        widths = [
            [len(layer.biases) for layer in each] for each in (policy.critic, self.critic.layers())
        ]
        if has_critic := widths[0] == widths[1]:
            self.critic.load(policy.critic)
        return has_critic

    def log_probs_and_values(
        self, obs: Tensor, masks: ArrayLike
    ) -> tuple[LegalActions, Tensor, Tensor]:
        """The legal actions, their log-probabilities, and each position's value."""
        legal = LegalActions(masks, self.device)
        scores, values = self.scorer(
            np.ascontiguousarray(obs.numpy(force=True)), legal, self.critic
        )
        return legal, legal.log_softmax(scores), values

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self.log_probs_and_values(obs, action_masks)
        actions = legal.best(log_probs) if deterministic else legal.sample(log_probs)
        return actions, values, legal.of(actions, log_probs)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self.log_probs_and_values(obs, action_masks.legal)
        if self.pull:  # SB3's loss has no place for the term, but its gradient is a constant
            pulled = action_masks.taught(legal) * (self.pull / len(obs))
            log_probs.register_hook(lambda gradient: gradient - pulled)  # type: ignore[no-untyped-call]
        entropy = -legal.total(log_probs.exp() * log_probs)
        return values, legal.of(actions, log_probs), entropy

    def predict_values(self, obs: Any) -> Tensor:
        return self.log_probs_and_values(obs, np.zeros((len(obs), self._actions), np.bool_))[2]

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Tensor:
        return self.forward(observation, deterministic, action_masks)[0]


class RolloutBuffer(MaskableRolloutBuffer):
    """It keeps its arrays from one rollout to the next, and copies a row only to hand it out."""

    targets: list[Targets]  # at each step, if there is a teacher

    def reset(self) -> None:
        if not hasattr(self, "action_masks"):
            super().reset()
            self.action_masks = self.action_masks.astype(np.bool_)
        self.pos, self.full, self.targets = 0, False, []

    def get(self, batch_size: int | None = None) -> Iterator[MaskableRolloutBufferSamples]:  # type: ignore[override]
        """What the policy lists legal actions and entities from stays on the CPU."""
        size = self.buffer_size * self.n_envs
        choices = [self.action_masks, *([np.stack(self.targets)] if self.targets else [])]
        numbers = self.values, self.log_probs, self.advantages, self.returns
        for rows in np.random.permutation(size).reshape(-1, batch_size or size):
            played = (torch.from_numpy(_take(x, rows)) for x in (self.observations, self.actions))
            moved = (torch.from_numpy(_take(x, rows)).to(self.device) for x in numbers)
            masks = Choices(*(_take(column, rows) for column in choices))
            yield MaskableRolloutBufferSamples._make([*played, *moved, masks])


def _take(column: NDArray[Any], rows: Ints) -> NDArray[Any]:
    return column.reshape(-1, *column.shape[2:]).take(rows, axis=0)


def _drawn(targets: Targets, otherwise: Ints) -> Ints:
    running = targets.cumsum(axis=1, dtype=np.float64)
    drawn = (running > np.random.random((len(running), 1)) * running[:, -1:]).argmax(axis=1)
    return np.where(running[:, -1] > 0, drawn, otherwise)


class PPO(MaskablePPO):
    policy: ActorCritic
    rollout_buffer: RolloutBuffer
    env: TrainingEnv
    manifest: Manifest | None = None  # given its policy's, it plays by the compiled pass
    teacher: Callable[[], Targets] | None = None
    follows_teacher = False  # so that the teacher makes the moves

    def collect_rollouts(self, env: Any, callback: BaseCallback, *_: Any, **__: Any) -> bool:
        """SB3's loop visits every env in Python."""
        buffer = self.rollout_buffer
        seen, starts = np.asarray(self._last_obs), np.asarray(self._last_episode_starts)
        self.policy.set_training_mode(False)
        compiled = Policy(self.manifest, **self.policy.layers()) if self.manifest else None  # type: ignore[arg-type]
        buffer.reset()
        callback.on_rollout_start()
        for _step in range(self.n_steps):
            if self.teacher:
                buffer.targets.append(self.teacher())
            masks = env.action_masks()
            actions, values, logs = self._choose(compiled, seen, masks)
            if self.follows_teacher:
                actions = _drawn(buffer.targets[-1], actions)
            after, rewards, dones = env.play(actions)
            buffer.add(seen, actions, rewards, starts, values, logs, action_masks=masks)
            seen, starts = after, dones
            self.num_timesteps += env.num_envs
            step = {"actions": actions, "rewards": rewards, "dones": dones, "new_obs": after}
            callback.update_locals(step | {"infos": [{}] * env.num_envs})
            callback.on_step()
        values = self._choose(compiled, seen, env.action_masks())[1]
        buffer.compute_returns_and_advantage(values, starts)
        self._last_obs, self._last_episode_starts = seen, starts
        callback.on_rollout_end()
        return True

    @torch.no_grad()
    def _choose(
        self, compiled: Policy | None, seen: Observations, masks: NDArray[Any]
    ) -> tuple[Ints, Tensor, Tensor]:
        """An action in each env, the position's value, and the action's log-probability."""
        if compiled is None:
            actions, values, logs = self.policy(torch.from_numpy(seen), action_masks=masks)
            return actions.numpy(), values, logs
        drawn, logs = sample_from(compiled.network, seen, masks, np.random.random(len(seen)))
        return drawn, torch.from_numpy(compiled.values(seen, masks)), torch.from_numpy(logs)
