"""Every adapter behind one interface, so that a test can run over them all."""

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest

import ot_agents
from ot_envs.adapters.aec import GameAECEnv
from tests.suite.games import SEVERAL_SEATS, env_id
from tests.support import last_legal


class Face:
    """`step` plays each env's last legal action, and gives the observations after it."""

    size = 1

    def set(self, name, value):
        setattr(self.env, name, value)

    def get(self, name):
        return [getattr(self.env, name)]

    def games(self):
        return self.get("game")

    def legal(self):
        return last_legal({"action_mask": np.atleast_2d(self.env.action_masks())})

    def illegal(self):
        return np.atleast_2d(self.env.action_masks()).argmin(axis=1)

    def play(self, steps):
        return [self.step() for _ in range(steps)]


class Single(Face):
    def __init__(self, name, **settings):
        self.env = gym.make(env_id(name), **settings)

    def reset(self, seed=None, options=None):
        return self.env.reset(seed=seed, options=options)[0]

    def step(self, actions=None):
        seen, _, over, *_ = self.env.step((self.legal() if actions is None else actions)[0])
        return self.reset() if over else seen


class Aec(Face):
    def __init__(self, name, **settings):
        registered = name in SEVERAL_SEATS
        make = lambda: pettingzoo.make("aec", env_id(name), **settings)  # noqa: E731
        self.env = make() if registered else GameAECEnv(name, **settings)

    def reset(self, seed=None, options=None):
        self.env.reset(seed, options)
        return self.env.last()[0]

    def legal(self):
        return self.env.game.legal_actions()[-1:]

    def illegal(self):
        return [self.env.last()[0]["action_mask"].argmin()]

    def step(self, actions=None):
        self.env.step((self.legal() if actions is None else actions)[0])
        return self.reset() if self.env.game.is_over else self.env.last()[0]


class Vector(Face):
    size = 3

    def __init__(self, name, **settings):
        self.env = gym.make_vec(env_id(name), self.size, autoreset_mode="SameStep", **settings)

    def set(self, name, value):
        self.env.set_attr(name, [value] * self.size)

    def get(self, name):
        return list(self.env.get_attr(name))

    def reset(self, seed=None, options=None):
        return self.env.reset(seed=seed, options=options)[0]

    def step(self, actions=None):
        return self.env.step(self.legal() if actions is None else actions)[0]


class Sb3(Vector):
    def __init__(self, name, **settings):
        self.env = ot_agents.make_sb3_env(name, self.size, **settings)

    def set(self, name, value):
        self.env.set_attr(name, value)

    def reset(self, seed=None, options=None):
        self.env.set_options(options)
        if seed is not None:
            self.env.seed(seed)
        return self.env.reset()


every_face = pytest.mark.parametrize("face", [Single, Aec, Vector, Sb3])
every_face_with_opponents = pytest.mark.parametrize("face", [Single, Vector, Sb3])
every_batched_face = pytest.mark.parametrize("face", [Vector, Sb3])
