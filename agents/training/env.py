"""The games as a learner meets them."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from ot_envs import InputError
from ot_envs.adapters.host import Host
from ot_envs.engine.batch import Batch
from ot_envs.engine.kernels import Flags, Ints, Masks, Observations
from ot_envs.engine.networks.network import Floats
from ot_envs.errors import quoted

from ..networks.layout import Layout
from .vec_env import BatchVecEnv, Matchup, Step


class Transitions(NamedTuple):
    """One step of every env, as a `shaping` function gets it. Each array has a row for each env.

    Attributes:
        observations: What the learner saw.
        actions: What it chose.
        rewards: The game's own: its result where the game has ended, and 0 elsewhere.
        next_observations: What it sees at its next decision, or at the end of the game.
        dones: True where the game has ended.
    """

    observations: Observations
    actions: Ints
    rewards: Floats
    next_observations: Observations
    dones: Flags


Shaping = Callable[[Transitions], ArrayLike]


class TrainingEnv(BatchVecEnv):
    """Shows only the features and actions of `layout`. With `with_mask`, the mask follows them.

    Where an older network lacks every legal action, it is offered action 0 alone, which teaches it
    no preference, and the first legal action is played for it.
    """

    def __init__(
        self,
        matchups: Sequence[Matchup],
        num_envs: int,
        seed: int,
        purpose: str,
        layout: Layout,
        *,
        with_mask: bool = False,
        shaping: Shaping | None = None,
    ) -> None:
        self._features, self.known_actions = layout.widths
        self._lacks_actions = self.known_actions < len(matchups[0].config.actions)
        self._with_mask, self._shaping = with_mask, shaping
        super().__init__(matchups, num_envs, seed, purpose)
        self.action_space = spaces.Discrete(self.known_actions)

    @property
    def host(self) -> Host:
        return self._host

    def groups(self) -> Iterator[tuple[int, Batch, Ints]]:
        """The envs that are alike: their matchup's number, a batch under their config, and rows."""
        for _, batch, rows in self._host.groups:
            yield next(i for i, part in enumerate(self.parts) if rows[0] < part.stop), batch, rows

    def action_masks(self) -> Flags:
        masks = super().action_masks()[:, : self.known_actions]
        if self._lacks_actions:
            masks[~masks.any(axis=1), 0] = True
        return masks

    def play(self, actions: Ints) -> tuple[Observations, Floats, Flags]:
        """`step` for actions that are known to be in the table, without the infos."""
        if self._lacks_actions:
            first_legal = self.batch.legal.argmax(axis=1)
            actions = np.where(first_legal < self.known_actions, actions, first_legal)
        timestep, rewards, dones = self._advance(actions)
        if self._shaping:
            # Copies, which the function may keep or edit: the learner goes on using these.
            step = Transitions(self._seen, actions, rewards, timestep.observations, dones)
            rewards = _checked(self._shaping(deepcopy(step)), self.num_envs)
        return self._deal(np.flatnonzero(dones), timestep), rewards, dones

    def step_wait(self) -> Step:
        return *self.play(self._actions), [{}] * self.num_envs

    def look(self) -> Any:
        """The observations that the last step returned."""
        rows, timestep = self.batch.rows, self._host.new_timestep()
        self._host.look(rows, timestep)
        return self._shown(rows, timestep.observations, timestep.masks)

    def _space(self) -> spaces.Box:
        lows = self.batch.config.kernels.lows[: self._features]
        return spaces.Box(np.pad(lows, (0, self.known_actions * self._with_mask)), 1.0)

    def _shown(self, rows: Ints, observations: Observations, masks: Masks) -> Observations:
        self._seen, known = observations, observations[:, : self._features]
        if self._with_mask:
            return np.hstack([known, self.action_masks()])
        return np.ascontiguousarray(known)


def _checked(given: ArrayLike, envs: int) -> Floats:
    rewards = np.asarray(given)
    if rewards.shape != (envs,) or rewards.dtype.kind not in "biuf":
        found = f"{rewards.dtype} of shape {rewards.shape}" if rewards.ndim else quoted(given)
        raise InputError(f"shaping must return {envs} rewards, not {found}")
    if not np.isfinite(rewards).all():
        raise InputError("shaping returned a reward that is not finite")
    return rewards.astype(np.float32)
