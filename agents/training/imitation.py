"""A warm start for PPO: the student plays, and learns what a teacher would have done (DAgger)."""

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import update_learning_rate

from ot_envs import InputError
from ot_envs.core.players import Lineup

from .vec_env import BatchVecEnv


class _Labeller(BaseCallback):
    """Asks the teacher about each position before the student moves in it."""

    def __init__(self, env: BatchVecEnv, teacher: Lineup) -> None:
        super().__init__()
        self._batch, self._teacher = env.batch, teacher
        self.labels = [teacher.choose(env.batch, env.batch.rows)]

    def _on_step(self) -> bool:
        self.labels.append(self._teacher.choose(self._batch, self._batch.rows))
        return True


def imitate(model: MaskablePPO, env: BatchVecEnv, teacher: Lineup, learning_rate: float) -> None:
    """One rollout's worth. The critic is fitted too, so that PPO starts from sound advantages."""
    model._setup_learn(0, reset_num_timesteps=False)
    labeller, buffer, policy = _Labeller(env, teacher), model.rollout_buffer, model.policy
    labeller.init_callback(model)
    model.collect_rollouts(env, labeller, buffer, model.n_steps)
    columns = (
        buffer.observations,
        buffer.action_masks,
        np.array(labeller.labels[:-1]),
        buffer.returns,
    )
    observations, masks, labels, returns = (torch.as_tensor(c).flatten(0, 1) for c in columns)
    if not masks.gather(1, labels[:, None]).all():
        raise InputError("the imitation's teacher chose an illegal action")

    policy.set_training_mode(True)
    update_learning_rate(policy.optimizer, learning_rate)
    for rows in torch.randperm(len(labels)).reshape(-1, model.batch_size or len(labels)):
        values, likelihoods, _ = policy.evaluate_actions(
            observations[rows], labels[rows], masks[rows]
        )
        value_loss = torch.nn.functional.mse_loss(values.flatten(), returns[rows])
        policy.optimizer.zero_grad()
        torch.autograd.backward(model.vf_coef * value_loss - likelihoods.mean())
        torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
        policy.optimizer.step()
        model.logger.record_mean("train/imitation_loss", -likelihoods.mean().item())
