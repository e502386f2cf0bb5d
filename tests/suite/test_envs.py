"""Masks, rewards, autoreset and rendering, through each adapter."""

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import ot_envs
from tests.suite.games import (
    any_legal,
    env_id,
    every_game,
    every_game_of_several_seats,
    every_seat,
    seats,
)


@every_game
@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("flat", [False, True], ids=["dict-last-seat", "flat-all-seats"])
@pytest.mark.parametrize("limit", [None, 9])
@pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")
def test_the_vector_env_equals_sync_vector_env(name, mode, flat, limit):
    settings = {
        "flat": flat,
        "seat": "all" if flat else seats(name)[-1],
        "max_episode_steps": limit,
    }
    ours = gym.make_vec(env_id(name), 4, autoreset_mode=mode, **settings)
    theirs = gym.make_vec(env_id(name), 4, "sync", {"autoreset_mode": mode}, **settings)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space

    def both(call):
        result, expected = call(ours), call(theirs)
        assert plain(result) == plain(expected)
        seen, info = result[0], result[-1]
        masks = info["action_mask"] if flat else seen["action_mask"]
        shown = info["_action_mask"] if flat else slice(None)
        assert (masks[shown] == ours.action_masks()[shown]).all()
        assert (ours.action_masks() == theirs.call("action_masks")).all()
        return result

    rng, endings = np.random.default_rng(0), 0
    both(lambda envs: envs.reset(seed=11))
    for step in range(40 if limit else 120):
        actions = ot_envs.sample_actions(ours.action_masks(), rng)
        if step % 25 == 24:  # a forfeit ends even the longest game
            actions[step % 4] = np.argmin(ours.action_masks()[step % 4])
        over = np.logical_or(*both(lambda envs, actions=actions: envs.step(actions))[2:4])
        endings += over.sum()
        if mode is AutoresetMode.DISABLED and over.any():
            both(lambda envs, over=over: envs.reset(options={"reset_mask": over.copy()}))
    assert endings >= 3
    both(lambda envs: envs.reset(seed=[3, None, 1, None]))


def plain(value):
    """Nested arrays as something that `==` compares, dtypes included."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple) or getattr(value, "dtype", None) == np.dtype(object):
        return [plain(item) for item in value]
    return value if value is None else (value.dtype, value.shape, value.tobytes())


@every_game
def test_results_are_fresh_arrays_unless_copy_is_off(name):
    for copy in (True, False):
        envs = gym.make_vec(env_id(name), num_envs=2, copy=copy)
        first, _ = envs.reset(seed=0)
        actions = first["action_mask"].argmax(axis=1)
        first["action_mask"][:] = 0  # the env must not rely on what it handed out
        second, *_, info = envs.step(actions)
        assert not info["illegal_action"].any()
        assert np.shares_memory(first["observation"], second["observation"]) != copy


def test_a_single_env_never_writes_over_what_it_returned():
    env = gym.make("ot_envs/HVT-v0")
    first, _ = env.reset(seed=0)
    action, kept = first["action_mask"].argmax(), first["observation"].copy()
    first["action_mask"][:] = 0
    second, *_, info = env.step(action)
    assert info == {"illegal_action": False}
    assert (first["observation"] == kept).all()
    assert (second["observation"] != kept).any()


@every_seat
def test_the_learner_gets_its_true_result_once(name, seat):
    env, rng = gym.make(env_id(name), seat=seat), np.random.default_rng(0)
    for seed in range(8):
        seen, _ = env.reset(seed=seed)
        rewards, over = [], False
        while not over:
            assert env.game.to_move == seat
            assert (seen["action_mask"] == env.action_masks()).all()
            seen, reward, over, truncated, _ = env.step(any_legal(seen["action_mask"], rng))
            rewards.append(reward)
            assert not truncated
        assert rewards == [0] * (len(rewards) - 1) + [env.game.returns[seat]]
        assert data_equivalence(seen, env.game.observe(seat), exact=True)


@every_game_of_several_seats
def test_playing_all_seats_signs_follow_the_seat_that_moved(name):
    env, rng = gym.make(env_id(name), seat="all"), np.random.default_rng(0)
    for seed in range(8):
        seen, info = env.reset(seed=seed)
        while not env.game.is_over:
            mover = env.game.seats[info["to_move"]]
            assert data_equivalence(seen, env.game.observe(mover), exact=True)
            seen, reward, _, _, info = env.step(any_legal(seen["action_mask"], rng))
            assert reward == env.game.returns[mover]
            assert info["rewards"].tolist() == list(env.game.returns.values())


@every_game_of_several_seats
def test_every_aec_agent_gets_its_result_once(name):
    env, rng = pettingzoo.make("aec", env_id(name)), np.random.default_rng(0)
    for seed in range(4):
        env.reset(seed=seed)
        assert env.infos == {agent: {"illegal_action": False} for agent in env.agents}
        totals = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            seen, reward, over, _, _ = env.last()
            totals[agent] += reward
            env.step(None if over else any_legal(seen["action_mask"], rng))
        assert env.game.is_over
        assert totals == env.game.returns


@every_game_of_several_seats
def test_a_function_can_be_the_opponent(name):
    asked = []

    def first_legal(seen):
        asked.append(len(seen["observation"]))
        return seen["action_mask"].argmax(axis=1)

    learner, other = seats(name)[:2]
    envs = gym.make_vec(env_id(name), 8, seat=learner, opponent={other: first_legal}, strict=True)
    seen, _ = envs.reset(seed=0)
    for _ in range(150):
        seen, *_ = envs.step(ot_envs.sample_actions(seen["action_mask"], envs.np_random))
    assert max(asked) > 1


@every_game
def test_every_render_mode_works_without_a_screen(name, capsys):
    frames = {}
    for mode in ("ansi", "human", "rgb_array"):
        env = gym.make(env_id(name), render_mode=mode)
        env.reset(seed=0)
        frames[mode] = [env.render()]
        for _ in range(3):
            if not env.game.is_over:
                env.step(any_legal(env.action_masks(), np.random.default_rng(0)))
        frames[mode].append(env.render())
    assert frames["ansi"][1] in capsys.readouterr().out
    first, last = frames["rgb_array"]
    assert first.dtype == np.uint8
    assert first.shape == last.shape == (*first.shape[:2], 3)
    assert (first != last).any()
