"""The render modes, which are the same in every adapter."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.engine.game import Game
from ot_envs.errors import unknown

RENDER_MODES = ("ansi", "human", "rgb_array")
Frame = str | NDArray[np.uint8] | None


def metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 2}


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render_mode", mode, RENDER_MODES)
    return mode


def render(game: Game, seat: str | None, mode: str | None) -> Frame:
    if mode == "rgb_array":
        return game.picture(seat)
    if mode == "ansi":
        return game.describe(seat)
    if mode == "human":
        print(game.describe(seat), end="\n\n")
    return None
