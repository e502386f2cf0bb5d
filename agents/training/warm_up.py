"""Rollouts before PPO's own: copying a teacher, or fitting a critic to a policy that had none."""

from collections.abc import Callable

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import update_learning_rate
from torch import Tensor
from torch.nn.functional import mse_loss

from ot_envs.engine.kernels import Ints

from .ppo import PPO

_CRITIC_RATE = 3e-3


def imitate(
    model: PPO, callback: BaseCallback, teacher: Callable[[], Ints], smoothing: float, rate: float
) -> None:
    """The student plays, and learns what a teacher would have done (DAgger).

    The critic is fitted too, so that PPO starts from sound advantages.
    """
    model._setup_learn(0, reset_num_timesteps=False)
    buffer = model.rollout_buffer
    labels = np.array([teacher() for _ in model.play(callback)])
    for rows in buffer.shuffled(model.batch_size):
        batch, wanted = buffer.take(rows), torch.from_numpy(labels.take(rows))
        legal, log_probs, values = model.policy.log_probs_and_values(
            batch.observations, batch.action_masks
        )
        miss = -legal.of(wanted, log_probs).mean()
        loss = torch.lerp(miss, -legal.mean(log_probs).mean(), smoothing)
        _descend(model, loss + model.vf_coef * mse_loss(values.flatten(), batch.returns), rate)
        model.logger.record_mean("train/imitation_loss", miss.item())


def fit_values(model: PPO, callback: BaseCallback) -> None:
    """Advantages from an untrained critic are noise, which would undo a good policy."""
    model._setup_learn(0, reset_num_timesteps=False)
    model.collect_rollouts(model.env, callback)
    for batch in model.rollout_buffer.get(model.batch_size):
        loss = mse_loss(model.policy.predict_values(batch.observations).flatten(), batch.returns)
        _descend(model, loss, _CRITIC_RATE)
        model.logger.record_mean("train/value_loss", loss.item())


def _descend(model: PPO, loss: Tensor, rate: float) -> None:
    policy = model.policy
    update_learning_rate(policy.optimizer, rate)
    policy.optimizer.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
    policy.optimizer.step()
