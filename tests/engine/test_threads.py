"""Threads change no result, and survive a fork and a copy."""

import pickle
import sys
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import ot_envs
from ot_envs.engine import threads
from tests.suite.games import env_id, every_game, seats
from tests.support import refusal, run_python


@pytest.fixture
def helpers(monkeypatch):
    """Makes even a small batch worth sharing, and lists the jobs that other threads were given."""
    monkeypatch.setattr(threads, "_LEAST_SHARE", 100)
    pool, given = threads._pool(), []
    submit = pool.submit
    monkeypatch.setattr(pool, "submit", lambda job: given.append(job) or submit(job))
    return given


def steps(envs, count, **sampling):
    rng = np.random.default_rng(0)
    masks = envs.action_masks
    return [envs.step(ot_envs.sample_actions(masks(), rng, **sampling)) for _ in range(count)]


@every_game
def test_any_number_of_threads_gives_the_same_games(name, helpers):
    def play(count):
        opponent = "scripted" if len(seats(name)) > 1 else None
        envs = gym.make_vec(env_id(name), 23, opponent=opponent, threads=count)
        return envs.reset(seed=0), steps(envs, 40, threads=count), envs._host.batch.slots.tobytes()

    alone = play(1)
    assert not helpers
    for count in (2, 5):
        helpers.clear()
        assert data_equivalence(play(count), alone, exact=True)
        assert len(helpers) >= 40 * (count - 1)


def test_a_forfeit_in_the_last_part_is_reported(helpers):
    envs = gym.make_vec("ot_envs/HVT-v0", 8, threads=2)
    masks = envs.reset(seed=0)[0]["action_mask"]
    actions = masks.argmax(axis=1)
    actions[7] = masks[7].argmin()
    with pytest.warns(ot_envs.IllegalActionWarning):
        *_, info = envs.step(actions)
    assert helpers
    assert info["illegal_action"].tolist() == [False] * 7 + [True]


def test_a_copy_keeps_its_threads(helpers):
    envs = gym.make_vec("ot_envs/HVT-v0", 8, threads=2)
    envs.reset(seed=0)
    copied = pickle.loads(pickle.dumps(envs))
    helpers.clear()
    continued = steps(copied, 3)
    assert len(helpers) >= 3
    assert data_equivalence(continued, steps(envs, 3), exact=True)


def test_parts_run_at_once_and_an_error_waits_for_them_all():
    meeting, finished, caller = threading.Barrier(3, timeout=30), [], threading.get_ident()

    def work(part):
        meeting.wait()
        if threading.get_ident() == caller:
            raise ZeroDivisionError
        threading.Event().wait(0.05)
        finished.append(part.start)

    with pytest.raises(ZeroDivisionError):
        threads.share(work, 3, 1 << 20, threads=3)
    assert len(finished) == 2


def test_a_slow_thread_leaves_its_share_to_the_others():
    rest_done, done = threading.Event(), []

    def work(part):
        if part.start == 0:
            assert rest_done.wait(30)
        done.extend(range(100)[part])
        if part.stop == 100:
            rest_done.set()
        return part.stop - part.start

    assert sum(threads.share(work, 100, 1 << 20, threads=2)) == 100
    assert sorted(done) == list(range(100))
    assert done.index(0) > 50


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_gets_threads_of_its_own():
    code = """
import os, signal, threading, gymnasium, ot_envs
envs = gymnasium.make_vec("ot_envs/HVT-v0", 4096, threads=2)
first = envs.reset(seed=0)[0]["observation"]
assert threading.active_count() == 2
if not os.fork():
    signal.alarm(30)
    os._exit(int((envs.reset(seed=0)[0]["observation"] != first).any()))
assert os.wait()[1] == 0
"""
    run_python(code)


@pytest.mark.parametrize("count", [0, 1.5, "2", None, 10**6])
def test_threads_must_be_a_sensible_number(count):
    with refusal("threads", repr(count)):
        gym.make_vec("ot_envs/HVT-v0", 2, threads=count)
    with refusal("threads", repr(count)):
        ot_envs.sample_actions([[1]], np.random.default_rng(0), threads=count)
