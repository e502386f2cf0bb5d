"""The native batch as a Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ot_envs import InputError
from ot_envs.adapters import rendering
from ot_envs.adapters.host import NO_GAME, Host, check_step_limit
from ot_envs.adapters.observer import Observer
from ot_envs.adapters.seating import ALL, Opponent, Opponents, Seating, SeatingPlan
from ot_envs.adapters.settings import HostedBatch, exclusive
from ot_envs.config.numbers import plain_number
from ot_envs.engine.arrays import check_actions, check_rows
from ot_envs.engine.batch import Batch, Timestep, check_size
from ot_envs.engine.config import Config, configure
from ot_envs.engine.kernels import Flags, Ints, Masks, Observations
from ot_envs.engine.seeds import check_seed, purpose_keys

Info = dict[str, Any]
Step = tuple[Any, NDArray[np.float32], Flags, list[Info]]


def make_sb3_env(
    game: str,
    num_envs: int,
    *,
    seat: str | None = None,
    opponent: Opponent = None,
    seed: int | None = None,
    planes: bool = False,
    strict: bool = False,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    **options: Any,
) -> VecEnv:
    """Many games as a Stable-Baselines3 `VecEnv`, with the masks where MaskablePPO looks for them.

    `set_options` changes the game's options from each env's next deal, and
    `set_attr("opponent", player)` changes the opponent at once.

    Args:
        game: A name from `game_names()`, or an env id.
        num_envs: How many games are played at once.
        seat: The seat that learns; by default the first. "all" needs seats that share one side.
        opponent: A player for the other seats, or `{seat: player}`. The default plays at random.
        seed: Decides every game, unless the model seeds the env itself.
        planes: Observations are a dict of "observation" and "planes", for "MultiInputPolicy".
        strict: An illegal action raises `InputError`, where it would otherwise forfeit.
        render_mode: "ansi", "human" or "rgb_array".
        max_episode_steps: Truncate an episode after this many of the learner's steps.
        **options: The game's options, and `pack`.

    Returns:
        An env whose observations are float32 of shape (envs, features), for "MlpPolicy".

    Example:
        >>> env = ot_agents.make_sb3_env("hvt-duel", 4, seat="hvt", opponent="scripted", seed=0)
        >>> seen = env.reset()
        >>> seen, rewards, dones, infos = env.step(env.action_masks().argmax(axis=1))
    """
    return BatchVecEnv(
        [Matchup(configure(game, options), seat, opponent)],
        num_envs,
        seed,
        planes=planes,
        strict=strict,
        render_mode=render_mode,
        max_episode_steps=max_episode_steps,
    )


class Matchup(NamedTuple):
    config: Config
    seat: str | None  # the learner's
    opponent: Opponent
    share: float = 1  # of the envs, against the other matchups' shares


class BatchVecEnv(HostedBatch, VecEnv):
    """Two seeds share no episode, and no seed deals one that evaluation does.

    The matchups' games follow one rulebook. `parts` has each one's envs.
    """

    def __init__(
        self,
        matchups: Sequence[Matchup],
        num_envs: int,
        seed: int | None,
        purpose: str = "train",
        *,
        planes: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        config = matchups[0].config
        observer = Observer(config, planes=planes)
        num_envs = check_size("num_envs", num_envs, config, observer.planes_bytes)
        limit = check_step_limit("max_episode_steps", max_episode_steps)
        self._purpose, self._born = purpose, time.time()
        self.parts = _split(num_envs, matchups)
        counts = [part.stop - part.start for part in self.parts]
        plan = SeatingPlan.of(map(_seating, matchups), counts)
        batch = Batch.of(config, purpose_keys(check_seed(seed), purpose, 0, num_envs))
        host = Host(batch, plan, strict, limit)
        self._set_up(host, observer, render_mode, max_episode_steps=limit)
        super().__init__(num_envs, self._space(), spaces.Discrete(len(config.actions)))
        self.metadata = rendering.metadata()

    @property
    def batch(self) -> Batch:
        """Every env's game, under the first env's config."""
        return self._host.batch

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        return super().seed(None if seed is None else check_seed(seed))

    @exclusive
    def set_options(self, options: list[Info] | Info | None = None) -> None:
        """From each env's next deal, whether `reset` or the end of its game brings it."""
        if options is None or isinstance(options, Mapping):
            self._change(self.batch.rows, options)
        elif isinstance(options, list | tuple) and len(options) == self.num_envs:
            self._change_each(options)
        else:
            raise InputError(f"options are a dict, or a list of {self.num_envs} dicts")

    @exclusive
    def reset(self) -> Any:
        host, rows = self._host, self.batch.rows
        if (seed := self._seeds[0]) is not None:
            host.rekey(rows, purpose_keys(seed, self._purpose, 0, self.num_envs))
        self._reset_seeds()
        return self._deal(rows, host.new_timestep())

    @exclusive
    def step(self, actions: NDArray[Any]) -> Step:
        self.step_async(actions)
        return self.step_wait()

    @exclusive
    def step_async(self, actions: NDArray[Any]) -> None:
        if not self._host.has_dealt:
            raise ResetNeeded(NO_GAME)
        self._actions = check_actions(actions, self.num_envs, self._observer.actions)

    @exclusive
    def step_wait(self) -> Step:
        timestep, rewards, dones = self._advance(self._actions)
        rows = np.flatnonzero(dones)
        infos = self._infos(rows, timestep)
        return self._deal(rows, timestep), rewards, dones, infos

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> Any:
        if method_name == "action_masks" and indices is None:  # asked at every step
            return self.action_masks()
        return self._call(method_name, self._rows(indices), args, kwargs)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._get(attr_name, self._rows(indices).tolist())

    def has_attr(self, attr_name: str) -> bool:
        try:
            self._get(attr_name, [])
        except AttributeError:
            return False
        return True

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        rows = self._rows(indices)
        self._set(attr_name, rows, [value] * len(rows))

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False] * len(self._rows(indices))

    @exclusive
    def get_images(self) -> Sequence[Any]:
        return [self._frame_of(row, "rgb_array") for row in range(self.num_envs)]

    @exclusive
    def close(self) -> None:
        """Tell the opponents that the games in play are abandoned."""
        self._host.tell_ended(self.batch.rows)

    def _shared_members(self) -> dict[str, Any]:
        names = "observation_space", "action_space", "metadata"
        return {name: getattr(self, name) for name in names} | {"spec": None}

    def _rows(self, indices: VecEnvIndices) -> Ints:
        if indices is None:
            return self.batch.rows
        given = plain_number(indices)
        return check_rows([given] if isinstance(given, int) else list(given), self.num_envs)

    def _space(self) -> spaces.Space[Any]:
        numbers = spaces.Box(self.batch.config.kernels.lows, 1.0)
        if not self._observer.planes:
            return numbers
        return spaces.Dict(observation=numbers, planes=self._observer.planes_space())

    def _advance(self, actions: Ints) -> tuple[Timestep, NDArray[np.float32], Flags]:
        timestep = self._host.new_timestep()
        self._host.step(actions, timestep)
        dones = timestep.ended | self._host.truncated()
        return timestep, timestep.rewards.astype(np.float32), dones

    def _deal(self, rows: Ints, timestep: Timestep) -> Any:
        self._host.deal(rows, timestep)
        if self.render_mode == "human":
            self.render()
        return self._shown(self.batch.rows, timestep.observations, timestep.masks)

    def _shown(self, rows: Ints, observations: Observations, masks: Masks) -> Any:
        if not self._observer.planes:
            return observations
        return {"observation": observations, "planes": self._host.planes(rows)}

    def _infos(self, rows: Ints, timestep: Timestep) -> list[Info]:
        """What a `DummyVecEnv` of monitored envs gives, where `rows` have finished."""
        infos: list[Info] = [
            {"TimeLimit.truncated": False, "illegal_action": False} for _ in range(self.num_envs)
        ]
        if not len(rows):
            return infos
        last = self._shown(rows, timestep.observations[rows], timestep.masks[rows])
        if self._observer.planes:
            last = [
                dict(zip(last, parts, strict=True)) for parts in zip(*last.values(), strict=True)
            ]
        elapsed = round(time.time() - self._born, 6)
        columns = timestep.ended, timestep.rewards, self._host.lengths(), self.batch.forfeited
        for row, seen, over, reward, length, forfeited in zip(
            rows.tolist(), last, *(column[rows].tolist() for column in columns), strict=True
        ):
            infos[row] = {
                "terminal_observation": seen,
                "TimeLimit.truncated": not over,
                "is_success": reward > 0,
                "illegal_action": forfeited,
                "episode": {"r": reward, "l": length, "t": elapsed},  # only the last step is paid
            }
        return infos


def _seating(matchup: Matchup) -> Seating:
    config = matchup.config
    seating = Seating(config, matchup.seat, Opponents.load(matchup.opponent))
    if seating.plays_all and len({seat.side for seat in config.seats}) > 1:
        raise InputError(
            f"SB3 learns one side's return, so seat={ALL!r} will not do; "
            f"choose from: {', '.join(config.seat_names)}"
        )
    return seating


def _split(num_envs: int, matchups: Sequence[Matchup]) -> list[slice]:
    """Each matchup gets one env, and its share of the rest."""
    if num_envs < len(matchups):
        raise InputError(f"num_envs {num_envs} is too few for {len(matchups)} games and seats")
    shares = np.cumsum([0, *(matchup.share for matchup in matchups)])
    edges = np.arange(len(shares)) + np.rint((num_envs - len(matchups)) * shares / shares[-1])
    return [slice(*pair) for pair in pairwise(edges.astype(int).tolist())]
