"""What all adapters share: spaces, rendering, and what an illegal action does."""

import warnings
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ot_envs.core.spec import OVER
from ot_envs.engine.batch import Batch
from ot_envs.engine.config import Config
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Ints
from ot_envs.engine.single import Single
from ot_envs.errors import IllegalActionWarning, InputError, unknown

RENDER_MODES = ("ansi", "human", "rgb_array")
Frame = str | NDArray[np.uint8] | None


def metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 2}


def observation_space(config: Config, flat: bool = False) -> spaces.Space[Any]:
    numbers = spaces.Box(config.kernels.lows, 1.0, dtype=np.float32)
    if flat:
        return numbers
    mask = spaces.Box(0, 1, (len(config.actions),), np.int8)
    return spaces.Dict({"observation": numbers, "action_mask": mask})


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


class Referee:
    """Makes an illegal action a forfeit, with one warning, or an error if `strict`.

    The standard checkers send unmasked actions, which is why forfeits are the default.
    """

    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.forfeits = 0

    def advance(self, batch: Batch, rows: Ints, actions: Ints, *view: Any) -> None:
        """`Batch.advance`, refereed."""
        if self.strict:
            masked = (batch.legal[rows, actions] == 0) & (batch.to_move[rows] != OVER)
            for i in np.flatnonzero(masked)[:1]:
                _refuse(batch, rows[i], actions[i])
        if forfeits := batch.advance(rows, actions, *view):
            self._count(forfeits)

    def play(self, batch: Single, action: int, *view: Any) -> None:
        """`Single.play`, refereed, in a game that is not over."""
        if self.strict and not batch.flags[action]:
            _refuse(batch, 0, action)
        if forfeits := batch.play(action, *view):
            self._count(forfeits)

    def _count(self, forfeits: int) -> None:
        self.forfeits += forfeits
        if self.forfeits == forfeits:
            warnings.warn(
                "an illegal action forfeited the game; choose among the ones of "
                "observation['action_mask'] or action_masks(), or pass strict=True to raise",
                IllegalActionWarning,
                stacklevel=5,
            )


def _refuse(batch: Batch, row: int, action: int) -> None:
    """Raise what `Game` has to say about this illegal action."""
    try:
        Game(Single.copy_of(batch, row)).apply(action)
    except InputError as error:
        where = f"env {row}: " if len(batch.slots) > 1 else ""
        raise InputError(f"{where}{error}") from None
