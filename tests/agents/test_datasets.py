"""Minari datasets."""

import json

import minari
import numpy as np
import pytest

import ot_agents
from examples import behaviour_cloning
from ot_agents.rollouts import episodes
from ot_envs.engine.config import configure
from ot_envs.engine.seeds import purpose_keys
from tests.suite.games import every_game
from tests.support import edited_pack, refusal


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    return tmp_path / "datasets"


@every_game
def test_an_episode_is_what_the_recovered_env_gives(name, tmp_path, monkeypatch):
    monkeypatch.setattr(episodes, "CHUNK", 3)
    out = tmp_path / "results.jsonl"
    ot_agents.rollout(name, episodes=8, shard=(1, 2), threads=2, dataset="ot/games-v0", out=out)
    dataset = minari.load_dataset("ot/games-v0")
    results = [json.loads(line) for line in out.read_text().splitlines()]
    assert dataset.total_steps == sum(result["decisions"] for result in results)
    assert dataset.storage.metadata["ot_envs"]["first_episode"] == results[0]["episode"] > 0

    env = dataset.recover_environment()
    batch = env.unwrapped.game._batch
    for episode, result in zip(dataset.iterate_episodes(), results, strict=True):
        batch.rekey(batch.rows, purpose_keys(0, "rollout", result["episode"], 1))
        first = env.reset()
        seen, rewards, ends, cuts, infos = zip(*map(env.step, episode.actions), strict=True)
        for key in ("observation", "action_mask"):
            assert np.array_equal(episode.observations[key], [s[key] for s in (first[0], *seen)])
        for key in ("to_move", "rewards"):
            assert np.array_equal(episode.infos[key], [info[key] for info in (first[1], *infos)])
        kept = episode.rewards, episode.terminations, episode.truncations
        assert np.array_equal(kept, [rewards, ends, cuts])
        assert episode.infos["rewards"][-1].tolist() == list(result["returns"].values())


def test_the_recovered_env_has_the_options_and_the_pack(tmp_path):
    pack = edited_pack(configure("hvt").rules, tmp_path, ("Gregor Vanchev", "Gregor Other"))
    report = ot_agents.rollout("hvt", episodes=2, dataset="own-v0", difficulty="hard", pack=pack)
    pack.unlink()  # the dataset holds it
    config = minari.load_dataset("own-v0").recover_environment().unwrapped.game.config
    assert config.options.difficulty == "hard"
    assert config.pack_hash == report["pack_hash"] != configure("hvt").pack_hash


def test_behaviour_cloning_beats_random():
    ot_agents.rollout("hvt", "scripted", episodes=400, dataset="hvt/scripted-v0")
    assert list(minari.list_local_datasets()) == ["hvt/scripted-v0"]
    score = behaviour_cloning.main("hvt/scripted-v0")
    assert score["ci95"][0] > score["baselines"]["random"]["ci95"][1] + 0.05


def test_a_dataset_is_whole_or_absent_and_is_never_replaced(root, tmp_path):
    with refusal("action 999"):
        ot_agents.rollout("hvt", lambda s: np.full(len(s["action_mask"]), 999), dataset="ot/b-v0")
    assert list(root.iterdir()) == []
    ot_agents.rollout("hvt", episodes=3, dataset="games-v0", out=tmp_path / "results")
    with refusal("games-v0", "exists"):
        ot_agents.rollout("hvt", episodes=5, dataset="games-v0")
    with refusal("cannot resume"):
        ot_agents.rollout("hvt", episodes=5, dataset="games-v1", out=tmp_path / "results")
    assert [path.name for path in root.iterdir()] == ["games-v0"]
    assert minari.load_dataset("games-v0").total_episodes == 3
