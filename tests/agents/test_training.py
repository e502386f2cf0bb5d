"""Our trainer, and stock Stable-Baselines3 on our envs."""

from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import ot_agents
import ot_envs
from ot_agents.training import checkpoint
from ot_agents.training.recipe import built_in_recipes, read_recipe
from ot_envs.core.config import configure
from tests.suite.games import env_id, every_game, seats
from tests.support import refusal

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


@pytest.mark.parametrize("name", built_in_recipes())
def test_each_recipe_trains_and_leaves_its_files(name, tiny, tmp_path):
    run = ot_agents.train(name, tmp_path, **tiny)
    plan = read_recipe(name, tiny)
    assert read_recipe(tmp_path / "recipe.toml") == plan
    assert [point["steps"] for point in run.curve] == [0, 512, 1024]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    logged = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("eval/win_rate")
    assert [event.step for event in logged] == [512, 1024]
    seat = plan.seat or configure(plan.game).seat_names[0]
    assert ot_agents.load(tmp_path, plan.game, seat).digest == run.policy.digest


def test_ppo_learns(tmp_path):
    ppo = {"num_envs": 256, "n_steps": 16, "batch_size": 512}
    run = ot_agents.train("hvt-ppo", tmp_path, steps=150_000, ppo=ppo, curve={"points": 1})
    assert run.curve[-1]["ci95"][0] > 0.32  # random play wins 0.242
    duel = run.policy.manifest.features.keys()
    assert not run.policy.layers[0][0][list(duel).index("duel")].any()  # never seen, so ignored


def test_an_interrupted_run_resumes_to_the_same_weights(tiny, tmp_path, monkeypatch):
    straight = ot_agents.train("hvt-duel-ppo", tmp_path / "straight", **tiny)

    def save_then_stop(*args, save=checkpoint.save):
        save(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(checkpoint, "save", save_then_stop)
        ot_agents.train("hvt-duel-ppo", tmp_path / "broken", **tiny)
    assert ot_agents.load(tmp_path / "broken").manifest.training["steps"] == 512
    with refusal("its seed was 0, not 1"):
        ot_agents.train("hvt-duel-ppo", tmp_path / "broken", resume=True, seed=1, **tiny)
    resumed = ot_agents.train("hvt-duel-ppo", tmp_path / "broken", resume=True, **tiny)
    assert (resumed.policy.digest, resumed.curve) == (straight.policy.digest, straight.curve)
    other = ot_agents.train("hvt-duel-ppo", tmp_path / "other", seed=1, **tiny)
    assert (other.policy.layers[0][0] != straight.policy.layers[0][0]).any()


def test_a_run_never_overwrites_a_folder(tiny, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for resume in (False, True):
        with refusal(str(tmp_path), "in use"):
            ot_agents.train("hvt-ppo", tmp_path, resume=resume, **tiny)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_recipe_finds_its_files_beside_itself(make_policy, tiny, tmp_path):
    make_policy().save(tmp_path / "rival.safetensors")
    recipe = tmp_path / "mine.toml"
    recipe.write_text(
        'Game = "hvt-duel"\nsteps = "9"\n[opponents]\noperators = "rival.safetensors"'
    )
    run = ot_agents.train(recipe, tmp_path / "run", **tiny)
    assert run.policy.manifest.training["recipe"]["opponents"] == {"operators": "rival.safetensors"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ppo": {"lerning_rate": 1}}, ["ppo", "did you mean 'learning_rate'"]),
        ({"ppo": {"batch_size": 1000}}, ["batch_size 1000"]),
        ({"steps": 0}, ["steps", "not 0"]),
        ({"seat": "hvt"}, ["'hvt'", "operators"]),
        ({"options": {"difficulty": "brutal"}}, ["'brutal'", "medium"]),
        ({"opponents": {"operators": "random"}}, ["being trained"]),
    ],
)
def test_a_bad_recipe_is_refused_before_any_file_is_made(changes, words, tmp_path):
    with refusal(*words):
        ot_agents.train("hvt-ppo", tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()
