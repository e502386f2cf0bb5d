"""Any game for Tianshou, whose Q-learning policies look for `obs` and `mask`."""

from typing import Any

import gymnasium
import numpy as np

from .keys import Keys, RenamedEnv


def make_tianshou_env(game: str, **settings: Any) -> gymnasium.Env[Any, Any]:
    """The game from one seat. `settings` are those of `gymnasium.make`."""
    return RenamedEnv(Keys("obs", "mask", np.bool_), game, settings)
