"""Search guided by a network."""

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.players.identity import describe_player
from ot_envs import Games, Turn
from tests.suite.games import every_game
from tests.support import fingerprint, refusal

DUO = {"difficulty": "hard", "team": "fighter,medic", "target": "Vanchev"}


def uniform(seen):
    return seen["action_mask"], np.zeros(len(seen["action_mask"]))


def advanced(name, count, moves, **options):
    games = ot_envs.new_games(name, count, seed=0, **options)
    for _ in range(moves):
        games.apply(games.ask("scripted"))
    return games


def exact_values(games):
    return ot_agents.load("optimal").action_values(Turn(games._batch, games._batch.rows))


def test_from_no_knowledge_it_finds_the_solvers_moves_and_values():
    games = advanced("hvt", 400, 6, team="fighter,demo,spy", target="Vanchev")
    games = games.take(~games.is_over)
    games = games.take(games.masks.sum(axis=1) > 1)[:40]
    exact, rows = exact_values(games), np.arange(len(games))
    found = ot_agents.Expert(uniform, 2048, depth=30).search(games, 0)
    guessed = exact[rows, games.ask("random")]
    losses = [(exact.max(axis=1) - each).mean() for each in (exact[rows, found.actions], guessed)]
    assert losses[0] < losses[1] / 3
    assert np.corrcoef(found.values, exact.max(axis=1))[0, 1] > 0.9
    assert found.policy.sum(axis=1) == pytest.approx(1)
    assert not found.policy[games.masks == 0].any()


def test_the_budget_counts_simulations():
    judged = []

    def counting(seen):
        judged.append(len(seen["action_mask"]))
        return uniform(seen)

    games = advanced("tactics", 1, 0)
    for budget in (8, 100):
        judged.clear()
        ot_agents.Expert(counting, budget, depth=1).search(games, 0)
        assert 0.75 * budget <= sum(judged) - 2 <= budget  # and twice the root itself


@pytest.mark.parametrize(("name", "moves"), [("hvt-duel", 7), ("phobos", 12)])
def test_worlds_that_the_seat_cannot_tell_apart_get_the_same_answer(name, moves):
    games, expert = advanced(name, 16, moves), ot_agents.Expert(budget=32)
    worlds = games.resample(seed=5)
    assert worlds.states.tobytes() != games.states.tobytes()
    for ours, theirs in zip(expert.search(games, 1), expert.search(worlds, 1), strict=True):
        assert np.array_equal(ours, theirs)


@every_game
def test_it_plays_every_game_whatever_the_batch_and_changes_none(name):
    games, expert = advanced(name, 3, 5), ot_agents.load("expert@8")
    before = list(map(fingerprint, games))
    assert games.ask(expert).tolist() == [0 if g.is_over else g.ask(expert) for g in games]
    assert list(map(fingerprint, games)) == before


def test_a_finished_game_has_a_row_of_zeros():
    games = advanced("hvt", 64, 8, **DUO)
    found = ot_agents.Expert(budget=16).search(games, 0)
    assert 0 < games.is_over.sum() < 64
    assert (found.policy.any(axis=1) == ~games.is_over).all()
    assert not found.values[games.is_over].any()


def test_exploring_samples_by_the_priors():
    games = Games.of([ot_envs.new_game("hvt", seed=0)] * 3000)

    def skewed(seen):
        return seen["action_mask"] * np.arange(1, 77), np.zeros(len(seen["action_mask"]))

    found = ot_agents.Expert(skewed, 1).search(games, 0, explore=True)
    assert np.bincount(found.actions) / 3000 == pytest.approx([1 / 6, 2 / 6, 3 / 6], abs=0.03)


def test_a_one_sided_policy_guides_its_own_seat():
    hvt = ot_agents.load("pretrained", "hvt-duel", "hvt")
    expert = ot_agents.Expert(hvt, 16)
    assert ot_agents.rollout("hvt-duel", {"hvt": expert}, episodes=4)["illegal_actions"] == 0
    with refusal("hvt side"):
        ot_agents.rollout("hvt-duel", expert, episodes=4)


def test_experts_are_told_apart_by_evaluator_and_settings():
    experts = [ot_agents.Expert(uniform), ot_agents.Expert(), ot_agents.Expert(depth=2)]
    assert len({describe_player(each)["player_hash"] for each in experts}) == 3
    assert describe_player("expert") == describe_player(ot_agents.Expert())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"budget": 0.5}, ["whole number", "0.5"]),
        ({"depth": 0}, ["depth"]),
        ({"temperature": 0}, ["above 0"]),
        ({"evaluator": "scripted"}, ["policy or a function"]),
        ({"evaluator": lambda seen: seen["action_mask"]}, ["(1, 76)", "values of shape (1,)"]),
        ({"evaluator": lambda seen: (-np.ones((1, 76)), [0])}, ["not logits"]),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with refusal(*words):
        ot_envs.new_game("hvt", seed=0).ask(ot_agents.Expert(**settings))
