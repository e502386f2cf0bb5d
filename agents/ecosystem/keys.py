"""The observation and its mask under another library's names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from ot_envs import InputError
from ot_envs.adapters.single import GameEnv, Info
from ot_envs.engine.batch import Timestep


@dataclass(frozen=True)
class Keys:
    observation: str
    mask: str
    mask_type: type[np.float32] | type[np.bool_]

    def rename(self, seen: dict[str, Any]) -> dict[str, Any]:
        mask = seen["action_mask"].astype(self.mask_type)
        return {self.observation: seen["observation"], self.mask: mask}

    def space(self, space: Any) -> spaces.Dict:
        mask = spaces.Box(0, 1, space["action_mask"].shape, self.mask_type)  # type: ignore[arg-type]
        return spaces.Dict({self.observation: space["observation"], self.mask: mask})


class RenamedEnv(GameEnv):
    """No wrapper, since Tianshou's vector envs report the spaces of the env inside one."""

    def __init__(self, keys: Keys, game: str, settings: dict[str, Any]) -> None:
        refuse_settings(settings, "flat")
        super().__init__(game, **settings)
        self._keys = keys
        self.observation_space = keys.space(self.observation_space)

    def _show(self, timestep: Timestep) -> tuple[Any, Info]:
        seen, info = super()._show(timestep)
        return self._keys.rename(seen), info


def refuse_settings(settings: dict[str, Any], *names: str) -> None:
    for name in settings.keys() & names:
        raise InputError(f"this adapter sets the env's layout itself, so it takes no {name!r}")
