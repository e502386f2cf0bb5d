"""Our games under a random legal policy, through the public interfaces."""

from itertools import count
from random import choice
from typing import Any

import gymnasium as gym
import numpy as np
import pettingzoo

import ot_envs
from ot_envs.engine.seeds import seed_keys
from ot_envs.registry import find_game

from .timing import Contestant

RULEBOOKS = ("hvt", "operators", "phobos", "tactics")
OPTIONS = {"operators": {"mode": "elite"}}  # two against two

_SETTLED_ENVS, _SETTLING_STEPS = 512, 300


def make_batch(name: str, size: int, **settings: Any) -> Any:
    """A vector env that plays every seat, with its games spread over all of their phases.

    Playing a huge batch that far would take minutes, so it repeats a small one, with new dice.
    """
    game = find_game(name)
    settings |= OPTIONS.get(name, {}) | {"seat": None if game.solo else "all"}
    small, envs = (gym.make_vec(game.id, n, **settings) for n in (min(size, _SETTLED_ENVS), size))
    small.reset(seed=0)
    for _ in range(_SETTLING_STEPS):
        small.step(ot_envs.sample_actions(small.action_masks(), small.np_random))
    envs.reset(seed=0)
    few, many = (each._host.batch for each in (small, envs))  # noqa: SLF001 (users never need this)
    many.slots.view(np.uint8).reshape(size // small.num_envs, -1)[:] = few.slots.view(np.uint8)
    many.reseed(seed_keys(1, size))
    return envs


def batch(name: str, size: int, *, copy: bool = False, threads: int = 1) -> Contestant:
    envs, rng = make_batch(name, size, copy=copy, threads=threads), np.random.default_rng(0)
    masks = envs.action_masks()
    resetting = np.count_nonzero(~masks.any(axis=1))

    def play() -> int:
        nonlocal masks, resetting
        seen, _, over, _, _ = envs.step(ot_envs.sample_actions(masks, rng, threads=threads))
        decisions = size - resetting
        masks, resetting = seen["action_mask"], np.count_nonzero(over)
        return int(decisions)

    features = envs.single_observation_space["observation"].shape[0]
    return Contestant(play, features, f"{size:,} envs")


def single(name: str, games: int = 20) -> Contestant:
    env: Any = gym.make(find_game(name).id)

    def play() -> int:
        decisions = 0
        for _ in range(games):
            seen, over = env.reset()[0], False
            while not over:
                seen, _, over, _, _ = env.step(choice(seen["action_mask"].nonzero()[0].tolist()))
                decisions += 1
        return decisions

    return Contestant(play, env.observation_space["observation"].shape[0])


def aec(id: str, games: int = 10) -> Contestant:
    """Any PettingZoo game with masks: the peer runs in this same loop."""
    env = pettingzoo.make("aec", id)

    def play() -> int:
        decisions = 0
        for _ in range(games):
            env.reset()
            for _agent in env.agent_iter():
                seen, _, over, _, _ = env.last()
                env.step(None if over else choice(seen["action_mask"].nonzero()[0].tolist()))
                decisions += not over
        return decisions

    return Contestant(play, env.observation_space(env.possible_agents[0])["observation"].shape[0])


def game(name: str, games: int = 20) -> Contestant:
    seeds = count()

    def play() -> int:
        decisions = 0
        for _ in range(games):
            state = ot_envs.new_game(name, seed=next(seeds))
            while not state.is_over:
                state.observe()
                state.apply(choice(state.legal_actions()))
                decisions += 1
        return decisions

    return Contestant(play, len(ot_envs.new_game(name).features))
