"""The policies inside the package."""

import json

import gymnasium as gym
import numpy as np
import pytest

import ot_agents
from ot_agents.networks.policy import Policy
from ot_agents.players.pretrained import FOLDER
from ot_agents.training.recipe import Recipe
from ot_agents.training.recipe_files import built_in_recipes, read_recipe
from ot_envs.engine.config import configure
from tests.suite.games import env_id, every_game, every_seat, option_grid
from tests.support import refusal, run_python

FILES = sorted(FOLDER.glob("*.safetensors"))
every_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def test_they_are_under_15_megabytes():
    assert 0 < sum(path.stat().st_size for path in FILES) < 15e6


@every_file
def test_each_has_its_recipe_seed_steps_and_score(path):
    training = Policy.load(path).manifest.training
    assert path.stem in built_in_recipes()
    plan = read_recipe(path.stem)
    assert Recipe.model_validate(training["recipe"]) == plan
    assert training["steps"] >= plan.steps
    assert 0 < training["score"]["win_rate"] < 1


@every_seat
def test_it_beats_random_play_in_every_seat(name, seat):
    rivals = dict.fromkeys(configure(name).seat_names, "scripted")
    episodes = 60 if name.startswith("tactics") else 3000
    ours, chance = (
        ot_agents.rollout(name, rivals | {seat: player}, episodes=episodes)
        for player in ("pretrained", "random")
    )
    assert ours["seats"][seat]["ci95"][0] > chance["seats"][seat]["ci95"][1]
    assert ours["agents"][seat]["policy_hash"] == ot_agents.load("pretrained", name, seat).digest


@every_game
def test_it_finishes_games_under_other_options(name):
    for options in option_grid(name):
        assert ot_agents.rollout(name, "pretrained", episodes=2, **options)["illegal_actions"] == 0


@pytest.mark.parametrize(
    ("name", "options", "episodes"),
    [("operators", {"mode": "elite"}, 20_000), ("phobos", {}, 20_000), ("tactics", {}, 1500)],
)
def test_it_beats_scripted(name, options, episodes):
    first, *others = configure(name).seat_names
    agents = dict.fromkeys(others, "scripted") | {first: "pretrained"}
    score = ot_agents.evaluate(name, agents, episodes=episodes, **options)["seats"][first]
    assert score["baselines"]["scripted"]["lead_ci95"][0] > 0


def test_a_temperature_makes_it_easier():
    cold, warm, hot = (
        ot_agents.rollout("phobos", f"pretrained@{t}", episodes=500)["seats"]["team"]["ci95"]
        for t in (0, 6, 30)
    )
    assert cold[0] > warm[1]
    assert warm[0] > hot[1]


def test_without_a_seat_it_takes_whichever_it_is_given():
    games = []
    for rival in (ot_agents.load("pretrained"), ot_agents.load("pretrained", "hvt-duel", "hvt")):
        envs = gym.make_vec("ot_envs/HVTDuel-v0", 64, seat="operators", opponent=rival)
        games.append(envs.reset(seed=0)[0]["observation"])
    assert np.array_equal(*games)


def test_an_export_needs_to_know_which_one(tmp_path):
    with refusal("--game"):
        ot_agents.export("pretrained", tmp_path / "p.onnx")
    with refusal("--seat", "hvt, operators"):
        ot_agents.export("pretrained", tmp_path / "p.onnx", game="hvt-duel")


WITHOUT_TORCH = """
import json, sys
sys.modules["torch"] = None
import numpy as np, onnxruntime, ot_agents

policy, export, states = sys.argv[1:]
session, seen = onnxruntime.InferenceSession(str(ot_agents.export(policy, export))), np.load(states)
features, actions = (given.shape[1] for given in session.get_inputs())
observations, masks = seen["observations"][:, :features], seen["masks"][:, :actions].astype("f")
masks[~masks.any(axis=1), 0] = 1
wanted = ot_agents.load(policy).probabilities(observations, masks)
names = ["probabilities", "action"]
for cuts in (range(1, 500), range(1000, len(masks), 1000)):  # single rows, and batches
    parts = zip(*(np.split(array, cuts) for array in (observations, masks)))
    answers = [session.run(names, {"observation": o, "action_mask": m}) for o, m in parts]
    shares, actions = map(np.concatenate, zip(*answers))
    shortfall = wanted.max(axis=1) - wanted[np.arange(len(masks)), actions]
    print(json.dumps([len(shares), float(abs(shares - wanted).max()), float(shortfall.max())]))
"""


@every_file
def test_its_export_matches_it_on_10000_real_states_without_torch(path, tmp_path):
    policy = Policy.load(path)
    name, kept = policy.manifest.game, []
    config = configure(name)
    seat = config.seat_names[policy.seats_in(config)[0]]
    envs = gym.make_vec(env_id(name), 100, seat=seat, autoreset_mode="same_step")
    seen, _ = envs.reset(seed=0)
    for _ in range(100):
        kept.append((seen["observation"], seen["action_mask"]))
        seen, *_ = envs.step(policy.probabilities(*kept[-1]).argmax(axis=1))
    observations, masks = map(np.concatenate, zip(*kept, strict=True))
    np.savez(tmp_path / "states.npz", observations=observations, masks=masks)
    done = run_python(WITHOUT_TORCH, path, tmp_path / "p.onnx", tmp_path / "states.npz")
    single, batched = map(json.loads, done.stdout.splitlines())
    for states, error, shortfall in (single, batched):
        assert states == 10_000
        assert error < 1e-3
        assert shortfall < 1e-3  # the same action, or one that ties with it
