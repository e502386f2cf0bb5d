"""The observation and its mask under another library's names."""

from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import TimeLimit

from ot_envs import InputError
from ot_envs.adapters.host import check_step_limit
from ot_envs.adapters.single import GameEnv, Info


@dataclass(frozen=True)
class Keys:
    """These libraries hand a network only what is under `observation`, so planes go there too."""

    observation: str
    mask: str
    mask_type: type[np.float32] | type[np.bool_]

    def rename(self, seen: dict[str, Any]) -> dict[str, Any]:
        mask = seen.pop("action_mask").astype(self.mask_type)
        shown = seen if "planes" in seen else seen["observation"]
        return {self.observation: shown, self.mask: mask}

    def space(self, space: Any) -> spaces.Dict:
        parts = dict(space)
        mask = spaces.Box(0, 1, parts.pop("action_mask").shape, self.mask_type)  # type: ignore[arg-type]
        seen = spaces.Dict(parts) if "planes" in parts else parts["observation"]
        return spaces.Dict({self.observation: seen, self.mask: mask})


class RenamedEnv(GameEnv):
    """No wrapper, since Tianshou's vector envs report the spaces of the env inside one."""

    def __init__(self, keys: Keys, game: str, settings: dict[str, Any]) -> None:
        super().__init__(game, **settings)
        self._keys = keys
        self.observation_space = keys.space(self.observation_space)

    def _show(self) -> tuple[Any, Info]:
        seen, info = super()._show()
        return self._keys.rename(seen), info


def make_renamed_env(keys: Keys, game: str, settings: dict[str, Any]) -> gymnasium.Env[Any, Any]:
    refuse_settings(settings, "flat")
    limit = check_step_limit("max_episode_steps", settings.pop("max_episode_steps", None))
    env = RenamedEnv(keys, game, settings)
    return TimeLimit(env, limit) if limit else env


def refuse_settings(settings: dict[str, Any], *names: str) -> None:
    for name in settings.keys() & names:
        raise InputError(f"this adapter sets the env's layout itself, so it takes no {name!r}")
