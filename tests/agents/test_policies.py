"""The policy file and its ONNX export."""

import copy
import json
from collections import Counter

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
import safetensors.numpy

import ot_agents
import ot_envs
from ot_agents.networks.manifest import MANIFEST_KEY
from ot_agents.networks.policy import Policy
from ot_agents.networks.tensors import load_tensors, save_tensors
from ot_envs import Turn
from tests.suite.games import env_id, every_game
from tests.support import refusal, run_python


def real_states(name, count=256):
    envs = gym.make_vec(env_id(name), count, seat="all", autoreset_mode="same_step")
    seen, _ = envs.reset(seed=0)
    for _ in range(25):
        seen, *_ = envs.step(ot_envs.sample_actions(seen["action_mask"], envs.np_random))
    return seen["observation"], seen["action_mask"]


def test_a_saved_policy_comes_back_whole_and_plays_without_torch(make_policy, tmp_path):
    policy = make_policy(training={"steps": 7})
    policy.save(tmp_path / "policy.safetensors")
    loaded = ot_agents.load(tmp_path, "hvt-duel", seat="operators")
    assert (loaded.manifest, loaded.digest) == (policy.manifest, policy.digest)
    code = """
import sys
sys.modules["torch"] = None
import ot_agents
print(ot_agents.rollout("hvt", sys.argv[1], episodes=500)["seats"])
"""
    here = ot_agents.rollout("hvt", policy, episodes=500)["seats"]
    assert run_python(code, tmp_path).stdout.decode().strip() == str(here)


def test_a_policy_samples_by_its_probabilities(make_policy):
    policy, game = make_policy(scale=0.1), ot_envs.new_game("hvt", seed=0)
    seen = game.observe()
    (weights, biases), (last_weights, last_biases) = policy.layers
    logits = np.tanh(seen["observation"] @ weights + biases) @ last_weights + last_biases
    shares = np.exp(logits) * seen["action_mask"]
    batches = (game.clone(seed)._batch for seed in range(2000))
    taken = Counter(int(policy.act(Turn(batch, batch.rows))[0]) for batch in batches)
    assert sorted(taken) == game.legal_actions()
    for action, times in taken.items():
        assert times / 2000 == pytest.approx(shares[action] / shares.sum(), abs=0.04)


@every_game
@pytest.mark.parametrize("temperature", [0, 0.01, 1])
def test_very_sharp_logits_stay_finite_and_legal(name, temperature, make_policy):
    policy = make_policy(name, (), scale=1e6, activation="relu", temperature=temperature)
    observations, masks = real_states(name)
    shares = policy.probabilities(observations, masks)
    assert np.allclose(shares.sum(axis=1), 1)
    assert not shares[masks == 0].any()


def test_a_policy_is_refused_where_it_does_not_fit(make_policy):
    policy = make_policy()
    with refusal("operators side", "'hvt'"):
        gym.make("ot_envs/HVTDuel-v0", seat="operators", opponent=policy)
    scales = policy.manifest.features
    for change, words in [
        ({"rules": "chess", "game": "chess"}, ["plays chess", "not hvt"]),
        ({"rules_revision": 99}, ["revision 99"]),
        ({"features": scales | {"hp": 4.0}}, ["another observation", "'hp', 4.0"]),
        ({"actions": ("dance", *policy.manifest.actions[1:])}, ["action table", "dance"]),
    ]:
        with refusal(*words):
            ot_agents.rollout(
                "hvt", Policy(policy.manifest.model_copy(update=change), policy.layers)
            )


def test_a_damaged_or_foreign_file_is_refused_by_name(make_policy, tmp_path):
    path = tmp_path / "p.safetensors"
    make_policy().save(path)
    whole = path.read_bytes()
    for content, cause in [
        (whole[:-10], "cannot read"),
        (whole[:-1] + bytes([whole[-1] ^ 1]), "checksum"),
        (whole.replace(b"tanh", b"relu"), "checksum"),
        (b"\x80\x04N.", "cannot read"),  # a pickle
        (safetensors.numpy.save({"x": np.zeros(1)}), "no manifest"),
    ]:
        path.write_bytes(content)
        with refusal(str(path), cause):
            ot_agents.load(path)
    path.write_bytes(whole)
    text, tensors = load_tensors(path, MANIFEST_KEY, "policy")
    save_tensors(path, MANIFEST_KEY, json.dumps(json.loads(text) | {"format": 3}), tensors)
    with refusal("format 3", "reads up to 2"):
        ot_agents.load(path)
    (tmp_path / "p.onnx").write_bytes(whole)
    with refusal("p.onnx"):
        ot_agents.load(tmp_path / "p.onnx")


@every_game
@pytest.mark.parametrize(
    "how", [{}, {"activation": "relu", "mask_is_input": True, "temperature": 0.5}], ids=["a", "b"]
)
def test_an_export_answers_as_its_policy_does(name, how, make_policy, tmp_path):
    policy = make_policy(name, scale=0.2, **how)
    path = ot_agents.export(policy, tmp_path / "out.onnx")
    session = onnxruntime.InferenceSession(path.read_bytes())

    def ask(observations, masks):
        inputs = {"observation": observations, "action_mask": masks}
        return session.run(
            ["probabilities", "action"], {k: np.float32(v) for k, v in inputs.items()}
        )

    observations, masks = real_states(name)
    for rows in (slice(1), slice(None)):
        shares, actions = ask(observations[rows], masks[rows])
        expected = policy.probabilities(observations[rows], masks[rows])
        assert np.allclose(shares, expected, atol=1e-5)
        assert (actions == expected.argmax(axis=1)).all()

    manifest = json.loads((tmp_path / "out.manifest.json").read_text())
    game = ot_envs.new_game(name)
    assert [feature["name"] for feature in manifest["features"]] == list(game.features)
    assert manifest["actions"] == list(game.actions)
    vectors = {(vector["game"], vector["move"]): vector for vector in manifest["test_vectors"]}
    assert len(vectors) >= 64
    for number, whole in enumerate(manifest["test_games"]):
        game = ot_envs.new_game(name, dice=whole["dice"])
        for place, move in enumerate(whole["moves"]):
            if vector := vectors.get((number, place)):
                seen = zip(game.features.items(), game.observe()["observation"], strict=True)
                values = {key: x * feature.scale for (key, feature), x in seen if x}
                assert vector["values"] == pytest.approx(values, abs=1e-3)
            game.apply(move["action"], move["dice"])
        assert (game.is_over, game.returns) == (True, whole["returns"])
    for vector in vectors.values():
        shares, actions = ask([vector["observation"]], [vector["action_mask"]])
        assert np.allclose(shares, vector["probabilities"], atol=1e-5)
        assert actions.tolist() == [vector["action"]]


def test_an_export_plays_the_same_duels_as_its_policy(make_policy, tmp_path):
    policy = make_policy("hvt-duel", temperature=0)
    exported = copy.deepcopy(ot_agents.load(ot_agents.export(policy, tmp_path / "hvt.onnx")))
    ours, theirs = (
        ot_agents.rollout("hvt-duel", {"hvt": p}, episodes=300) for p in (policy, exported)
    )
    assert (ours["seats"], ours["decisions"]) == (theirs["seats"], theirs["decisions"])
    with refusal("hvt side", "'operators'"):
        ot_agents.export(policy, tmp_path / "other.onnx", game="hvt")
    assert not (tmp_path / "other.onnx").exists()
