"""Minari's own collector, which needs JAX, on our envs."""

import gymnasium as gym
import minari
import numpy as np
import pytest

import ot_envs
from tests.suite.games import env_id, every_game


@every_game
def test_minaris_collector_records_infos_forfeits_and_the_spec(name, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    opponent = "scripted" if len(ot_envs.new_game(name).seats) > 1 else None
    env = gym.make(env_id(name), flat=True, opponent=opponent)
    collector = minari.DataCollector(env, record_infos=True)
    collector.reset(seed=2**63, options={"minari_autoseed": True})  # some deals end in one move
    collector.step(env.action_masks().argmax())
    with pytest.warns(ot_envs.IllegalActionWarning):
        collector.step(env.action_masks().argmin())
    dataset = collector.create_dataset("mine-v0")
    del collector  # its temporary folder warns, which must happen inside the test
    (episode,), (notes,) = dataset, dataset.storage.get_episode_metadata([0])
    assert episode.infos["illegal_action"].tolist() == [False, False, True]
    again = dataset.recover_environment()
    with pytest.warns(ot_envs.IllegalActionWarning):
        seen = [again.reset(seed=notes["seed"])[0], *(again.step(a)[0] for a in episode.actions)]
    assert np.array_equal(seen, episode.observations)
