"""Cross-play and ratings."""

from math import log10

import pytest

import ot_agents
from ot_agents.evaluation.ratings import Pairing, rate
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
