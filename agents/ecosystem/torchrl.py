"""The native batch as a TorchRL environment."""

from typing import Any

import numpy as np
import torch
from tensordict import TensorDict
from torchrl.data import Binary, Bounded, Categorical, Composite, Unbounded
from torchrl.envs import EnvBase

from ot_envs.adapters.vector import GameVectorEnv
from ot_envs.engine.kernels import Flags
from ot_envs.engine.seeds import check_seed

from .keys import refuse_settings


def make_torchrl_env(game: str, num_envs: int = 1, **settings: Any) -> EnvBase:
    """Many games from one seat, as one batched TorchRL env.

    Args:
        game: A name from `game_names()`, or an env id.
        num_envs: How many games are played at once.
        **settings: Those of `gymnasium.make_vec`, except `flat`, `autoreset_mode` and `copy`.

    Returns:
        An env with `batch_size=[num_envs]`. It has "observation", float32 of shape
        (envs, features), and "action_mask", booleans of shape (envs, actions).

    Example:
        >>> env = ot_agents.make_torchrl_env("hvt", 8)  # doctest: +SKIP
        >>> played = env.rollout(20, break_when_any_done=False)  # doctest: +SKIP
    """
    refuse_settings(settings, "flat", "autoreset_mode", "copy")
    return BatchEnv(GameVectorEnv(game, num_envs, autoreset_mode="Disabled", **settings))


class BatchEnv(EnvBase):  # type: ignore[misc]
    """It hands the settings on to the vector env inside, and its `reset` takes `options`.

    Its keys are `observation`, `action_mask`, `action`, `reward`, `done` and `terminated`. `planes`
    adds its own, and a step limit `truncated`.
    """

    def __init__(self, games: GameVectorEnv) -> None:
        count = games.num_envs
        super().__init__(device="cpu", batch_size=[count])
        self._games = games
        self._next_seed = 0
        self._unseeded = np.zeros(count, np.bool_)  # the envs that `_next_seed` has yet to reach
        space: Any = games.single_observation_space
        lows, (actions,) = torch.tensor(space["observation"].low), space["action_mask"].shape
        seen = Composite(
            observation=Bounded(lows, torch.ones_like(lows)),
            action_mask=Binary(actions, dtype=torch.bool),
        )
        if games.planes:
            seen["planes"] = Bounded(0, 255, space["planes"].shape, dtype=torch.uint8)
        self.observation_spec = seen.expand(count)
        self.action_spec = Categorical(actions, (count,))
        self.reward_spec = Unbounded((count, 1))
        self._has_step_limit = bool(games.max_episode_steps)
        endings = "done", "terminated", *["truncated"] * self._has_step_limit
        flags = {key: Categorical(2, (count, 1), dtype=torch.bool) for key in endings}
        self.full_done_spec = Composite(flags, shape=[count])

    def __getattr__(self, name: str) -> Any:
        return getattr(self._games, name) if self._is_setting(name) else super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_setting(name):
            setattr(self._games, name, value)
        else:
            super().__setattr__(name, value)

    def rand_action(self, tensordict: TensorDict | None = None) -> TensorDict:
        """A legal action in each game. TorchRL's own would ignore the mask."""
        masks = torch.from_numpy(self._games.action_masks())
        chosen = torch.rand(masks.shape).where(masks, -1).argmax(dim=1)
        given = TensorDict({}, self.batch_size) if tensordict is None else tensordict
        return given.set("action", chosen)

    def render(self) -> Any:
        """Each game's frame, in a tuple."""
        return self._games.render()

    def close(self, *, raise_if_closed: bool = True) -> None:
        self._games.close()
        super().close(raise_if_closed=raise_if_closed)

    def _is_setting(self, name: str) -> bool:
        return "_games" in vars(self) and name in self._games.setting_names

    def _set_seed(self, seed: int | None) -> None:
        self._next_seed = check_seed(seed)
        self._unseeded.fill(seed is not None)

    def _reset(
        self,
        tensordict: TensorDict | None,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
        **settings: Any,
    ) -> TensorDict:
        if seed is not None:
            self._set_seed(seed)
        given = None if tensordict is None else tensordict.get("_reset", None)
        chosen = np.ones_like(self._unseeded) if given is None else given.numpy(force=True).ravel()
        options = {**(options or {}), **settings, "reset_mask": chosen}
        seen = self._games.reset(seed=self._seeds(), options=options)[0]
        self._unseeded &= ~chosen
        return self._show(seen, np.zeros_like(chosen), np.zeros_like(chosen))

    def _seeds(self) -> list[int | None] | None:
        if not self._unseeded.any():
            return None
        return [self._next_seed + row if due else None for row, due in enumerate(self._unseeded)]

    def _step(self, tensordict: TensorDict) -> TensorDict:
        seen, rewards, over, truncated, _ = self._games.step(tensordict["action"])
        shown = self._show(seen, over, truncated)
        return shown.set("reward", torch.from_numpy(rewards).float()[:, None])

    def _show(self, seen: dict[str, Any], over: Flags, truncated: Flags) -> TensorDict:
        arrays = seen | {
            "action_mask": seen["action_mask"].astype(np.bool_),
            "done": (over | truncated)[:, None],
            "terminated": over[:, None],
        }
        if self._has_step_limit:
            arrays["truncated"] = truncated[:, None]
        values = {key: torch.from_numpy(array) for key, array in arrays.items()}
        return TensorDict(values, self.batch_size, device=self.device)
