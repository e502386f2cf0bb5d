"""Any game for RLlib, whose masked module looks for `observations` and a float `action_mask`."""

from typing import Any

import numpy as np
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

from ot_envs.adapters.aec import GameAECEnv
from ot_envs.adapters.seating import ALL

from .keys import Keys, make_renamed_env

_KEYS = Keys("observations", "action_mask", np.float32)


def make_rllib_env(game: str, *, seat: str | None = None, **settings: Any) -> Any:
    """One game under the keys of RLlib's `ActionMaskingTorchRLModule`.

    Args:
        game: A name from `game_names()`, or an env id.
        seat: The seat that learns; by default the first. "all" gives an agent for each seat.
        **settings: Those of `gymnasium.make` except `flat` or, for all seats, of `pettingzoo.make`.

    Returns:
        A Gymnasium env or, for all seats, a `MultiAgentEnv`. An observation has "observations" and
        "action_mask", float32 of shapes (features,) and (actions,).

    Example:
        >>> env = ot_agents.make_rllib_env("hvt-duel", seat="all")  # doctest: +SKIP
        >>> seen, infos = env.reset(seed=0)  # doctest: +SKIP
    """
    if seat == ALL:
        return _AllSeats(_RenamedAECEnv(game, **settings))
    return make_renamed_env(_KEYS, game, settings | {"seat": seat})


class _RenamedAECEnv(GameAECEnv):
    def __init__(self, game: str, **settings: Any) -> None:
        super().__init__(game, **settings)
        self.observation_spaces = {a: _KEYS.space(s) for a, s in self.observation_spaces.items()}

    def observe(self, agent: str) -> dict[str, Any]:
        return _KEYS.rename(super().observe(agent))


class _AllSeats(PettingZooEnv):  # type: ignore[misc]
    """It hands the settings on to the env inside, and mends RLlib's `render`."""

    def __init__(self, env: GameAECEnv) -> None:
        super().__init__(env)
        self.metadata = env.metadata

    @property
    def render_mode(self) -> str | None:
        mode: str | None = self.env.render_mode
        return mode

    def render(self) -> Any:
        return self.env.render()  # RLlib passes the mode, which PettingZoo no longer takes

    def __getattr__(self, name: str) -> Any:
        if not self._is_setting(name):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(self.env, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_setting(name):
            setattr(self.env, name, value)
        else:
            super().__setattr__(name, value)

    def _is_setting(self, name: str) -> bool:
        return "env" in vars(self) and name in self.env.setting_names
