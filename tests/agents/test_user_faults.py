"""Faults that users of RL trainers often meet, looked for in every game."""

import pickle
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import SubprocVecEnv

import ot_agents
import ot_envs
from ot_agents.evaluation import baselines as evaluation
from ot_agents.rollouts import episodes
from ot_agents.training import checkpoint
from ot_agents.training.learner import make_learners
from ot_agents.training.recipe_files import read_recipe
from ot_envs.engine.config import configure
from ot_envs.engine.single import Single
from tests.agents.test_sb3 import SMALL, NoForfeit
from tests.suite.games import NAMES, env_id, every_game, every_seat
from tests.support import refusal


@pytest.fixture
def recipe(tmp_path):
    """The path of a recipe for a moment's training."""

    def write(game, algorithm):
        sizes = {
            "ppo": "n_steps = 4\nbatch_size = 32",
            "dqn": "train_freq = 4\nbatch_size = 16\nbuffer_size = 256\nlearning_starts = 32",
        }
        path = tmp_path / "recipe.toml"
        path.write_text(
            f'game = "{game}"\nsteps = 128\nnetwork.layers = [8]\n'
            "curve = { points = 2, episodes = 2 }\n"
            f"[{algorithm}]\nnum_envs = 8\n{sizes[algorithm]}"
        )
        return path

    return write


@every_game
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_masks_reach_stock_maskable_ppo_from_a_subprocess(name):
    gym.make(env_id(name)).reset()  # loaded here, the kernels need not be loaded by the worker
    envs = SubprocVecEnv([partial(gym.make, env_id(name))], start_method="fork")
    try:
        model = MaskablePPO("MultiInputPolicy", envs, seed=0, **SMALL)
        assert model.learn(32, NoForfeit()).num_timesteps == 32
    finally:
        envs.close()


@every_seat
def test_the_sb3_envs_masks_and_rewards_are_its_own_seats_across_autoresets(name, seat):
    env, rng, endings = ot_agents.make_sb3_env(name, 4, seat=seat), np.random.default_rng(0), 0
    seen = env.reset()
    while endings < 3:
        games = [ot_envs.Game(Single.copy_of(env.batch, row)) for row in range(4)]
        masks = env.action_masks()
        for row, game in enumerate(games):
            assert game.to_move == seat
            assert np.flatnonzero(masks[row]).tolist() == game.legal_actions()
            assert (seen[row] == game.observe()["observation"]).all()
        seen, rewards, dones, infos = env.step(ot_envs.sample_actions(masks, rng))
        assert not rewards[~dones].any()
        assert all(infos[row]["is_success"] == (rewards[row] == 1) for row in np.flatnonzero(dones))
        endings += dones.sum()


@every_game
def test_no_player_answers_without_the_mask_and_every_result_counts_forfeits(
    name, make_policy, tmp_path
):
    policy = make_policy(name)
    observations = ot_envs.new_game(name, seed=0).observe()["observation"][None]
    with pytest.raises(TypeError, match="masks"):
        policy.probabilities(observations)
    session = onnxruntime.InferenceSession(ot_agents.export(policy, tmp_path / "p.onnx"))
    with pytest.raises(ValueError, match="action_mask"):
        session.run(None, {"observation": observations})

    def careless(seen):
        return seen["action_mask"].argmin(axis=1)

    options = {"team": "spy,demo,recon", "target": "Vanchev"} if name.startswith("hvt") else {}
    for job in (ot_agents.rollout, ot_agents.evaluate):
        assert job(name, careless, episodes=3, **options)["illegal_actions"] == 3


@every_game
def test_a_state_with_one_move_stays_finite_under_very_sharp_logits(name, make_policy):
    policy = make_policy(name, scale=1e6, activation="relu", temperature=0.01)
    masks = np.eye(len(configure(name).actions), dtype=np.int8)
    seen = ot_envs.new_game(name, seed=0).observe()["observation"]
    assert (policy.probabilities(np.tile(seen, (len(masks), 1)), masks) == masks).all()


def test_training_stays_finite_where_most_states_have_one_move():
    env = ot_agents.make_sb3_env("hvt", 8, difficulty="impossible", seed=0)
    model = MaskablePPO("MlpPolicy", env, seed=0, **SMALL)
    with torch.no_grad():
        model.policy.action_net.weight *= 1e6
    model.learn(256, NoForfeit())
    assert (model.rollout_buffer.action_masks.sum(axis=-1) == 1).mean() > 0.5
    assert all(weights.isfinite().all() for weights in model.policy.parameters())


@every_game
def test_dqn_is_masked_throughout(name, recipe):
    (learner,) = make_learners(read_recipe(recipe(name, "dqn")))
    model = learner.model
    for done in (0, 0.05, 1):  # warming up, exploring, and mostly greedy
        learner.learn(done, Logger(None, []))
    batch, actions = model.replay_buffer.sample(256), model.action_space.n
    masks, next_masks = batch.observations[:, -actions:], batch.next_observations[:, -actions:]
    assert masks.gather(1, batch.actions).all()

    targets, illegal = model.targets(batch), ~(masks + next_masks).any(dim=0).bool()
    assert illegal.any()
    with torch.no_grad():
        for network in (model.q_net, model.q_net_target):
            network.scorer.body.head.bias[:actions][illegal] = 1e9
        assert (model.targets(batch) == targets).all()
        assert masks.gather(1, model.q_net._predict(batch.observations)[:, None]).all()


@every_game
def test_runs_rollouts_and_evaluations_share_no_episode(name, recipe):
    config, streams = configure(name), []
    for seed in (0, 1):
        (learner,) = make_learners(read_recipe(recipe(name, "ppo"), {"seed": seed}))
        for _ in range(4):
            learner.env.reset()
            streams += learner.env.batch.episodes["dice"].tolist()
        for purpose in ("rollout", evaluation.PURPOSE, "curve"):
            batch = episodes.episode_batch(config, seed, purpose, 0, 32)
            batch.deal()
            streams += batch.episodes["dice"].tolist()
    assert len(set(streams)) == len(streams) == 256


# test_training.py has HVT, Operators and the opponent pool.
@pytest.mark.parametrize(("name", "algorithm"), [("phobos", "dqn"), ("tactics-gm", "ppo")])
def test_the_longer_games_resume_to_the_same_weights(
    name, algorithm, recipe, tmp_path, monkeypatch
):
    def save_then_stop(*args, save=checkpoint.save):
        save(*args)
        raise KeyboardInterrupt

    train = partial(ot_agents.train, recipe(name, algorithm))
    straight = train(tmp_path / "straight")
    monkeypatch.setattr(checkpoint, "save", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken")
    monkeypatch.undo()
    assert train(tmp_path / "broken", resume=True).policy.digest == straight.policy.digest


@every_game
def test_a_policy_is_refused_by_every_other_rulebook(name, make_policy):
    policy, rulebook = make_policy(name), configure(name).rules.name
    for other in NAMES:
        if (theirs := configure(other).rules.name) != rulebook:
            with refusal(rulebook, theirs):
                ot_agents.rollout(other, policy, episodes=1)


def test_a_pickle_in_place_of_a_policy_is_never_run(tmp_path):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for file in ("p.safetensors", "p.onnx", "p.pkl"):
        (tmp_path / file).write_bytes(pickle.dumps(Toucher()))
        with refusal(file):
            ot_agents.load(tmp_path / file)
    assert not (tmp_path / "ran").exists()
    pickle.loads(pickle.dumps(Toucher()))
    assert (tmp_path / "ran").exists()
