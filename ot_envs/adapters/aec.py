"""Any game as a PettingZoo AEC environment."""

from typing import Any

from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ot_envs.engine.config import configure
from ot_envs.engine.game import Game, action_number
from ot_envs.engine.kernels import Observation
from ot_envs.engine.seeds import seed_keys
from ot_envs.engine.single import Single

from . import common


class GameAECEnv(AECEnv):  # type: ignore[misc]
    """One agent for each seat. An agent may be selected many times in a row."""

    metadata: dict[str, Any] = {**common.metadata(), "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self, game: str, *, strict: bool = False, render_mode: str | None = None, **options: Any
    ) -> None:
        super().__init__()
        config = configure(game, options)
        self._batch = Single.seeded(config, None)
        self._referee = common.Referee(strict)
        self.game = Game(self._batch)
        self.metadata = {**self.metadata, "name": config.name}
        self.render_mode = common.check_render_mode(render_mode)
        self.possible_agents = list(config.seat_names)
        self.agents: list[str] = []
        self.observation_spaces = {a: common.observation_space(config) for a in config.seat_names}
        self.action_spaces = {a: spaces.Discrete(len(config.actions)) for a in config.seat_names}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._batch.rekey(self._batch.rows, seed_keys(seed))
        self._batch.deal()
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("no game is in progress; call reset()")
        game, batch = self.game, self._batch
        if game.is_over:
            self._was_dead_step(action)
            return
        self._referee.play(batch, action_number(game, action))
        if game.is_over:
            self.rewards = game.returns
            self._cumulative_rewards = game.returns
            self.terminations = dict.fromkeys(self.agents, True)
            if batch.forfeited[0]:
                self.infos[self.agent_selection] = {"illegal_action": True}
        self._select()

    def observe(self, agent: str) -> Observation:
        self._require_deal()
        return self.game.observe(agent)

    def render(self) -> common.Frame:
        """The view of the selected agent."""
        self._require_deal()
        return common.render(self.game, self.agent_selection, self.render_mode)

    def close(self) -> None:
        """There is nothing to release; PettingZoo wants the method beside `render`."""

    def _select(self) -> None:
        self.agent_selection = self.possible_agents[self._batch.movers.item()]
        if self.render_mode == "human":
            self.render()

    def _require_deal(self) -> None:
        if not self._batch.history:
            raise ResetNeeded("no game has been dealt; call reset()")
