"""A warm start for PPO: the student plays, and learns what a teacher would have done (DAgger)."""

from collections.abc import Callable

import numpy as np
import torch
from stable_baselines3.common.utils import update_learning_rate

from ot_envs.engine.kernels import Ints

from .ppo import PPO
from .recipe import Imitation


def imitate(model: PPO, teacher: Callable[[], Ints], settings: Imitation, rate: float) -> None:
    """One rollout's worth. The critic is fitted too, so that PPO starts from sound advantages."""
    model._setup_learn(0, reset_num_timesteps=False)
    buffer, policy = model.rollout_buffer, model.policy
    labels = np.array([teacher() for _ in model.play()])

    update_learning_rate(policy.optimizer, rate)
    for rows in buffer.shuffled(model.batch_size):
        batch, wanted = buffer.take(rows), torch.from_numpy(labels.take(rows))
        legal, log_probs, values = policy.log_probs_and_values(
            batch.observations, batch.action_masks
        )
        miss = -legal.of(wanted, log_probs).mean()
        loss = torch.lerp(miss, -legal.mean(log_probs).mean(), settings.smoothing)
        value_loss = torch.nn.functional.mse_loss(values.flatten(), batch.returns)
        policy.optimizer.zero_grad()
        torch.autograd.backward(loss + model.vf_coef * value_loss)
        torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
        policy.optimizer.step()
        model.logger.record_mean("train/imitation_loss", miss.item())
