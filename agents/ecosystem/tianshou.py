"""Any game for Tianshou, whose Q-learning policies look for `obs` and `mask`."""

from typing import Any

import gymnasium
import numpy as np

from .keys import Keys, make_renamed_env


def make_tianshou_env(game: str, **settings: Any) -> gymnasium.Env[Any, Any]:
    """One game from one seat, under Tianshou's keys.

    Args:
        game: A name from `game_names()`, or an env id.
        **settings: Those of `gymnasium.make`, except `flat`.

    Returns:
        A Gymnasium env. Its observation has "obs", float32 of shape (features,), and "mask",
        booleans of shape (actions,).

    Example:
        >>> env = ot_agents.make_tianshou_env("hvt-duel", seat="hvt", opponent="scripted")
        >>> sorted(env.reset(seed=0)[0])
        ['mask', 'obs']
    """
    return make_renamed_env(Keys("obs", "mask", np.bool_), game, settings)
