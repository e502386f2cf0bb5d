"""Faults that users of RL environments often meet, looked for in every game."""

import os
import pickle

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence

import ot_envs
from ot_envs.engine.config import configure
from tests.suite.games import (
    NAMES,
    SEVERAL_SEATS,
    any_legal,
    cases,
    env_id,
    every_game,
    every_seat,
    seats,
)
from tests.support import run_python, state_of


@every_seat
def test_a_flat_envs_info_and_action_masks_give_the_games_own_mask(name, seat):
    env, rng = gym.make(env_id(name), seat=seat, flat=True), np.random.default_rng(0)
    _, info = env.reset(seed=0)
    for _ in range(100):
        legal = env.game.legal_actions()
        assert np.flatnonzero(info["action_mask"]).tolist() == legal
        assert np.flatnonzero(env.action_masks()).tolist() == legal
        info = env.step(rng.choice(legal))[-1] if legal else env.reset()[-1]


@pytest.mark.parametrize(("name", "seat"), [(n, s) for n in SEVERAL_SEATS for s in seats(n)])
@pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")
def test_the_learner_is_paid_when_another_seats_move_ends_the_game(name, seat):
    forfeiting = []

    def other(seen):
        masks = seen["action_mask"]
        return masks.argmin(axis=1) if forfeiting else masks.argmax(axis=1)

    envs = gym.make_vec(env_id(name), 8, seat=seat, opponent=other, autoreset_mode="Disabled")
    envs.reset(seed=0)
    rivals, paid = len({seat.side for seat in configure(name).seats}) > 1, 0
    for _ in range(200):
        forfeiting.append(True)
        actions = ot_envs.sample_actions(envs.action_masks(), envs.np_random)
        _, rewards, over, _, info = envs.step(actions)
        by_the_other = info["illegal_action"]
        assert (rewards[by_the_other] == (1 if rivals else -1)).all()
        assert not rewards[~over].any()
        if (paid := paid + by_the_other.sum()) >= 4:
            return
        forfeiting.clear()
        if over.any():
            envs.reset(options={"reset_mask": over})
    pytest.fail("the other seat never ended a game")


@pytest.mark.parametrize("name", [n for n in NAMES if n in cases(n).HIDDEN_INFORMATION])
def test_an_envs_info_and_renders_hold_no_secret(name):
    def shown(env, seat):
        frames = []
        for env.render_mode in ("ansi", "rgb_array"):
            frames.append(env.render())
        return env.game.observe(seat), env.action_masks(), frames

    def hider(seen):  # random play in Tactics seldom makes a secret
        return (seen["action_mask"] * (1 + rng.random(len(eager)) + eager)).argmax(axis=1)

    eager = np.isin(configure(name).actions, ["hide", "move", "recruit_infiltrator"])
    rng, redrawn = np.random.default_rng(0), 0
    for seat in seats(name):
        opponent = hider if name in SEVERAL_SEATS else None
        env = gym.make(env_id(name), seat=seat, opponent=opponent, flat=True)
        _, info = env.reset(seed=0)
        for move in range(400):
            assert info.keys() == {"action_mask", "illegal_action"}
            world = env.game.resample(seat, seed=move)
            if state_of(world).tobytes() != state_of(env.game).tobytes():
                seen = shown(env, seat)
                env.game._batch.slots[:] = world._batch.slots
                assert data_equivalence(shown(env, seat), seen, exact=True)
                if (redrawn := redrawn + 1) % 5 == 0:
                    break
            _, _, over, _, info = env.step(any_legal(env.action_masks(), rng))
            info = env.reset()[-1] if over else info
    assert redrawn >= 5


@every_game
def test_batches_and_aec_envs_render_without_a_screen(name, capsys):
    for mode in ("ansi", "rgb_array", "human"):
        envs = gym.make_vec(env_id(name), 2, render_mode=mode)
        envs.reset(seed=0)
        frames = list(envs.render() or ())
        if name in SEVERAL_SEATS:
            env = pettingzoo.make("aec", env_id(name), render_mode=mode)
            env.reset(seed=0)
            frames.append(env.render())
        if mode == "human":
            assert capsys.readouterr().out
        else:
            assert len(frames) == 2 + (name in SEVERAL_SEATS)
            assert all(f.strip() if mode == "ansi" else f.shape[2] == 3 for f in frames)


def played_on(env, batch, aec):
    """Where a few more moves take each kind of env."""
    rng = np.random.default_rng(0)
    for _ in range(20):
        if not env.game.is_over:
            env.step(any_legal(env.action_masks(), rng))
        if aec and not aec.game.is_over:
            aec.step(rng.choice(aec.game.legal_actions()))
        seen = batch.step(ot_envs.sample_actions(batch.action_masks(), rng))[0]
    return state_of(env.game).tobytes(), seen["observation"].tobytes(), aec and aec.game.log()


def test_a_fresh_process_knows_every_id_imports_twice_in_silence_and_continues_every_env():
    sent = []
    for name in NAMES:
        aec = pettingzoo.make("aec", env_id(name)) if name in SEVERAL_SEATS else None
        sent.append((gym.make(env_id(name)), gym.make_vec(env_id(name), 3), aec))
        for env in filter(None, sent[-1]):
            env.reset(seed=5)
        played_on(*sent[-1])
    code = """
import importlib, pickle, sys, gymnasium
for id in sys.argv[1:]:
    gymnasium.make(f"ot_envs:{id}").reset()
    gymnasium.make_vec(f"ot_envs:{id}", 2).reset()
importlib.reload(sys.modules["ot_envs.registry"])
importlib.reload(sys.modules["ot_envs"])
from tests.suite.test_user_faults import played_on
pickle.dump([played_on(*envs) for envs in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""
    strict = os.environ | {"PYTHONWARNINGS": "error"}
    done = run_python(code, *map(env_id, NAMES), stdin=pickle.dumps(sent), env=strict)
    assert pickle.loads(done.stdout) == [played_on(*envs) for envs in sent]
    assert [line for line in done.stderr.splitlines() if b"compiling" not in line] == []
