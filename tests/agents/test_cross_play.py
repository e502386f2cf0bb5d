"""Cross-play, ratings and suites."""

import hashlib
from math import log10

import numpy as np
import pytest

import ot_agents
from ot_agents.evaluation import suites
from ot_agents.evaluation.ratings import Pairing, rate
from ot_envs.engine.config import configure
from tests.support import last_legal, refusal

TEAM = {"team": "fighter,demo,spy", "target": "Vanchev"}


def test_ratings_recover_known_skills_and_ignore_the_first_sides_edge():
    skills, edge = {"a": 300, "b": -120, "c": 0}, 80
    pairings = [
        Pairing(x, y, 1e6 / (1 + 10 ** ((skills[y] - skills[x] - edge) / 400)), 10**6)
        for x, y in ["ab", "ba", "ac", "cb"]
    ]
    ratings = rate(list(skills), pairings)
    assert {name: round(rating["elo"]) for name, rating in ratings.items()} == skills


def test_a_rating_has_the_binomial_interval_and_stays_finite_without_a_loss():
    low, high = rate("ab", [Pairing("a", "b", 5000, 10_000)])["a"]["ci95"]
    assert high == -low == pytest.approx(400 * log10(0.5098 / 0.4902), abs=0.01)
    unbeaten = rate("ab", [Pairing("a", "b", 100, 100)])["a"]["elo"]
    assert unbeaten == pytest.approx(400 * log10(100.5 / 0.5))


def test_cross_play_takes_both_seats_on_the_deals_of_eval():
    report = ot_agents.cross_play("operators", ["scripted", last_legal, "random"], episodes=300)
    ours, theirs = report["scores"]["scripted"]["random"], report["scores"]["random"]["scripted"]
    for seat in ("red", "blue"):
        alone = ot_agents.evaluate("operators", {seat: "scripted"}, episodes=300)["seats"][seat]
        assert ours["seats"][seat] == pytest.approx((1 + alone["mean_return"]) / 2)
    assert ours["score"] == pytest.approx(1 - theirs["score"])
    assert 0.5 < ours["ci95"][0] < ours["score"] < ours["ci95"][1]
    assert list(report["ratings"]) == ["scripted", "last_legal", "random"]
    assert report["ratings"]["scripted"]["ci95"][0] > report["ratings"]["random"]["elo"] == 0


def test_a_player_takes_only_the_side_that_it_can_play():
    players = {"best": "optimal", "peeking": "clairvoyant", "plain": "scripted"}
    scores = ot_agents.cross_play("hvt-duel", players, episodes=50, **TEAM)["scores"]
    assert list(scores["best"]["plain"]["seats"]) == ["hvt"]
    assert list(scores["peeking"]["best"]["seats"]) == ["operators"]


@pytest.mark.parametrize(
    ("game", "players", "words"),
    [
        ("hvt-coop", ["scripted", "random"], ["one side"]),
        ("operators", ["scripted"], ["two players"]),
        ("operators", ["random", "random"], ["called 'random'"]),
        ("operators", ["optimal", "random"], ["no solver"]),
        ("hvt-duel", {"a": "optimal", "b": "optimal"}, ["other side"]),
    ],
)
def test_a_table_that_cannot_be_played_is_refused(game, players, words):
    with refusal(*words):
        ot_agents.cross_play(game, players, episodes=10)


def test_a_released_suite_never_changes():
    plan = suites.read_suite("standard-v1").model_dump_json(exclude_defaults=True)
    assert hashlib.sha256(plan.encode()).hexdigest()[:16] == "4890f3914b99a7d3"


def test_a_suites_scripted_opponent_changes_only_with_the_revision():
    assert [configure(game).rules.revision for game in ("operators", "tactics")] == [2, 2]
    games = {
        task.game + str(task.options): ot_agents.rollout(
            task.game, "scripted", episodes=20, **task.options
        )["decisions"]
        for task in suites.read_suite("standard-v1").tasks.values()
        if task.opponent == "scripted"
    }
    assert list(games.values()) == [340, 1136, 1710, 410, 1432, 2445, 8379, 8416]


def test_a_suites_optimum_is_the_solvers():
    task = suites.read_suite("standard-v1").tasks["hvt-impossible"]
    assert ot_agents.solve(task.game, **task.options)["value"] == pytest.approx(task.optimum)


def test_a_suite_scores_what_the_player_can_take(make_policy, tmp_path, monkeypatch):
    path = tmp_path / "tiny.toml"
    path.write_text(
        """seed = 3
        tasks.solo = { game = "hvt", seats = ["operators"], episodes = 20000, optimum = 0.419 }
        tasks.both = { game = "operators", seats = ["red", "blue"], episodes = 500 }"""
    )
    monkeypatch.setitem(suites.SUITES, "tiny", path)
    tasks = ot_agents.evaluate_suite("tiny", "random")["tasks"]
    assert tasks["solo"]["regret"] == pytest.approx(0.419 - 0.242, abs=0.01)
    assert tasks["both"]["episodes"] == 1000
    assert np.isclose(tasks["both"]["mean_return"], 0)  # the same game, seen from both sides
    assert ot_agents.evaluate_suite("tiny", make_policy())["skipped"] == ["both"]
    with refusal("no task in phobos"):
        ot_agents.evaluate_suite("tiny", "random", game="phobos")
    with refusal("standard-v1"):
        ot_agents.evaluate_suite("standard", "random")
