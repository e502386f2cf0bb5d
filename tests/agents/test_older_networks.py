"""A network goes on working when its game gains features, actions or a new built-in pack."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from stable_baselines3.common.logger import Logger

import ot_agents
import ot_envs
from ot_agents.networks.layout import Layout
from ot_agents.networks.pointers import find_pointers
from ot_agents.networks.tensors import load_tensors
from ot_agents.training import checkpoint, mix, trainer
from ot_agents.training.learner import make_learners
from ot_agents.training.recipe_files import read_recipe
from ot_envs.engine.config import configure
from ot_envs.games.hvt import RULES
from tests.support import edited_pack

SAMPLES = Path(__file__).parents[1] / "samples"
# As if HVT had once had only these: it can deploy, but has no action for most other decisions.
FEATURES, ACTIONS = WIDTHS = 150, 4


def positions():
    games = ot_envs.new_games("hvt", 200, seed=0)
    for _ in range(7):
        games.apply(games.ask("random"))
    seen = games.take(~games.is_over).observe()
    return seen["observation"], seen["action_mask"]


@pytest.mark.parametrize("mask_is_input", [False, True])
def test_a_policy_and_its_export_read_their_own_features_and_keep_to_their_own_actions(
    mask_is_input, make_policy, tmp_path
):
    pointers = find_pointers(configure("hvt"), {"deploy": ["team"]})
    policy = make_policy(widths=WIDTHS, scale=0.2, mask_is_input=mask_is_input, pointers=pointers)
    observations, masks = positions()
    masks[::2, -1] = 1
    known = masks[:, :ACTIONS].any(axis=1)
    assert 0 < known.mean() < 1
    wanted = policy.probabilities(observations[known, :FEATURES], masks[known, :ACTIONS])
    observations[:, FEATURES:] = np.nan
    for player in (policy, ot_agents.load(ot_agents.export(policy, tmp_path / "p.onnx"), "hvt")):
        shares = player.probabilities(observations, masks)
        assert np.allclose(shares[known, :ACTIONS], wanted, atol=1e-5)
        assert not shares[known, ACTIONS:].any()
        assert np.allclose(shares[~known], masks[~known] / masks[~known].sum(1, keepdims=True))
        assert ot_agents.rollout("hvt", player, episodes=50)["illegal_actions"] == 0

    manifest = json.loads((tmp_path / "p.manifest.json").read_text())
    assert (len(manifest["features"]), len(manifest["actions"])) == WIDTHS
    session = onnxruntime.InferenceSession(tmp_path / "p.onnx")
    assert len(manifest["test_vectors"]) >= 64
    for vector in manifest["test_vectors"]:
        inputs = {key: np.float32([vector[key]]) for key in ("observation", "action_mask")}
        assert np.allclose(session.run(None, inputs)[0], vector["probabilities"], atol=1e-5)


def test_a_released_policy_keeps_its_hash():
    stamped = json.loads((SAMPLES / "policy.manifest.json").read_text())["policy_hash"]
    assert ot_agents.load(SAMPLES / "ppo-run").digest == stamped


@pytest.mark.parametrize("name", ["hvt-ppo", "hvt-dqn"])
def test_a_run_resumes_with_the_layout_and_the_pack_that_it_began_with(
    name, tiny, tmp_path, monkeypatch
):
    changes = tiny(name) | {"imitation": {"steps": 768}}
    changes["network"] |= {"pointers": {"deploy": ["team"]}, "embedding": 0}
    plan, layout = read_recipe(name, changes), Layout.of(configure("hvt"), *WIDTHS)
    old_pack = edited_pack(RULES, tmp_path, ("Gregor Vanchev", "An Earlier Name"))
    (learner,) = make_learners(plan, layout=layout, pack=old_pack)
    learner.learn(0, Logger(None, []))
    assert not learner.env.batch.forfeited.any()
    folder = tmp_path / "run"
    trainer._save_recipe(folder, plan)
    checkpoint.save(folder / "checkpoint.safetensors", plan, [learner], old_pack, {})

    monkeypatch.setattr(mix, "shipped_pack_files", lambda rules: [old_pack, rules.pack_file])
    assert checkpoint.Checkpoint(folder / "checkpoint.safetensors", plan).pack == old_pack
    run = ot_agents.train(name, folder, resume=True, **changes)
    assert run.policy.manifest.layout == layout
    assert [point["steps"] for point in run.curve] == [0, 512, 1024]


@pytest.mark.parametrize("run", ["ppo-run", "dqn-run"])
def test_a_format_1_run_keeps_all_but_its_games_in_progress(run, tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES / run, tmp_path / run)
    old_pack = edited_pack(RULES, tmp_path, ("Gregor Vanchev", "An Earlier Name"))
    monkeypatch.setattr(checkpoint, "first_pack_file", lambda rules: old_pack)
    plan, path = read_recipe(folder / "recipe.toml"), folder / "checkpoint.safetensors"
    saved = checkpoint.Checkpoint(path, plan)
    (learner,) = make_learners(plan, layout=saved.layout, pack=saved.pack)
    saved.restore([learner])
    assert learner.config.pack_hash == configure("hvt", {"pack": old_pack}).pack_hash
    checkpoint.save(tmp_path / "again", plan, [learner], saved.pack, {})

    before, after = (
        load_tensors(file, "ot_envs_checkpoint", "checkpoint")[1]
        for file in (path, tmp_path / "again")
    )
    kept = [
        key for key in before if key.split("/")[1:2] in (["network"], ["optimiser"], ["replay"])
    ]
    assert len(kept) > 20
    assert all(np.array_equal(before[key], after[key]) for key in kept)
