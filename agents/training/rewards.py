"""A recipe's `[rewards]`: pay for progress, as some features of the observation measure it."""

from collections.abc import Mapping

import numpy as np

from ot_envs.engine.config import Config
from ot_envs.engine.networks.network import Floats

from .env import Shaping, Transitions
from .feature_names import features_named


def with_rewards(config: Config, paid: Mapping[str, float], then: Shaping | None) -> Shaping | None:
    """Each step also earns `paid[name]` for each unit by which that feature rose."""
    if not paid:
        return then
    weights = np.zeros(len(config.features), np.float32)
    for pattern, weight in paid.items():
        for feature in features_named(config, pattern, "[rewards]"):
            weights[feature.position] += weight * feature.scale

    def shaping(step: Transitions) -> Floats:
        rewards = step.rewards + step.next_observations @ weights - step.observations @ weights
        return np.asarray(then(step._replace(rewards=rewards)) if then else rewards)

    return shaping
