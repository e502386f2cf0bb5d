"""Any game as a Gymnasium vector environment, stepped in one compiled call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv

from ot_envs.config.names import words
from ot_envs.core.spec import OVER
from ot_envs.engine.arrays import check_actions
from ot_envs.engine.batch import Batch, Timestep, check_size
from ot_envs.engine.config import configure
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Flags, Masks, Observations, Rewards
from ot_envs.engine.seeds import seed_key, seed_keys
from ot_envs.engine.single import Single
from ot_envs.engine.threads import check_threads
from ot_envs.errors import InputError, unknown

from . import common
from .seating import Opponent, Seating

Info = dict[str, Any]
_SAME_STEP, _DISABLED = AutoresetMode.SAME_STEP, AutoresetMode.DISABLED  # slow to look up


class GameVectorEnv(VectorEnv[Any, Any, Any]):
    """Equal, step for step, to a `SyncVectorEnv` of `GameEnv`s with the same arguments.

    With `copy=False`, each step writes over the observations and masks that the last one returned.
    `threads` share each step's games, and change no result.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        seat: str | None = None,
        opponent: Opponent = None,
        flat: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        threads: int = 1,
        **options: Any,
    ) -> None:
        config = configure(game, options)
        self.num_envs = check_size("num_envs", num_envs, config)
        keys = seed_keys(None, self.num_envs)
        self._batch = Batch.of(config, keys, threads=check_threads(threads))
        self._seating = Seating(self._batch, seat, opponent, strict)
        self._flat = flat
        self._reused = None if copy else self._seating.new_timestep()
        self._seats_paid = len(config.seats) if self._seating.plays_all else 0
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._dealt = False
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**common.metadata(), "autoreset_mode": self.autoreset_mode}
        self.render_mode = common.check_render_mode(render_mode)
        self.single_observation_space = common.observation_space(config, flat)
        self.single_action_space = spaces.Discrete(len(config.actions))
        self.observation_space = _batched(self.single_observation_space, self.num_envs)
        self.action_space = spaces.MultiDiscrete(np.full(self.num_envs, len(config.actions)))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        batch = self._batch
        chosen = self._reset_mask(options)
        rows = batch.rows[chosen]
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError(f"{len(seed)} seeds were given for {self.num_envs} envs")
            keys = {row: seed_key(seed[row]) for row in rows if seed[row] is not None}
            batch.rekey(np.array(list(keys), np.int64), np.array(list(keys.values()), np.uint64))
        elif seed is not None:
            batch.rekey(rows, seed_keys(seed, self.num_envs)[rows])
            super().reset(seed=int(seed))
        timestep = self._new_timestep()
        self._seating.deal(rows, timestep)
        self._dealt = True
        if len(rows) < self.num_envs:
            self._seating.look(batch.rows[~chosen], timestep)
        return self._show(timestep), self._info(timestep, chosen)

    def step(self, actions: Any) -> tuple[Any, Rewards, Flags, Flags, Info]:
        batch, seating = self._batch, self._seating
        if not self._dealt:
            raise ResetNeeded("no game is in progress; call reset()")
        if self.autoreset_mode is _DISABLED and (batch.to_move == OVER).any():
            raise ResetNeeded("a game is over; call reset(options={'reset_mask': terminated})")
        checked = check_actions(actions, self.num_envs, len(batch.config.actions))
        timestep = self._new_timestep()
        seating.advance(batch.rows, checked, timestep)
        rewards, over = timestep.rewards, timestep.ended

        ending: Info = {}
        if self.autoreset_mode is _SAME_STEP and over.any():
            rewards, ending = rewards.copy(), self._ending(timestep, over)
            seating.deal(batch.rows[over], timestep)
            timestep.returns.fill(0)
        info = self._info(timestep, self._everyone) | ending
        return self._show(timestep), rewards, over, np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> Flags:
        """The legal actions of each env."""
        return self._batch.legal.astype(np.bool_)

    def render(self) -> Any:
        if not self._dealt:
            raise ResetNeeded("there is nothing to render; call reset()")
        games = (Game(Single.copy_of(self._batch, row)) for row in range(self.num_envs))
        return tuple(common.render(game, self._seating.seat, self.render_mode) for game in games)

    def _reset_mask(self, options: Info | None) -> Flags:
        chosen = np.array((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(
                f"reset_mask is {self.num_envs} booleans, not {chosen.shape} of {chosen.dtype}"
            )
        if not (self._dealt or chosen.all()):
            raise ResetNeeded("the first reset() must reset every env")
        return chosen

    def _new_timestep(self) -> Timestep:
        large = self._reused or self._seating.new_timestep()
        return Timestep.around(large.observations, large.masks, self._seats_paid)

    def _show(self, timestep: Timestep) -> Any:
        if self.render_mode == "human":
            self.render()
        return self._pack(timestep.observations, timestep.masks)

    def _pack(self, observations: Observations, masks: Masks) -> Any:
        return observations if self._flat else {"observation": observations, "action_mask": masks}

    def _info(self, timestep: Timestep, present: Flags) -> Info:
        """Gymnasium's form: an array for each key, and under `_key` the envs that have it."""
        batch = self._batch
        values: Info = {"action_mask": timestep.masks} if self._flat else {}
        if self._seating.plays_all:
            values |= {"to_move": timestep.to_move, "rewards": timestep.returns}
        info: Info = {}
        for key, value in values.items():
            if present is not self._everyone:
                value = value.copy()
                value[~present] = 0
            info |= {key: value, f"_{key}": present.copy()}
        if self._seating.referee.forfeits and (forfeits := batch.forfeited & present).any():
            info |= {"illegal_action": forfeits, "_illegal_action": forfeits.copy()}
        return info

    def _ending(self, timestep: Timestep, over: Flags) -> Info:
        observations, masks = timestep.observations, timestep.masks
        final = np.full(self.num_envs, None, object)
        for row, *last in zip(np.flatnonzero(over), observations[over], masks[over], strict=True):
            final[row] = self._pack(*last)
        return {
            "final_obs": final,
            "_final_obs": over.copy(),
            "final_info": self._info(timestep, over),
            "_final_info": over.copy(),
        }


def _autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    for mode in AutoresetMode:
        if given is mode or "".join(words(str(given))) == mode.value.lower():
            return mode
    raise unknown("autoreset_mode", given, [mode.value for mode in AutoresetMode])


def _batched(space: spaces.Space[Any], count: int) -> spaces.Space[Any]:
    """Like Gymnasium's `batch_space`, whose copies of the bounds outweigh the games themselves."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict({key: _batched(part, count) for key, part in space.items()})
    assert isinstance(space, spaces.Box)
    batched = spaces.Box(space.low, space.high, dtype=space.dtype)
    batched._shape = (count, *space.shape)
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batched, bound, np.broadcast_to(getattr(space, bound), batched.shape))
    return batched
