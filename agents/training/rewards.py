"""A recipe's `[rewards]`: pay for progress, as some features of the observation measure it."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

import numpy as np

from ot_envs.engine.config import Config
from ot_envs.engine.networks.network import Floats
from ot_envs.errors import unknown

from .env import Shaping, Transitions


def with_rewards(config: Config, paid: Mapping[str, float], then: Shaping | None) -> Shaping | None:
    """Each step also earns `paid[name]` for each unit by which that feature rose."""
    if not paid:
        return then
    weights = np.zeros(len(config.features), np.float32)
    for pattern, weight in paid.items():
        named = re.compile(re.escape(pattern).replace(r"\*", ".*"), re.IGNORECASE)
        if not (features := [f for name, f in config.features.items() if named.fullmatch(name)]):
            nearest = get_close_matches(pattern, config.features, n=8, cutoff=0)  # of thousands
            raise unknown("feature in [rewards]", pattern, nearest)
        for feature in features:
            weights[feature.position] += weight * feature.scale

    def shaping(step: Transitions) -> Floats:
        rewards = step.rewards + step.next_observations @ weights - step.observations @ weights
        return np.asarray(then(step._replace(rewards=rewards)) if then else rewards)

    return shaping
