"""Any game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ot_envs.engine.batch import Timestep
from ot_envs.engine.config import configure
from ot_envs.engine.game import Game, action_number
from ot_envs.engine.seeds import seed_keys
from ot_envs.engine.single import Single

from . import common
from .seating import Opponent, Seating

Info = dict[str, Any]


class GameEnv(gymnasium.Env[Any, Any]):
    """You play `seat`, by default the first, and `opponent` plays the others.

    With `seat="all"` you play every seat, and info has `to_move` and `rewards`. With `flat=True`
    the observation is the bare array, and the mask is in info.
    """

    metadata = common.metadata()

    def __init__(
        self,
        game: str,
        *,
        seat: str | None = None,
        opponent: Opponent = None,
        flat: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        config = configure(game, options)
        self._batch = Single.seeded(config, None)
        self._seating = Seating(self._batch, seat, opponent, strict)
        self._timestep = self._seating.new_timestep()
        self._flat = flat
        self.game = Game(self._batch)
        self.render_mode = common.check_render_mode(render_mode)
        self.observation_space = common.observation_space(config, flat)
        self.action_space = gymnasium.spaces.Discrete(len(config.actions))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if seed is not None:
            self._batch.rekey(self._batch.rows, seed_keys(seed))
        super().reset(seed=None if seed is None else int(seed))
        self._seating.deal(self._batch.rows, self._timestep)
        return self._show(self._timestep)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        game, batch, timestep = self.game, self._batch, self._timestep
        if game.is_over:
            raise ResetNeeded("no game is in progress; call reset()")
        self._seating.play(batch, action_number(game, action), timestep)
        observation, info = self._show(timestep)
        if not game.is_over:
            return observation, 0.0, False, False, info
        if batch.forfeited[0]:
            info["illegal_action"] = True
        return observation, timestep.rewards.item(), True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, where MaskablePPO looks for them."""
        mask: NDArray[np.bool_] = self._batch.mask.astype(np.bool_)
        return mask

    def render(self) -> Any:
        if not self._batch.history:
            raise ResetNeeded("there is nothing to render; call reset()")
        return common.render(self.game, self._seating.seat, self.render_mode)

    def _show(self, timestep: Timestep) -> tuple[Any, Info]:
        observation, mask = timestep.observations[0].copy(), self._batch.mask.copy()
        if self.render_mode == "human":
            self.render()
        info: Info = {}
        if self._seating.plays_all:
            info = {"to_move": self._batch.to_move.item(), "rewards": self._batch.returns()[0]}
        if self._flat:
            info["action_mask"] = mask
            return observation, info
        return {"observation": observation, "action_mask": mask}, info
