"""Any game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from ot_envs.engine.batch import TWO_THREADS
from ot_envs.engine.config import configure
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Flags
from ot_envs.engine.seeds import check_seed, seed_keys
from ot_envs.errors import InputError

from . import rendering
from .gym_members import GymnasiumEnv
from .observer import Observer
from .seating import Opponent, Opponents, Seating
from .settings import exclusive
from .single_host import SingleHost

Info = dict[str, Any]


class GameEnv(GymnasiumEnv, gymnasium.Env[Any, Any]):
    """One game as a Gymnasium env, in which you play one seat or all. `gymnasium.make` gives it.

    Each argument can be read as an attribute. `opponent`, `strict`, `render_mode`, `pack` and the
    game's options can be assigned too.

    Args:
        game: A name from `game_names()`, or an env id.
        seat: The seat that you play; by default the first. With "all" you play every seat, and info
            has `to_move` and `rewards`.
        opponent: A player for the other seats, or `{seat: player}`. The default plays at random.
        flat: The observation is the bare array, and the mask is `info["action_mask"]`.
        planes: The observation also has "planes": uint8 of shape (channels, height, width).
        strict: An illegal action raises `InputError`, where it would otherwise forfeit.
        render_mode: "ansi", "human" or "rgb_array".
        widths: Show only the first so many features and actions.
        **options: The game's options, and `pack`.

    Example:
        >>> env = gym.make("ot_envs/HVTDuel-v0", seat="operators", opponent="scripted")
        >>> seen, info = env.reset(seed=0)
        >>> seen, reward, terminated, truncated, info = env.step(seen["action_mask"].argmax())
    """

    metadata = rendering.metadata()
    _host: SingleHost

    def __init__(
        self,
        game: str,
        *,
        seat: str | None = None,
        opponent: Opponent = None,
        flat: bool = False,
        planes: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
        widths: Sequence[int] | None = None,
        **options: Any,
    ) -> None:
        config, seed = configure(game, options), check_seed(None)
        observer = Observer(config, flat, planes, widths)
        host = SingleHost.of(Seating(config, seat, Opponents.load(opponent)), seed, strict)
        self._set_up(host, observer, render_mode)
        self._set_spaces()
        self._timestep = host.new_timestep()
        super().reset(seed=seed)  # so that `np_random_seed` deals these games again

    @property
    def game(self) -> Game:
        """The game in play. Assign one that waits for your seat, to play on from a copy of it.

        Example:
            >>> env = gym.make("ot_envs/HVT-v0").unwrapped
            >>> seen, info = env.reset(seed=0)
            >>> kept = env.game.clone()
            >>> _ = env.step(seen["action_mask"].argmax())
            >>> env.game = kept
        """
        return self._host.game

    @game.setter
    @exclusive
    def game(self, game: Game) -> None:
        self._host.restore(game)

    @exclusive
    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Deal a game, and play the opponent's moves up to your first.

        Args:
            seed: Decides this game, and those of later resets that give none.
            options: The game's options, `pack` or `opponent`. They last until they are changed.

        Returns:
            The observation and the info.

        Example:
            >>> env = gym.make("ot_envs/HVT-v0")
            >>> seen, info = env.reset(seed=0, options={"difficulty": "hard"})
            >>> env.unwrapped.difficulty
            'hard'
        """
        host, rows = self._host, self._host.batch.rows
        seed = None if seed is None else check_seed(seed)
        self._change(rows, options)
        super().reset(seed=seed)
        if (seed := self._seed_to_deal(seed)) is not None:
            host.rekey(rows, seed_keys(seed))
        host.deal(rows, self._timestep)
        return self._show()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Play an action, and the opponent's replies.

        Args:
            action: A number or a name, as in `Game.apply`.

        Returns:
            The observation, the reward, whether the game has ended, False, and the info.

        Example:
            >>> env = gym.make("ot_envs/HVT-v0")
            >>> seen, info = env.reset(seed=0)
            >>> env.step(seen["action_mask"].argmax())[-1]
            {'illegal_action': False}
        """
        host, timestep = self._host, self._timestep
        if not host.lock.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            is_over = host.play(action, timestep)
            observation, info = self._show()
            if not is_over:
                return observation, 0.0, False, False, info
            info["illegal_action"] = host.batch.forfeited.item()
            return observation, timestep.rewards.item(), True, False, info
        finally:
            host.lock.release()

    def action_masks(self) -> Flags:
        """The legal actions, where MaskablePPO looks for them.

        Returns:
            Booleans of shape (actions,).
        """
        mask: Flags = self._host.batch.mask[: self._observer.actions].astype(np.bool_)
        return mask

    @exclusive
    def render(self) -> Any:
        """Your seat's view: as text, printed, or as uint8 pixels of shape (height, width, 3)."""
        self._require_deal()
        seating = self._host.seating
        seat = None if seating.plays_all else seating.seat
        return rendering.render(self.game, seat, self.render_mode)

    @exclusive
    def close(self) -> None:
        """Tell the opponent that the game in play is abandoned."""
        self._host.tell_ended(self._host.batch.rows)

    def _set_spaces(self) -> None:
        self.observation_space = self._observer.space()
        self.action_space = gymnasium.spaces.Discrete(self._observer.actions)

    def _show(self) -> tuple[Any, Info]:
        host, observer = self._host, self._observer
        batch = host.batch
        if self.render_mode == "human":
            self.render()
        mask = batch.mask.copy()
        planes = host.planes(batch.rows)[0] if observer.planes else None
        # Every info has the same keys, which recorders such as Minari's rely on.
        info: Info = {"illegal_action": False}
        if host.seating.plays_all:
            info["to_move"], info["rewards"] = batch.to_move.item(), batch.returns()[0]
        if observer.flat:
            info["action_mask"] = mask[: observer.actions] if observer.narrow else mask
        return observer.pack(self._timestep.observations[0].copy(), mask, planes), info
