"""`@easy`, `@normal` and `@hard`."""

import tomllib

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.players.pretrained import MARGINS_FILE
from ot_envs import Turn
from ot_envs.engine.config import configure
from tests.suite.games import every_seat
from tests.support import refusal


def win_rate(name, seat, player, episodes):
    agents = dict.fromkeys(configure(name).seat_names, "scripted") | {seat: player}
    return ot_agents.rollout(name, agents, episodes=episodes)["seats"][seat]["win_rate"]


@every_seat
def test_each_seats_margins_were_found_for_its_policy(name, seat):
    config, policy = configure(name), ot_agents.load("pretrained", name, seat)
    kept = tomllib.loads(MARGINS_FILE.read_text())[name][config.seats[config.seat_index(seat)].role]
    assert policy.digest.startswith(kept["policy_hash"]), "run experiments.opponents --only levels"
    assert kept["easy"] > kept["normal"] > kept["hard"]
    assert ot_agents.load("Pretrained@Easy", name, seat).manifest.margin == kept["easy"]


@pytest.mark.parametrize(
    ("name", "seat", "episodes"),
    [("hvt-duel", "hvt", 40_000), ("operators", "blue", 3000), ("phobos", "team", 800)],
)
def test_the_levels_lie_a_third_two_thirds_and_all_of_the_way(name, seat, episodes):
    players = "random", "pretrained", "pretrained@easy", "pretrained@normal", "pretrained@hard"
    worst, best, *levels = (win_rate(name, seat, player, episodes) for player in players)
    shares = (np.array(levels) - worst) / (best - worst)
    assert shares == pytest.approx([1 / 3, 2 / 3, 1], abs=0.12)


def test_a_policy_of_ones_own_has_levels_too(tmp_path):
    ot_agents.load("pretrained", "hvt").save(path := tmp_path / "mine.safetensors")
    players = "random", str(path), f"{path}@easy"
    worst, best, easy = (win_rate("hvt", "operators", each, 40_000) for each in players)
    assert (easy - worst) / (best - worst) == pytest.approx(1 / 3, abs=0.1)


def test_a_policy_that_has_learnt_nothing_has_none(make_policy, tmp_path):
    make_policy("phobos").save(path := tmp_path / "mine.safetensors")
    with refusal("no better than random"):
        ot_agents.load(f"{path}@easy")
    with refusal("easy, normal, hard", "pretrained@medium"):
        ot_agents.load("pretrained@medium")


def test_a_level_never_plays_past_its_margin_and_its_export_agrees(tmp_path):
    policy = ot_agents.load("pretrained@easy", "phobos")
    games = ot_envs.new_games("phobos", 400, seed=0)
    for _ in range(12):
        games.apply(games.ask("scripted"))
    seen = games.observe().values()
    gaps = (scores := policy.scores(*seen)).max(axis=1, keepdims=True) - scores
    allowed, shares = gaps <= policy.manifest.margin, policy.probabilities(*seen)
    assert len(games) < allowed.sum() < games.masks.sum()
    assert ((shares > 0) == allowed).all()
    exported = ot_agents.load(
        ot_agents.export("pretrained@easy", tmp_path / "a.onnx", game="phobos")
    )
    assert np.abs(exported.probabilities(*seen) - shares).max() < 1e-4
    for moves in (games.ask(policy), games.ask(exported)):
        assert allowed[np.arange(len(games)), moves].all()
        assert (moves != scores.argmax(axis=1)).mean() > 0.1


def test_at_hard_the_hvt_player_varies_its_target_and_its_variable_at_no_cost():
    first, solver = ot_envs.new_game("hvt-duel", seed=1), ot_agents.load("optimal")
    games = ot_envs.Games.of([first] * 400).resample(seed=0)
    for move in range(7):
        actions = games.ask("pretrained@hard")
        values = solver.action_values(Turn(games._batch, games._batch.rows))
        if move in (0, 6):
            assert np.bincount(actions).max() < 300
            assert (values.max(axis=1) - values[np.arange(400), actions]).mean() < 0.005
        games.apply(actions)
