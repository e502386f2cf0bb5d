"""The native batch as a TorchRL environment."""

from typing import Any

import torch
from tensordict import TensorDict
from torchrl.data import Binary, Bounded, Categorical, Composite, Unbounded
from torchrl.envs import EnvBase

from ot_envs.adapters.vector import GameVectorEnv

from .keys import refuse_settings


def make_torchrl_env(game: str, num_envs: int = 1, **settings: Any) -> EnvBase:
    """`num_envs` games from one seat, as one batched env. `settings` are those of `make_vec`."""
    refuse_settings(settings, "flat", "autoreset_mode", "copy")
    return BatchEnv(GameVectorEnv(game, num_envs, autoreset_mode="Disabled", **settings))


class BatchEnv(EnvBase):  # type: ignore[misc]
    """Its keys are `observation`, `action_mask`, `action`, `reward`, `done` and `terminated`."""

    def __init__(self, games: GameVectorEnv) -> None:
        count = games.num_envs
        super().__init__(device="cpu", batch_size=[count])
        self._games = games
        self._next_seed: int | None = None
        space: Any = games.single_observation_space
        lows, (actions,) = torch.tensor(space["observation"].low), space["action_mask"].shape
        self.observation_spec = Composite(
            observation=Bounded(lows, torch.ones_like(lows)),
            action_mask=Binary(actions, dtype=torch.bool),
        ).expand(count)
        self.action_spec = Categorical(actions, (count,))
        self.reward_spec = Unbounded((count, 1))
        self.done_spec = Categorical(2, (count, 1), dtype=torch.bool)

    def rand_action(self, tensordict: TensorDict | None = None) -> TensorDict:
        """A legal action in each game. TorchRL's own would ignore the mask."""
        masks = torch.from_numpy(self._games.action_masks())
        chosen = torch.rand(masks.shape).where(masks, -1).argmax(dim=1)
        given = TensorDict({}, self.batch_size) if tensordict is None else tensordict
        return given.set("action", chosen)

    def _set_seed(self, seed: int | None) -> None:
        self._next_seed = seed

    def _reset(self, tensordict: TensorDict | None, **_: Any) -> TensorDict:
        chosen = None if tensordict is None else tensordict.get("_reset", None)
        options = None if chosen is None else {"reset_mask": chosen.numpy(force=True).ravel()}
        seed, self._next_seed = self._next_seed, None
        seen = self._games.reset(seed=seed, options=options)[0]
        return self._show(seen, torch.zeros(self.batch_size, dtype=torch.bool))

    def _step(self, tensordict: TensorDict) -> TensorDict:
        seen, rewards, over, *_ = self._games.step(tensordict["action"].numpy(force=True))
        shown = self._show(seen, torch.from_numpy(over))
        return shown.set("reward", torch.from_numpy(rewards).float()[:, None])

    def _show(self, seen: dict[str, Any], over: torch.Tensor) -> TensorDict:
        values = {
            "observation": torch.from_numpy(seen["observation"]),
            "action_mask": torch.from_numpy(seen["action_mask"]).bool(),
            "done": over[:, None],
            "terminated": over[:, None].clone(),
        }
        return TensorDict(values, self.batch_size, device=self.device)
