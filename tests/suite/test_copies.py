"""Seeds, clones, copies and pickles."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence

import ot_envs
from tests.suite.games import NAMES, any_legal, env_id, every_game, every_game_of_several_seats
from tests.support import fingerprint, random_walk, run_python

every_way_to_copy = pytest.mark.parametrize(
    "duplicate",
    [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))],
    ids=["deepcopy", "pickle"],
)


def under_way(name):
    *_, game = random_walk(ot_envs.new_game(name, seed=5), limit=2)
    assert not game.is_over
    return game


def rest_of(game):
    *_, game = random_walk(game, limit=200)
    return game.log()


@every_game
def test_a_clone_has_the_same_future_unless_reseeded(name):
    game = under_way(name)
    before = fingerprint(game)
    assert len({tuple(rest_of(game.clone(seed=seed))) for seed in range(5)}) > 1
    assert rest_of(game.clone(seed=1)) == rest_of(game.clone(seed=1))
    future = rest_of(game.clone())
    assert fingerprint(game) == before
    assert rest_of(game) == future


def test_another_process_deals_the_same_games_and_continues_their_pickles():
    code = """
import pickle, sys, gymnasium
from tests.suite.test_copies import rest_of, under_way
sent = pickle.load(sys.stdin.buffer)
dealt = [under_way(name) for name in sys.argv[1:]]
pickle.dump([list(map(rest_of, games)) for games in (sent, dealt)], sys.stdout.buffer)
"""
    games = [under_way(name) for name in NAMES]
    continued, dealt = pickle.loads(run_python(code, *NAMES, stdin=pickle.dumps(games)).stdout)
    assert continued == dealt == list(map(rest_of, games))


@every_game
def test_the_env_deals_the_game_of_its_seed(name):
    env = gym.make(env_id(name), seat="all")
    env.reset(seed=9)
    assert fingerprint(env.game) == fingerprint(ot_envs.new_game(name, seed=9))
    env.reset()
    assert fingerprint(env.game) != fingerprint(ot_envs.new_game(name, seed=9))


@every_game
@every_way_to_copy
def test_a_copied_env_continues_on_its_own(name, duplicate):
    def rest(env):
        rng, steps = np.random.default_rng(0), []
        while not env.game.is_over and len(steps) < 50:
            steps.append(env.step(any_legal(env.action_masks(), rng)))
        return steps, env.game.log(), env.reset()

    env = gym.make(env_id(name))
    env.reset(seed=5)
    env.step(np.flatnonzero(env.action_masks())[0])
    assert data_equivalence(rest(duplicate(env)), rest(env), exact=True)


@every_game
@every_way_to_copy
def test_a_copied_vector_env_continues_on_its_own(name, duplicate):
    def rest(envs):
        rng = np.random.default_rng(0)
        return [envs.step(ot_envs.sample_actions(envs.action_masks(), rng)) for _ in range(30)]

    envs = gym.make_vec(env_id(name), num_envs=3)
    envs.reset(seed=5)
    rest(envs)
    assert data_equivalence(rest(duplicate(envs)), rest(envs), exact=True)


@every_game_of_several_seats
@every_way_to_copy
def test_a_copied_aec_env_continues_on_its_own(name, duplicate):
    def rest(env):
        steps = []
        for agent in env.agent_iter(50):
            seen, reward, over, _, _ = env.last()
            steps.append((agent, seen, reward))
            env.step(None if over else np.flatnonzero(seen["action_mask"])[-1])
        return steps

    env = pettingzoo.make("aec", env_id(name))
    env.reset(seed=5)
    env.step(env.game.legal_actions()[0])
    assert data_equivalence(rest(duplicate(env)), rest(env), exact=True)
