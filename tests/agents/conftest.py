import numpy as np
import pytest

from ot_agents.policy import Manifest, Policy
from ot_envs.core.config import configure


@pytest.fixture
def make_policy():
    """A network with random weights."""

    def make(game="hvt", seats=(0,), scale=1.0, **how):
        config, rng = configure(game), np.random.default_rng(0)
        manifest = Manifest.of(config, seats, **{"activation": "tanh", "temperature": 1.0, **how})
        inputs = len(config.features) + len(config.actions) * manifest.mask_is_input
        shapes = [(inputs, 16), (16, len(config.actions))]
        layers = [(rng.normal(0, scale, shape), rng.normal(0, 1, shape[1])) for shape in shapes]
        return Policy(manifest, layers)

    return make


@pytest.fixture
def tiny():
    """Recipe changes for a run of a second or two."""
    return {
        "steps": 1024,
        "network": {"layers": [16]},
        "ppo": {"num_envs": 32, "n_steps": 8, "batch_size": 128},
        "curve": {"points": 2, "episodes": 16},
    }
