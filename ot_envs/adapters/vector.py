"""Any game as a Gymnasium vector environment, stepped in one compiled call."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv

from ot_envs.config.names import words
from ot_envs.engine.arrays import as_array, check_actions
from ot_envs.engine.batch import Batch, Timestep, check_size
from ot_envs.engine.config import configure
from ot_envs.engine.kernels import Flags, Ints, Rewards
from ot_envs.engine.keys import Keys
from ot_envs.engine.seeds import check_seed, seed_key, seed_keys
from ot_envs.engine.threads import check_threads
from ot_envs.errors import InputError, unknown

from . import rendering
from .gym_members import GymnasiumEnv
from .host import NO_GAME, Host, check_step_limit
from .observer import Observer, batched
from .seating import Opponent, Opponents, Seating, SeatingPlan
from .settings import HostedBatch, exclusive

Info = dict[str, Any]
_SAME_STEP, _DISABLED = AutoresetMode.SAME_STEP, AutoresetMode.DISABLED  # slow to look up


class GameVectorEnv(GymnasiumEnv, HostedBatch, VectorEnv[Any, Any, Any]):
    """Many games as one Gymnasium vector env. `gymnasium.make_vec` gives it.

    It equals, step for step, a `SyncVectorEnv` of `GameEnv`s with the same arguments.

    Args:
        game: A name from `game_names()`, or an env id.
        num_envs: How many games are played at once.
        seat, opponent, flat, planes, strict, render_mode, widths: As in `GameEnv`.
        max_episode_steps: Truncate an episode after this many of your steps.
        autoreset_mode: "NextStep", "SameStep" or "Disabled".
        copy: If False, each step writes over the observations and masks that the last returned.
        threads: How many threads share each step's games. It changes no result.
        **options: The game's options, and `pack`.

    Example:
        >>> envs = gym.make_vec("ot_envs/HVT-v0", num_envs=8)
        >>> seen, info = envs.reset(seed=0)
        >>> seen, rewards, *_ = envs.step(seen["action_mask"].argmax(axis=1))
        >>> rewards.shape
        (8,)
    """

    max_episode_steps: int | None

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        seat: str | None = None,
        opponent: Opponent = None,
        flat: bool = False,
        planes: bool = False,
        strict: bool = False,
        render_mode: str | None = None,
        widths: Sequence[int] | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        threads: int = 1,
        **options: Any,
    ) -> None:
        config, seed = configure(game, options), check_seed(None)
        observer = Observer(config, flat, planes, widths)
        self.num_envs = check_size("num_envs", num_envs, config, observer.planes_bytes)
        self._mode = _autoreset_mode(autoreset_mode)
        limit = check_step_limit("max_episode_steps", max_episode_steps)
        seating = Seating(config, seat, Opponents.load(opponent))
        batch = Batch.of(config, seed_keys(seed, self.num_envs), threads=check_threads(threads))
        host = Host(batch, SeatingPlan.of([seating], [self.num_envs]), strict, limit)
        self._set_up(
            host,
            observer,
            render_mode,
            max_episode_steps=limit,
            autoreset_mode=self._mode,
            copy=copy,
            threads=batch.threads,
        )
        self._set_spaces()
        self.metadata = {**rendering.metadata(), "autoreset_mode": self._mode}
        self._reused = None if copy else host.new_timestep()
        self._seats_paid = len(config.seats) if seating.plays_all else 0
        self._everyone = np.ones(self.num_envs, np.bool_)
        super().reset(seed=seed)  # so that `np_random_seed` deals these games again

    @exclusive
    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """Deal a game in every env, or in some.

        Args:
            seed: Env `i` gets `seed + i`. A list gives each env its own seed, or None.
            options: As in `GameEnv.reset`. With `reset_mask`, a boolean for each env, only those
                envs are reset, and only they take the options.

        Returns:
            The observations and the info.

        Example:
            >>> envs = gym.make_vec("ot_envs/HVT-v0", num_envs=2)
            >>> _ = envs.reset(seed=0)
            >>> _ = envs.reset(options={"reset_mask": [False, True], "difficulty": "easy"})
            >>> envs.get_attr("difficulty")
            ('medium', 'easy')
        """
        host, chosen = self._host, self._everyone
        if isinstance(options, Mapping) and "reset_mask" in options:
            options = dict(options)
            chosen = self._reset_mask(options.pop("reset_mask"))
        rows = np.flatnonzero(chosen)
        if isinstance(seed, Sequence) or getattr(seed, "ndim", 0) > 0:
            seeded = self._listed_keys(seed, rows)
            self._change(rows, options)
            host.rekey(*seeded)
        else:
            seed = None if seed is None else check_seed(seed)
            self._change(rows, options)
            super().reset(seed=seed)
            if (seed := self._seed_to_deal(seed)) is not None:
                host.rekey(rows, seed_keys(seed, self.num_envs)[rows])
        timestep = self._new_timestep()
        host.deal(rows, timestep)
        if len(rows) < self.num_envs:
            host.look(np.flatnonzero(~chosen), timestep)
        return self._show(timestep), self._info(timestep, chosen)

    @exclusive
    def step(self, actions: Any) -> tuple[Any, Rewards, Flags, Flags, Info]:
        """Play an action in each env, and the opponents' replies.

        Args:
            actions: Whole numbers of shape (envs,), from NumPy, torch or a list.

        Returns:
            The observations; the rewards, terminations and truncations, each of shape (envs,); and
            the info.

        Example:
            >>> envs = gym.make_vec("ot_envs/HVT-v0", num_envs=2, max_episode_steps=1)
            >>> seen, info = envs.reset(seed=0)
            >>> envs.step(seen["action_mask"].argmax(axis=1))[3].tolist()
            [True, True]
        """
        host, mode = self._host, self._mode
        if not host.has_dealt:
            raise ResetNeeded(NO_GAME)
        if mode is _DISABLED and host.finished().any():
            raise ResetNeeded(
                "an episode is over; call reset(options={'reset_mask': terminated | truncated})"
            )
        checked = check_actions(actions, self.num_envs, self._observer.actions)
        timestep = self._new_timestep()
        host.step(checked, timestep)
        rewards, over, truncated = timestep.rewards, timestep.ended, host.truncated()

        ending: Info = {}
        if mode is _SAME_STEP and (finished := over | truncated).any():
            rewards, ending = rewards.copy(), self._ending(timestep, finished)
            host.deal(np.flatnonzero(finished), timestep)
            timestep.returns.fill(0)
        info = self._info(timestep, self._everyone) | ending
        return self._show(timestep), rewards, over, truncated, info

    @exclusive
    def render(self) -> Any:
        """Each env's `GameEnv.render`, in a tuple."""
        return tuple(map(self._frame_of, range(self.num_envs)))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each env's result for a method, or its value of an attribute.

        Args:
            name: "action_masks", "render", "game" (a copy), a space, or any argument or option.
            *args, **kwargs: The method's.

        Example:
            >>> envs = gym.make_vec("ot_envs/HVT-v0", num_envs=2)
            >>> _ = envs.reset(seed=0)
            >>> [game.to_move for game in envs.call("game")]
            ['operators', 'operators']
        """
        return tuple(self._call(name, self._host.batch.rows, args, kwargs))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The same as `call`, with no arguments."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Change a setting: an opponent at once, and an option from each env's next deal.

        Args:
            name: "opponent", "pack", one of the game's options, "strict" or "render_mode".
            values: One value for all the envs, or a list or tuple with one for each.

        Example:
            >>> envs = gym.make_vec("ot_envs/HVTDuel-v0", num_envs=2)
            >>> envs.set_attr("opponent", ["random", "scripted"])
        """
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise InputError(f"{len(values)} values of {name} were given for {self.num_envs} envs")
        self._set(name, self._host.batch.rows, values)

    @exclusive
    def close_extras(self, /, **kwargs: Any) -> None:
        """Tell the opponents that the games in play are abandoned."""
        self._host.tell_ended(self._host.batch.rows)

    def _set_spaces(self) -> None:
        self.single_observation_space = self._observer.space()
        self.single_action_space = spaces.Discrete(self._observer.actions)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = spaces.MultiDiscrete(np.full(self.num_envs, self._observer.actions))

    def _shared_members(self) -> dict[str, Any]:
        return {
            "observation_space": self.single_observation_space,
            "action_space": self.single_action_space,
            "metadata": rendering.metadata(),
            "spec": self.spec,
        }

    def _reset_mask(self, given: Any) -> Flags:
        chosen = as_array("reset_mask value", given)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(
                f"reset_mask is {self.num_envs} booleans, not {chosen.shape} of {chosen.dtype}"
            )
        if not (self._host.has_dealt or chosen.all()):
            raise ResetNeeded("the first reset() must reset every env")
        return chosen

    def _listed_keys(self, seeds: Any, rows: Ints) -> tuple[Ints, Keys]:
        """Those of `rows` that have a seed, and their keys."""
        if len(seeds) != self.num_envs:
            raise InputError(f"{len(seeds)} seeds were given for {self.num_envs} envs")
        keys = {row: seed_key(seeds[row]) for row in rows.tolist() if seeds[row] is not None}
        return np.array(list(keys), np.int64), np.array(list(keys.values()), np.uint64)

    def _new_timestep(self) -> Timestep:
        if self._reused is None:
            return self._host.new_timestep(self._seats_paid)
        return Timestep.around(self._reused.observations, self._reused.masks, self._seats_paid)

    def _show(self, timestep: Timestep) -> Any:
        host, observer = self._host, self._observer
        if self.render_mode == "human":
            self.render()
        planes = host.planes(host.batch.rows) if observer.planes else None
        return observer.pack(timestep.observations, timestep.masks, planes)

    def _info(self, timestep: Timestep, present: Flags) -> Info:
        """Gymnasium's form: an array for each key, and under `_key` the envs that have it."""
        host, observer = self._host, self._observer
        if host.referee.has_seen_forfeit:
            values: Info = {"illegal_action": host.batch.forfeited.copy()}
        else:  # spares a visit to every slot
            values = {"illegal_action": np.zeros(self.num_envs, np.bool_)}
        if self._seats_paid:
            values["to_move"], values["rewards"] = timestep.to_move, timestep.returns
        if observer.flat:
            values["action_mask"] = timestep.masks[:, : observer.actions]
        info: Info = {}
        for key, value in values.items():
            if present is not self._everyone:
                value = value.copy()
                value[~present] = 0
            info[key], info[f"_{key}"] = value, present.copy()
        return info

    def _ending(self, timestep: Timestep, finished: Flags) -> Info:
        rows, observer = np.flatnonzero(finished), self._observer
        planes = self._host.planes(rows) if observer.planes else [None] * len(rows)
        last = zip(rows, timestep.observations[rows], timestep.masks[rows], planes, strict=True)
        final = np.full(self.num_envs, None, object)
        for row, observation, mask, its_planes in last:
            final[row] = observer.pack(observation, mask, its_planes)
        return {
            "final_obs": final,
            "_final_obs": finished.copy(),
            "final_info": self._info(timestep, finished),
            "_final_info": finished.copy(),
        }


def _autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    for mode in AutoresetMode:
        if given is mode or "".join(words(str(given))) == mode.value.lower():
            return mode
    raise unknown("autoreset_mode", given, [mode.value for mode in AutoresetMode])
