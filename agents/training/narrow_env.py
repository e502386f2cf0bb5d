"""Today's game as the network of an older run knows it."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnvWrapper

from ot_envs.engine.kernels import Flags, Ints, Observations

from ..networks.layout import Layout
from .vec_env import BatchVecEnv


class NarrowEnv(VecEnvWrapper):
    """Shows only the features and actions of `layout`. With `with_mask`, the mask follows them.

    Where the network lacks every legal action, it is offered action 0 alone, which teaches it no
    preference, and the first legal action is played for it.
    """

    venv: BatchVecEnv

    def __init__(self, venv: BatchVecEnv, layout: Layout, *, with_mask: bool) -> None:
        self._features, self._actions = layout.widths
        self._with_mask = with_mask
        lows = venv.batch.config.kernels.lows[: self._features]
        seen = spaces.Box(np.pad(lows, (0, self._actions * with_mask)), 1.0)
        super().__init__(venv, seen, spaces.Discrete(self._actions))
        self.batch, self.batches = venv.batch, venv.batches

    def reset(self) -> Observations:
        return self._shown(self.venv.reset())

    def look(self) -> Observations:
        return self._shown(self.venv.look())

    def action_masks(self) -> NDArray[np.bool_]:
        masks = self.venv.action_masks()[:, : self._actions]
        masks[~masks.any(axis=1), 0] = True
        return masks

    def play(self, actions: Ints) -> tuple[Observations, NDArray[np.float32], Flags]:
        first_legal = self.venv.action_masks().argmax(axis=1)
        moves = np.where(first_legal < self._actions, actions, first_legal)
        observations, rewards, dones = self.venv.play(moves)
        return self._shown(observations), rewards, dones

    def step_async(self, actions: NDArray[Any]) -> None:
        self._pending = actions

    def step_wait(self) -> tuple[Any, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        return *self.play(self._pending), [{} for _ in range(self.num_envs)]

    def _shown(self, observations: Observations) -> Observations:
        known = observations[:, : self._features]
        return np.hstack([known, self.action_masks()]) if self._with_mask else known.copy()
