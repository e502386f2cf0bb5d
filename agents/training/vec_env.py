"""The native batch as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ot_envs import Game, InputError
from ot_envs.adapters import common
from ot_envs.adapters.seating import ALL, Opponent, Seating
from ot_envs.engine.arrays import check_actions
from ot_envs.engine.batch import Batch, Timestep, check_size
from ot_envs.engine.config import Config, configure
from ot_envs.engine.kernels import Flags, Ints, Masks, Observations
from ot_envs.engine.seeds import check_seed, purpose_keys
from ot_envs.engine.single import Single


def make_sb3_env(
    game: str,
    num_envs: int,
    *,
    seat: str | None = None,
    opponent: Opponent = None,
    seed: int | None = None,
    strict: bool = False,
    render_mode: str | None = None,
    **options: Any,
) -> VecEnv:
    """Flat observations for "MlpPolicy", with the masks where MaskablePPO looks for them."""
    config = configure(game, options)
    table = Matchup(config, seat or config.seat_names[0], opponent)
    return BatchVecEnv([table], num_envs, seed, strict=strict, render_mode=render_mode)


class Matchup(NamedTuple):
    config: Config
    seat: str  # the learner's
    opponent: Opponent
    share: float = 1  # of the envs, against the other tables' shares


class BatchVecEnv(VecEnv):
    """Two seeds share no episode, and no seed deals one that evaluation does.

    The tables' games follow one rulebook, so they can lie in one array.
    With `with_mask`, the mask is appended to the observation.
    """

    def __init__(
        self,
        tables: Sequence[Matchup],
        num_envs: int,
        seed: int | None,
        purpose: str = "train",
        *,
        with_mask: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        num_envs = check_size("num_envs", num_envs, tables[0].config)
        self._purpose, self._with_mask = purpose, with_mask
        config = tables[0].config
        self.batch = Batch.of(config, purpose_keys(check_seed(seed), purpose, 0, num_envs))
        self._parts: list[tuple[slice, Seating]] = []
        for rows, (config, seat, opponent, _) in zip(_split(num_envs, tables), tables, strict=True):
            seating = Seating(Batch(config, self.batch.slots[rows]), seat, opponent, strict)
            if seating.plays_all and len({seat.side for seat in config.seats}) > 1:
                raise InputError(
                    f"SB3 learns one side's return, so seat={ALL!r} will not do; "
                    f"choose from: {', '.join(config.seat_names)}"
                )
            self._parts.append((rows, seating))
        self.render_mode = common.check_render_mode(render_mode)
        lows = np.pad(config.kernels.lows, (0, len(config.actions) * with_mask))
        super().__init__(num_envs, spaces.Box(lows, 1.0), spaces.Discrete(len(config.actions)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        for rows, seating in self._parts:  # copied, they are no longer views of the one batch
            seating.batch = Batch(seating.batch.config, self.batch.slots[rows])

    @property
    def batches(self) -> list[Batch]:
        """One for each table."""
        return [seating.batch for _, seating in self._parts]

    def reset(self) -> Observations:
        if (seed := self._seeds[0]) is not None:
            self.batch.rekey(self.batch.rows, purpose_keys(seed, self._purpose, 0, self.num_envs))
        self._reset_seeds()
        self._reset_options()
        return self._deal(np.ones(self.num_envs, np.bool_), self._new_timestep())

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = check_actions(actions, self.num_envs, len(self.batch.config.actions))

    def step_wait(self) -> tuple[Any, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        timestep = self._advance(self._actions)
        infos = self._infos(timestep)
        return *self._carry_on(timestep), infos

    def play(self, actions: Ints) -> tuple[Observations, NDArray[np.float32], Flags]:
        """`step` for actions that are known to be in the table, without the infos."""
        return self._carry_on(self._advance(actions))

    def look(self) -> Observations:
        """The observations that the last step returned."""
        observations = np.concatenate([batch.observe(batch.rows) for batch in self.batches])
        return self._shown(observations, self.batch.legal)

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.legal.astype(np.bool_)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"the batch's envs have action_masks, but no {method_name!r}")
        masks = self.action_masks()
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise AttributeError(f"the batch's envs share {attr_name!r}; set it without indices")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[NDArray[np.uint8]]:
        return [
            Game(Single.copy_of(batch, row)).picture()
            for batch in self.batches
            for row in batch.rows
        ]

    def close(self) -> None:
        """There is nothing to release."""

    def _new_timestep(self) -> Timestep:
        config = self.batch.config
        return Timestep.empty(self.num_envs, len(config.features), len(config.actions))

    def _advance(self, actions: Ints) -> Timestep:
        timestep = self._new_timestep()
        for rows, seating in self._parts:
            seating.advance(seating.batch.rows, actions[rows], timestep.part(rows))
        return timestep

    def _carry_on(self, timestep: Timestep) -> tuple[Observations, NDArray[np.float32], Flags]:
        rewards, dones = timestep.rewards.astype(np.float32), timestep.ended
        return self._deal(dones, timestep), rewards, dones

    def _deal(self, chosen: Flags, timestep: Timestep) -> Observations:
        for rows, seating in self._parts:
            seating.deal(np.flatnonzero(chosen[rows]), timestep.part(rows))
        return self._shown(timestep.observations, timestep.masks)

    def _shown(self, observations: Observations, masks: Masks) -> Observations:
        return np.hstack([observations, masks]) if self._with_mask else observations

    def _infos(self, timestep: Timestep) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        ended = np.flatnonzero(timestep.ended)
        last = self._shown(timestep.observations[ended], timestep.masks[ended])
        columns = last, timestep.rewards[ended] > 0, self.batch.forfeited[ended]
        for row, observation, won, forfeited in zip(ended.tolist(), *columns, strict=True):
            infos[row] = {
                "terminal_observation": observation,
                "TimeLimit.truncated": False,
                "is_success": bool(won),
                "illegal_action": bool(forfeited),
            }
        return infos


def _split(num_envs: int, tables: Sequence[Matchup]) -> list[slice]:
    """Each table gets one env, and its share of the rest."""
    if num_envs < len(tables):
        raise InputError(f"num_envs {num_envs} is too few for {len(tables)} games and seats")
    shares = np.cumsum([0, *(table.share for table in tables)])
    edges = np.arange(len(shares)) + np.rint((num_envs - len(tables)) * shares / shares[-1])
    return [slice(*pair) for pair in pairwise(edges.astype(int).tolist())]
