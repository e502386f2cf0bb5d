"""Rollouts and evaluation."""

import json

import numpy as np
import pytest

import ot_agents
from ot_agents.evaluation import baselines as evaluation
from ot_agents.rollouts import episodes
from ot_agents.rollouts.jobs import rerun
from ot_agents.rollouts.scores import wilson_interval
from ot_agents.training import vec_env
from ot_envs.engine.config import configure
from tests.suite.games import every_game
from tests.support import refusal


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@every_game
def test_an_episode_depends_only_on_the_seed_and_its_number(name, tmp_path, monkeypatch):
    report = ot_agents.rollout(name, episodes=30, seed=4, out=tmp_path / "whole.jsonl")
    monkeypatch.setattr(episodes, "CHUNK", 7)
    ot_agents.rollout(name, episodes=20, seed=4, out=tmp_path / "chunks.jsonl")
    rows = read(tmp_path / "whole.jsonl")
    assert read(tmp_path / "chunks.jsonl") == rows[:20]
    assert [row["episode"] for row in rows] == list(range(30))
    assert sum(row["decisions"] for row in rows) == report["decisions"]
    for seat, score in report["seats"].items():
        assert score["win_rate"] == np.mean([row["returns"][seat] == 1 for row in rows])
        assert score["mean_return"] == np.mean([row["returns"][seat] for row in rows])
    again = rerun(name, None, episode=23, seed=4)
    assert again["log"]
    assert {key: again[key] for key in rows[23]} == rows[23]


def test_seeds_and_purposes_share_no_episode():
    config, streams = configure("hvt"), []
    for seed in (0, 1):
        for purpose in ("rollout", evaluation.PURPOSE, "curve"):
            batch = episodes.episode_batch(config, seed, purpose, 0, 2000)
            batch.deal()
            streams += [*batch.episodes["dice"], *batch.episodes["seed"]]
        env = vec_env.make_sb3_env("hvt", 500, seed=seed)
        for _ in range(4):
            env.reset()
            streams += [*env.batch.episodes["dice"], *env.batch.episodes["seed"]]
    assert len(set(streams)) == len(streams) == 32_000


def test_random_play_wins_the_known_share():
    score = ot_agents.rollout("hvt", episodes=200_000)["seats"]["operators"]
    assert score["win_rate"] == pytest.approx(0.242, abs=0.004)


def test_illegal_actions_are_counted_and_lose():
    report = ot_agents.rollout("hvt", lambda seen: seen["action_mask"].argmin(axis=1), episodes=50)
    assert report["illegal_actions"] == 50
    assert report["seats"]["operators"]["mean_return"] == -1


def test_a_player_is_shown_its_games():
    class Watcher:
        def __init__(self):
            self.seeds = {}

        def act(self, turn):
            games = turn.games()
            for row, game in enumerate(games):
                assert game.seats[turn.seats[row]] == game.to_move == "hvt"
                assert (game.observe()["observation"] == turn.observations[row]).all()
                assert self.seeds.setdefault(turn.episodes[row], turn.seeds[row]) == turn.seeds[row]
            return [game.legal_actions()[-1] for game in games]

    watcher = Watcher()
    assert ot_agents.rollout("hvt-duel", {"hvt": watcher}, episodes=5)["illegal_actions"] == 0
    assert sorted(watcher.seeds) == list(range(5))
    assert len(set(watcher.seeds.values())) == 5


def test_a_failed_rollout_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "results.jsonl"
    path.write_text("kept")
    with refusal("action 999"):
        ot_agents.rollout("hvt", lambda seen: np.full(len(seen["action_mask"]), 999), out=path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_evaluation_sets_a_player_beside_the_baselines_and_the_optimum():
    options = {"team": "fighter,demo,medic", "target": "Vanchev"}
    report = ot_agents.evaluate("hvt", "scripted", episodes=5000, **options)
    score = report["seats"]["operators"]
    assert score["win_rate"] == score["baselines"]["scripted"]["win_rate"]  # the same deals
    assert score["baselines"]["random"]["ci95"][1] < score["ci95"][0] < report["optimum"]
    assert report["optimum"] == pytest.approx(0.568701146)


def test_scripted_beats_random_in_both_seats_of_the_duel():
    for score in ot_agents.evaluate("hvt-duel", "random", episodes=5000)["seats"].values():
        assert score["baselines"]["scripted"]["ci95"][0] > score["ci95"][1]


@pytest.mark.parametrize(("wins", "games"), [(81, 263), (0, 20), (29, 29)])
def test_the_interval_ends_where_the_score_test_starts_to_reject(wins, games):
    low, high = wilson_interval(wins, games)
    assert low < high
    for end in (low, high):
        allowed = 1.959964**2 * end * (1 - end) / games
        assert (wins / games - end) ** 2 == pytest.approx(allowed, abs=1e-8)
