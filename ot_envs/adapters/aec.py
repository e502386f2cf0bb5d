"""Any game as a PettingZoo AEC environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ot_envs.engine.batch import TWO_THREADS, UNSEEN
from ot_envs.engine.config import configure
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Observation
from ot_envs.engine.seeds import seed_keys
from ot_envs.errors import InputError

from . import rendering
from .host import NO_GAME, check_step_limit
from .observer import Observer
from .seating import ALL, Opponents, Seating
from .settings import HostedEnv, exclusive
from .single_host import SingleHost

_UNSEEN = tuple(UNSEEN)  # a plain tuple is the quicker to unpack


class GameAECEnv(HostedEnv, AECEnv):  # type: ignore[misc]
    """One game as a PettingZoo env, with an agent for each seat. `pettingzoo.make` gives it.

    An agent may be selected many times in a row.

    Args:
        game: A name from `game_names()`, or an env id.
        planes, strict, render_mode: As in `GameEnv`.
        max_cycles: Truncate a game after this many moves for each seat, whichever seats made them.
        **options: The game's options, and `pack`.

    Example:
        >>> import pettingzoo
        >>> env = pettingzoo.make("aec", "ot_envs/HVTDuel-v0")
        >>> env.reset(seed=0)
        >>> seen, reward, terminated, truncated, info = env.last()
        >>> env.step(seen["action_mask"].argmax())
    """

    metadata: dict[str, Any] = {**rendering.metadata(), "is_parallelizable": False}  # noqa: RUF012
    _host: SingleHost

    def __init__(
        self,
        game: str,
        *,
        planes: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        config = configure(game, options)
        observer, seats = Observer(config, planes=planes), config.seat_names
        cycles = check_step_limit("max_cycles", max_cycles)
        self._max_moves = cycles and cycles * len(seats)
        self.metadata = {**self.metadata, "name": config.name}
        self.possible_agents = list(seats)
        self.observation_spaces = {agent: observer.space() for agent in seats}
        self.action_spaces = {agent: spaces.Discrete(observer.actions) for agent in seats}
        lows = np.pad(np.tile(config.kernels.lows, len(seats)), (0, len(seats)))
        self.state_space = spaces.Box(lows, 1.0, dtype=np.float32)
        self.agent_selection: str = seats[0]
        self._seat_agents([])
        host = SingleHost.of(Seating(config, ALL, Opponents.load(None)), None, strict)
        self._set_up(host, observer, render_mode, max_cycles=cycles)

    @property
    def game(self) -> Game:
        """The game in play. Assign one to play on from a copy of it."""
        return self._host.game

    @game.setter
    @exclusive
    def game(self, game: Game) -> None:
        self._host.restore(game)
        self._seat_agents(self.possible_agents)
        self._follow_game(self.game.is_over)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """An agent's observation space, which is the same for every seat."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """An agent's action space, which is the same for every seat."""
        return self.action_spaces[agent]

    @exclusive
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game.

        Args:
            seed: Decides this game, and those of later resets that give none.
            options: The game's options, and `pack`. They last until they are changed.
        """
        host, rows = self._host, self._host.batch.rows
        keys = None if seed is None else seed_keys(seed)
        self._change(rows, options)
        if keys is not None:
            host.rekey(rows, keys)
        host.deal(rows, UNSEEN)
        self._seat_agents(self.possible_agents)
        self._follow_game(self.game.is_over)

    def step(self, action: Any) -> None:
        """Play the selected agent's action.

        Args:
            action: A number or a name, as in `Game.apply`; None once the agent has finished.
        """
        host = self._host
        if not host.lock.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            if not self.agents:
                raise ResetNeeded(NO_GAME)
            if self.terminations[agent := self.agent_selection] or self.truncations[agent]:
                self._was_dead_step(action)
            else:
                self._follow_game(host.play(action, _UNSEEN))
        finally:
            host.lock.release()

    def observe(self, agent: str) -> Observation:
        """An agent's observation, as in `Game.observe`, and its "planes" if the env has them."""
        host = self._host
        if not host.lock.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            if not self.agents:
                self._require_deal()
            seen = host.game.observe(agent)
            if self.planes:
                seen["planes"] = host.game.planes(agent)
            return seen
        finally:
            host.lock.release()

    @exclusive
    def state(self) -> NDArray[np.float32]:
        """What all the agents know together, secrets included, for a centralised critic.

        Returns:
            Each agent's "observation" in the order of `possible_agents`, and then a 1 for the agent
            to move and a 0 for the others: shape (agents * features + agents,).

        Example:
            >>> import pettingzoo
            >>> env = pettingzoo.make("aec", "ot_envs/HVTDuel-v0")
            >>> env.reset(seed=0)
            >>> env.state() in env.state_space
            True
        """
        self._require_deal()
        batch, seats = self._host.batch, np.arange(len(self.possible_agents))
        return np.concatenate([*map(batch.look, seats.tolist()), seats == batch.to_move.item()])

    @exclusive
    def render(self) -> rendering.Frame:
        """The selected agent's view, as in `GameEnv.render`."""
        self._require_deal()
        return rendering.render(self.game, self.agent_selection, self.render_mode)

    def close(self) -> None:
        """There is nothing to release; PettingZoo wants the method beside `render`."""

    def _seat_agents(self, agents: list[str]) -> None:
        self.agents = agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {"illegal_action": False} for agent in agents}
        self._skip_agent_selection = None  # left over if a game is abandoned among its dead steps

    def _follow_game(self, is_over: bool) -> None:
        """Bring PettingZoo's members up to date with the game."""
        game, batch = self._host.game, self._host.batch
        if (agent := self.possible_agents[batch.movers.item()]) != self.agent_selection:
            self.agent_selection = agent
        if is_over:
            self.rewards, self._cumulative_rewards = game.returns, game.returns
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos[agent] = {"illegal_action": batch.forfeited.item()}
        elif self._max_moves and batch.episodes["moves"].item() >= self._max_moves:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()
