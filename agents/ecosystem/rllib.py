"""Any game for RLlib, whose masked module looks for `observations` and a float `action_mask`."""

from typing import Any

import numpy as np
from pettingzoo.utils import BaseWrapper
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

from ot_envs.adapters.aec import GameAECEnv
from ot_envs.adapters.seating import ALL

from .keys import Keys, RenamedEnv

_KEYS = Keys("observations", "action_mask", np.float32)


def make_rllib_env(game: str, *, seat: str | None = None, **settings: Any) -> Any:
    """The game from one seat or, with `seat="all"`, a `MultiAgentEnv` with an agent for each.

    `settings` are those of `gymnasium.make`, or for all seats those of `pettingzoo.make`.
    """
    if seat == ALL:
        return PettingZooEnv(_Renamed(GameAECEnv(game, **settings)))
    return RenamedEnv(_KEYS, game, settings | {"seat": seat})


class _Renamed(BaseWrapper):  # type: ignore[misc]
    def observation_space(self, agent: str) -> Any:
        return _KEYS.space(self.env.observation_space(agent))

    def observe(self, agent: str) -> dict[str, Any]:
        return _KEYS.rename(self.env.observe(agent))
