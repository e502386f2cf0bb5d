"""`from_sb3` gives a policy that plays as the model does, or refuses the model."""

import io

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import spaces, wrappers
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

import ot_agents
import ot_envs
from ot_agents.networks.layout import Layout
from ot_agents.training.env import TrainingEnv
from ot_agents.training.vec_env import Matchup
from ot_envs.engine.config import configure
from ot_envs.registry import RELEASED_WIDTHS
from tests.suite.games import every_game
from tests.support import refusal

SMALL = {"n_steps": 8, "batch_size": 8, "n_epochs": 1, "seed": 0}


def trained(env, policy=None, **settings):
    is_dict = isinstance(env.observation_space, spaces.Dict)
    policy = policy or ("MultiInputPolicy" if is_dict else "MlpPolicy")
    return MaskablePPO(policy, env, **SMALL, **settings).learn(8)


def reloaded(model, **how):
    model.save(file := io.BytesIO())
    return MaskablePPO.load(file, **how)


def batch(name="hvt", **options):
    return ot_agents.make_sb3_env(name, 4, seed=0, **options)


def flat():
    return gym.make("ot_envs/HVT-v0", flat=True)


def assert_plays_alike(model, policy, name="hvt"):
    games = ot_envs.new_games(name, 64, seed=7)
    features, actions = policy.manifest.layout.widths
    for _ in range(8):
        games = games.take(games.masks[:, :actions].any(axis=1))
        seen = games.observe()
        if not isinstance(model.observation_space, spaces.Dict):
            seen = seen["observation"][:, :features]
        meant, _ = model.predict(seen, action_masks=games.masks[:, :actions], deterministic=True)
        assert (games.ask(policy) == meant).mean() > 0.98  # a near tie may fall either way
        games.apply(meant)


@every_game
def test_a_model_of_todays_or_the_released_widths_is_reproduced(name):
    config = configure(name)
    for layout in (Layout.of(config), Layout.of(config, *RELEASED_WIDTHS[config.rules.name])):
        env = TrainingEnv([Matchup(config, None, None)], 4, 0, "train", layout)
        model = MaskablePPO("MlpPolicy", env, **SMALL)
        policy = ot_agents.from_sb3(model)
        assert (policy.manifest.game, policy.manifest.layout) == (name, layout)
        assert_plays_alike(model, policy, name)


def test_a_converted_policy_has_the_models_values():
    model = MaskablePPO(
        "MlpPolicy", batch("hvt"), **SMALL, policy_kwargs={"net_arch": {"pi": [8], "vf": [16, 4]}}
    )
    seen = ot_envs.new_games("hvt", 50, seed=0).observe()
    theirs = model.policy.predict_values(torch.tensor(seen["observation"])).numpy(force=True)
    assert np.allclose(ot_agents.from_sb3(model).values(*seen.values()), theirs[:, 0], atol=1e-5)


def test_keys_in_the_other_order_are_reproduced():
    env = gym.make("ot_envs/HVT-v0")
    space = spaces.Dict(
        [(key, env.observation_space[key]) for key in ("observation", "action_mask")]
    )
    model = trained(wrappers.TransformObservation(env, lambda seen: seen, space))
    assert list(model.policy.features_extractor.extractors) == ["observation", "action_mask"]
    for each in (model, reloaded(model)):
        assert_plays_alike(each, ot_agents.from_sb3(each))


def test_a_warm_start_keeps_the_weights_that_its_last_games_never_used():
    model = trained(batch(team=["fighter", "demo", "medic"], target="Gregor Vanchev"))
    policy = ot_agents.from_sb3(model, temperature=np.float32(0))
    assert_plays_alike(model, policy)
    assert policy.manifest.training["options"]["target"] == "Gregor Vanchev"


def test_normalised_rewards_and_algorithms_without_masks_are_welcome():
    model = trained(VecNormalize(batch(), norm_obs=False))
    for each in (model, reloaded(model), reloaded(trained(flat()), env=flat())):
        assert_plays_alike(each, ot_agents.from_sb3(each))
    for algorithm in (PPO, A2C):
        assert ot_agents.from_sb3(algorithm("MlpPolicy", flat())).manifest.game == "hvt"
    with refusal("DQNPolicy"):
        ot_agents.from_sb3(DQN("MlpPolicy", flat(), buffer_size=8))


@pytest.mark.parametrize(
    "make",
    [
        lambda: VecNormalize(batch()),
        lambda: wrappers.NormalizeObservation(flat()),
        lambda: wrappers.RescaleObservation(flat(), np.float32(-1), np.float32(1)),
        lambda: wrappers.TransformObservation(flat(), lambda seen: seen * 0.9, None),
    ],
    ids=["VecNormalize", "Normalize", "Rescale", "Transform"],
)
def test_rewritten_observations_are_refused_also_after_loading(make):
    model = trained(make())
    for each in (model, reloaded(model), reloaded(model, env=make())):
        with refusal("observations"):
            ot_agents.from_sb3(each)


def test_a_normalised_model_that_was_loaded_onto_a_bare_env_is_refused():
    with refusal("without env="):
        ot_agents.from_sb3(reloaded(trained(VecNormalize(batch())), env=batch()))


def test_a_wrapper_whose_output_looks_real_is_refused():
    with refusal("TransformObservation"):
        ot_agents.from_sb3(trained(wrappers.TransformObservation(flat(), lambda x: x * 0, None)))
    with refusal("TransformAction"):
        env = wrappers.TransformAction(flat(), lambda action: action // 2, None)
        ot_agents.from_sb3(MaskablePPO("MlpPolicy", env, **SMALL))


class Doubling(FlattenExtractor):
    def forward(self, observations):
        return 2 * observations


class WithLayerNorm(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self):
        super()._build_mlp_extractor()
        self.mlp_extractor.policy_net.insert(1, nn.LayerNorm(64))


class Contrary(MaskableActorCriticPolicy):
    def _predict(self, observation, deterministic=False, action_masks=None):
        return self.get_distribution(observation).distribution.logits.argmin(dim=1)


def test_a_network_of_the_users_own_is_refused():
    with refusal("default features extractor"):
        ot_agents.from_sb3(trained(batch(), policy_kwargs={"features_extractor_class": Doubling}))
    for policy in (WithLayerNorm, Contrary):
        with refusal(policy.__name__, "answer otherwise"):
            ot_agents.from_sb3(trained(batch(), policy))


def test_very_sharp_logits_are_no_disagreement():
    model = trained(batch())
    with torch.no_grad():
        model.policy.action_net.weight *= 1e5
    policy = ot_agents.from_sb3(model)
    assert model.policy.training
    assert_plays_alike(model, policy)
