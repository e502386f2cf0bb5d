"""Rollouts before PPO's own: copying a teacher, or fitting a critic to a policy that had none."""

import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import update_learning_rate
from torch import Tensor
from torch.nn.functional import mse_loss

from .ppo import PPO, Choices
from .recipe import Imitation

_CRITIC_RATE = 3e-3


def imitate(model: PPO, callback: BaseCallback, plan: Imitation, rate_share: float) -> None:
    """The student plays, and learns what its teacher would have done (DAgger).

    The critic is fitted too, so that PPO starts from sound advantages.
    """
    model._setup_learn(0, reset_num_timesteps=False)
    # A new student would lead a solver into every poor set-up, and each would have to be solved.
    model.follows_teacher = bool(plan.temperature and not model.num_timesteps)
    model.collect_rollouts(model.env, callback)
    model.follows_teacher = False
    for _ in range(plan.n_epochs):
        for batch in model.rollout_buffer.get(model.batch_size):
            choices: Choices = batch.action_masks  # type: ignore[assignment]
            legal, log_probs, values = model.policy.log_probs_and_values(
                batch.observations, choices.legal
            )
            miss = -legal.total(choices.taught(legal) * log_probs).mean()
            loss = torch.lerp(miss, -legal.mean(log_probs).mean(), plan.smoothing)
            loss = loss + model.vf_coef * mse_loss(values.flatten(), batch.returns)
            _descend(model, loss, plan.learning_rate * rate_share)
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
