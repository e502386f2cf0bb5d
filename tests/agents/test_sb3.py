"""Stock Stable-Baselines3 on our envs."""

import copy
import csv
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.logger import configure
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor

import ot_agents
import ot_envs
from tests.suite.games import env_id, every_game, seats

SMALL = {"n_steps": 16, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}


class NoForfeit(BaseCallback):
    def _on_step(self):
        assert not any(info.get("illegal_action") for info in self.locals["infos"])
        return True


@every_game
def test_stock_maskable_ppo_takes_no_illegal_action(name):
    for policy, env in [
        ("MultiInputPolicy", gym.make(env_id(name))),
        ("MlpPolicy", make_vec_env(env_id(name), 2, env_kwargs={"flat": True})),
        ("MlpPolicy", VecMonitor(ot_agents.make_sb3_env(name, 4, seat=seats(name)[-1]))),
    ]:
        assert (
            MaskablePPO(policy, env, seed=0, **SMALL).learn(128, NoForfeit()).num_timesteps == 128
        )


def test_masks_and_ids_reach_spawned_workers():
    makers = [partial(gym.make, f"ot_envs:{env_id(name)}") for name in ("hvt", "hvt-duel")]
    envs = SubprocVecEnv(makers, start_method="spawn")
    try:
        model = MaskablePPO("MultiInputPolicy", envs, seed=0, **SMALL)
        assert model.learn(128, NoForfeit()).num_timesteps == 128
    finally:
        envs.close()


@every_game
def test_training_survives_very_sharp_logits(name):
    model = MaskablePPO("MlpPolicy", ot_agents.make_sb3_env(name, 4), seed=0, **SMALL)
    with torch.no_grad():
        model.policy.action_net.weight *= 1e6
    model.learn(256, NoForfeit())
    assert all(weights.isfinite().all() for weights in model.policy.parameters())


def test_the_sb3_env_resets_in_the_same_step_and_keeps_the_last_observation():
    env, rng = (
        ot_agents.make_sb3_env("hvt", 64, seed=0, render_mode="rgb_array"),
        np.random.default_rng(0),
    )
    features, endings = ot_envs.new_game("hvt").features, 0
    env.reset()
    for _ in range(30):
        seen, rewards, dones, infos = env.step(ot_envs.sample_actions(env.action_masks(), rng))
        assert ((rewards != 0) == dones).all()
        for row in np.flatnonzero(dones):
            endings += 1
            down = infos[row]["terminal_observation"][features["hp"].position] == 0
            assert down == infos[row]["is_success"] == (rewards[row] == 1)
            assert seen[row, features["challenges_left"].position] == 1
    assert endings > 64
    assert env.render().ndim == 3


@every_game
@pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")
def test_the_sb3_envs_infos_are_those_of_a_monitor(name):
    """A twin with no step limit shows what a truncated game's last observation was."""
    env = ot_agents.make_sb3_env(name, 3, seed=0, max_episode_steps=3)
    monitored = VecMonitor(ot_agents.make_sb3_env(name, 3, seed=0, max_episode_steps=3))
    unlimited = ot_agents.make_sb3_env(name, 3, seed=0)
    for each in (env, monitored, unlimited):
        each.reset()
    endings = []
    for step in range(1, 9):
        actions = env.action_masks().argmax(axis=1)
        if step == 2:
            actions[0] = env.action_masks()[0].argmin()
        _, rewards, dones, infos = env.step(actions)
        seen = unlimited.step(actions)[0] if step <= 3 else None
        for row, (info, theirs) in enumerate(zip(infos, monitored.step(actions)[-1], strict=True)):
            if not dones[row]:
                assert info == {"TimeLimit.truncated": False, "illegal_action": False}
                continue
            endings.append((step, row, info["TimeLimit.truncated"], info["illegal_action"]))
            assert info["episode"]["r"] == theirs["episode"]["r"] == rewards[row]
            assert info["episode"]["l"] == theirs["episode"]["l"]
            if step == 3:
                assert np.array_equal(info["terminal_observation"], seen[row])
    cut = [(3, 1), (3, 2), (5, 0), (6, 1), (6, 2), (8, 0)]
    assert endings == [(2, 0, False, True), *((*when, True, False) for when in cut)]


def test_sb3s_log_has_the_episodes_statistics(tmp_path):
    model = MaskablePPO("MlpPolicy", ot_agents.make_sb3_env("hvt", 16), seed=0, **SMALL)
    model.set_logger(logger := configure(str(tmp_path), ["csv"]))
    model.learn(256)
    logger.close()
    *_, last = csv.DictReader((tmp_path / "progress.csv").read_text().splitlines())
    logged = {name: float(value) for name, value in last.items()}
    assert logged["rollout/ep_rew_mean"] == pytest.approx(2 * logged["rollout/success_rate"] - 1)
    assert 1 < logged["rollout/ep_len_mean"] <= 16


@pytest.mark.parametrize("flat", [True, False])
def test_a_converted_model_keeps_its_probabilities(flat):
    env = gym.make("ot_envs/HVT-v0", flat=flat)
    model = MaskablePPO("MlpPolicy" if flat else "MultiInputPolicy", env, seed=0, **SMALL).learn(64)
    with torch.no_grad():
        model.policy.action_net.weight *= 100
    policy = ot_agents.from_sb3(model)
    seen, _ = env.reset(seed=0)  # the first deal of its training
    masks = env.action_masks()[None]
    theirs = model.policy.get_distribution(model.policy.obs_to_tensor(seen)[0], masks)
    ours = policy.probabilities(env.game.observe()["observation"][None], masks)
    assert np.allclose(ours, theirs.distribution.probs.numpy(force=True), atol=1e-5)
    assert ot_agents.rollout("hvt", policy, episodes=100)["illegal_actions"] == 0


def test_a_copied_sb3_env_continues_on_its_own():
    env = ot_agents.make_sb3_env("hvt-duel", 4, seed=0)
    env.reset()
    twin = copy.deepcopy(env)
    for _ in range(20):
        actions = twin.action_masks().argmax(axis=1)
        assert (twin.step(actions)[0] == env.step(actions)[0]).all()
        assert (twin.action_masks() == env.action_masks()).all()
