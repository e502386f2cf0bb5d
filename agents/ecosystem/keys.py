"""The observation and its mask under another library's names."""

from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ot_envs import InputError
from ot_envs.registry import find_game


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

    def make_env(self, game: str, settings: dict[str, Any]) -> gymnasium.Env[Any, Any]:
        refuse_settings(settings, "flat")
        env = gymnasium.make(find_game(game).id, **settings)
        return gymnasium.wrappers.TransformObservation(
            env, self.rename, self.space(env.observation_space)
        )


def refuse_settings(settings: dict[str, Any], *names: str) -> None:
    for name in settings.keys() & names:
        raise InputError(f"this adapter sets the env's layout itself, so it takes no {name!r}")
