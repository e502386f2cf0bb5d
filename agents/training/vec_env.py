"""The native batch as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ot_envs import Game, InputError
from ot_envs.adapters import common
from ot_envs.adapters.seating import ALL, Opponent, Seating
from ot_envs.core.batch import Batch, Sight, check_size
from ot_envs.core.config import Config, configure
from ot_envs.core.players import check_actions
from ot_envs.core.seeds import check_seed, purpose_keys

PURPOSE = "train"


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
    return BatchVecEnv(config, num_envs, seat, opponent, seed, strict, render_mode)


class BatchVecEnv(VecEnv):
    """Two seeds share no episode, and no seed deals one that evaluation does."""

    def __init__(
        self,
        config: Config,
        num_envs: int,
        seat: str | None,
        opponent: Opponent,
        seed: int | None,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        num_envs = check_size("num_envs", num_envs)
        self.batch = Batch.of(config, purpose_keys(check_seed(seed), PURPOSE, 0, num_envs))
        self.seating = Seating(self.batch, seat, opponent, strict)
        if self.seating.plays_all and len({seat.side for seat in config.seats}) > 1:
            raise InputError(
                f"SB3 learns one side's return, so seat={ALL!r} will not do; "
                f"choose from: {', '.join(config.seat_names)}"
            )
        self.render_mode = common.check_render_mode(render_mode)
        observations = common.observation_space(config, flat=True)
        super().__init__(num_envs, observations, spaces.Discrete(len(config.actions)))

    def reset(self) -> NDArray[np.float32]:
        if (seed := self._seeds[0]) is not None:
            self.batch.rekey(self.batch.rows, purpose_keys(seed, PURPOSE, 0, self.num_envs))
        self._reset_seeds()
        self._reset_options()
        sight = self.seating.new_sight()
        self.seating.deal(self.batch.rows, sight)
        return sight.observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = check_actions(actions, self.num_envs, len(self.batch.config.actions))

    def step_wait(self) -> tuple[Any, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        batch, sight = self.batch, self.seating.new_sight()
        self.seating.advance(batch.rows, self._actions, sight)
        rewards, dones, infos = (
            sight.rewards.astype(np.float32),
            sight.ended.copy(),
            self._infos(sight),
        )
        self.seating.deal(batch.rows[dones], sight)
        return sight.observations, rewards, dones, infos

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
        return [Game(self.batch.copy(row)).picture(self.seating.seat) for row in self.batch.rows]

    def close(self) -> None:
        """There is nothing to release."""

    def _infos(self, sight: Sight) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        ended = np.flatnonzero(sight.ended)
        columns = sight.observations[ended], sight.rewards[ended] > 0, self.batch.forfeited[ended]
        for row, observation, won, forfeited in zip(ended.tolist(), *columns, strict=True):
            infos[row] = {
                "terminal_observation": observation,
                "TimeLimit.truncated": False,
                "is_success": bool(won),
                "illegal_action": bool(forfeited),
            }
        return infos
