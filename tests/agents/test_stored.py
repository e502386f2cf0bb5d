"""What format 1 wrote still opens, and a failed write loses nothing.

The samples are frozen: a new format gets new ones beside them. Records are in test_records.py.
"""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import minari
import numpy as np
import pyarrow.parquet as pq
import pytest

import ot_agents
import ot_envs
from ot_agents.training.recipe_files import read_recipe
from ot_envs.engine.config import configure
from tests.support import last_legal, refusal

SAMPLES = Path(__file__).parents[1] / "samples"
RUNS = ["ppo-run", "dqn-run", "ppo-run-format-2"]


@pytest.fixture
def samples(tmp_path):
    return Path(shutil.copytree(SAMPLES, tmp_path / "samples"))


@pytest.mark.parametrize("file", ["ppo-run/policy.safetensors", "policy.onnx"])
def test_a_policy_and_its_export_give_their_old_answers(file):
    player = ot_agents.load(SAMPLES / file, "hvt")
    vectors = json.loads((SAMPLES / "policy.manifest.json").read_text())["test_vectors"]
    observations, masks, wanted = (
        np.array([vector[key] for vector in vectors], np.float32)
        for key in ("observation", "action_mask", "probabilities")
    )
    assert np.allclose(player.probabilities(observations, masks), wanted, atol=1e-5)


@pytest.mark.parametrize("run", RUNS)
def test_a_checkpoint_resumes_from_its_recipe(run, samples):
    folder = samples / run
    halfway = json.loads((folder / "curve.json").read_text())["points"]
    curve = ot_agents.train(folder / "recipe.toml", folder, resume=True).curve
    assert curve[:-1] == halfway
    assert curve[-1]["steps"] == read_recipe(folder / "recipe.toml").steps


@pytest.mark.parametrize("rules", ["hvt", "operators", "phobos", "tactics"])
def test_a_pack_opens_and_plays(rules):
    pack = SAMPLES / f"{rules}.pack.toml"
    hashes = json.loads((SAMPLES / "pack-hashes.json").read_text())
    assert configure(rules, {"pack": pack}).pack_hash == hashes[rules]
    assert ot_agents.rollout(rules, episodes=3, pack=pack)["illegal_actions"] == 0


def test_a_folder_of_results_is_carried_on(samples):
    report = ot_agents.rollout("hvt", episodes=30, out=samples / "results")
    assert report["resumed_episodes"] == 20
    assert report["seats"] == ot_agents.rollout("hvt", episodes=30)["seats"]


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"rules_revision": 0}, "rules_revision was 0"),
        ({"pack_hash": "0" * 16}, "pack_hash"),
        ({"agents": {"operators": {"name": "_FunctionPlayer"}}}, "was _FunctionPlayer"),
        ({"agents": {"operators": {"name": "\x1b[2J"}}}, "was \\x1b[2J"),
    ],
)
def test_a_folder_of_other_rules_cards_or_players_reads_but_does_not_resume(change, word, samples):
    job = samples / "results" / "_job.json"
    job.write_text(json.dumps(json.loads(job.read_text()) | change))
    with refusal("cannot resume", word):
        ot_agents.rollout("hvt", last_legal, episodes=30, out=job.parent)
    assert len(pq.read_table(job.parent)) == 20


def test_an_option_that_is_newer_than_a_folder_was_at_its_default(samples):
    job = samples / "results" / "_job.json"
    job.write_text(job.read_text().replace('"criticals": "always",', ""))
    with refusal("criticals was always"):
        ot_agents.rollout("hvt", episodes=30, out=job.parent, criticals="tagged")
    assert ot_agents.rollout("hvt", episodes=30, out=job.parent)["resumed_episodes"] == 20


def test_a_dataset_opens_with_its_env(samples, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(samples / "datasets"))
    dataset = minari.load_dataset("sample-v0")
    space = dataset.recover_environment().observation_space["observation"]
    episodes = list(dataset.iterate_episodes())
    assert len(episodes) == 2
    assert all(seen in space for each in episodes for seen in each.observations["observation"])


def test_a_damaged_or_mismatched_checkpoint_is_refused_by_name(samples):
    folder = samples / "ppo-run"
    path = folder / "checkpoint.safetensors"
    whole = path.read_bytes()
    for content, cause in [
        (whole[:-100], "cannot read"),
        (whole[:-1] + bytes([whole[-1] ^ 1]), "checksum"),
        ((samples / "dqn-run" / path.name).read_bytes(), "not made by the recipe"),
        ((folder / "policy.safetensors").read_bytes(), "not an ot-envs checkpoint"),
    ]:
        path.write_bytes(content)
        with refusal(str(path), cause):
            ot_agents.train(folder / "recipe.toml", folder, resume=True)
        assert path.read_bytes() == content


def test_a_checkpoint_of_another_seed_or_none_at_all_is_refused(samples):
    folder = samples / "ppo-run"
    recipe = folder / "recipe.toml"
    ot_agents.train(recipe, folder, resume=True)
    recipe.write_text(recipe.read_text().replace("seed = 0", "seed = 1"))
    with refusal("checkpoint.safetensors", "not made by the recipe"):
        ot_agents.train(recipe, folder, resume=True)
    (folder / "checkpoint.safetensors").unlink()
    with refusal("checkpoint.safetensors is gone"):
        ot_agents.train(recipe, folder, resume=True)


WRITE = """
import resource, signal, sys
import ot_agents, ot_envs
from ot_agents.networks.tensors import load_tensors, save_tensors

source, target, fate = sys.argv[1:]
if target.endswith(".json"):
    game = ot_envs.new_game("hvt")
    write = lambda: ot_agents.save_record(game, target)
    ot_agents.save_record(game, source)  # anything that compiles is done before the limit
elif target.endswith("checkpoint.safetensors"):
    contents = load_tensors(target, "ot_envs_checkpoint", "checkpoint")
    write = lambda: save_tensors(target, "ot_envs_checkpoint", *contents)
else:
    write = lambda: ot_agents.load("pretrained", "hvt").save(target)
# Past the limit a write fails, as on a full disk, or the process is killed in mid-write.
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fate == "kill" else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
write()
"""


@pytest.mark.parametrize("fate", ["full", "kill"])
@pytest.mark.parametrize(
    "file", ["ppo-run/policy.safetensors", "ppo-run/checkpoint.safetensors", "hvt.record.json"]
)
def test_a_full_disk_or_a_kill_leaves_the_previous_file_whole(file, fate, samples):
    command = [sys.executable, "-B", "-c", WRITE, samples / "trial.json", samples / file, fate]
    done = subprocess.run(command, capture_output=True, text=True)
    if fate == "kill":
        assert done.returncode == -signal.SIGXFSZ
    else:
        assert f"{ot_envs.InputError.__name__}: cannot write {samples / file}" in done.stderr
        assert not list(samples.rglob(".*"))
    assert (samples / file).read_bytes() == (SAMPLES / file).read_bytes()
