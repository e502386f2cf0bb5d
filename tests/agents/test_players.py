"""Search, and players by name."""

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_envs import Turn
from tests.games.hvt.positions import confronting
from tests.suite.games import every_game
from tests.support import arranging, fingerprint, random_walk, refusal


def choice(player, game):
    return int(player.act(Turn(game._batch, game._batch.rows))[0])


@every_game
def test_search_is_legal_changes_nothing_and_sees_neither_secrets_nor_dice(name):
    search = ot_agents.load("search@24")
    for game in random_walk(ot_envs.new_game(name, seed=1), limit=12):
        if not game.is_over:
            before, chosen = fingerprint(game), choice(search, game)
            assert chosen in game.legal_actions()
            assert fingerprint(game) == before
            world = game.resample(game.to_move, seed=5)
            world._batch.episodes["seed"] = game._batch.episodes["seed"]  # the player's own noise
            assert choice(search, world) == chosen


def test_search_finds_what_scripted_misses():
    # This Wounded Medic hits only on a 6, so `scripted` rests, although one hit would win.
    game = confronting(["medic", "demo"], [1, 1])
    with arranging(game) as state:
        state.hp, state.turn, state.team[1].acted = 1, 1, True
    best = choice(ot_agents.load("optimal"), game)
    assert choice(ot_agents.load("scripted"), game) != best
    search = ot_agents.load("search@4096")
    assert [choice(search, game.clone(seed)) for seed in range(3)] == [best] * 3


@pytest.mark.parametrize(
    ("name", "episodes"),
    [("hvt", 600), ("hvt-duel", 1000), ("operators", 100), ("phobos", 30), ("tactics", 12)],
)
def test_search_beats_random(name, episodes):
    seat = ot_envs.new_game(name).seats[0]
    report = ot_agents.evaluate(name, {seat: "search@8"}, episodes=episodes, optimum=False)
    assert report["seats"][seat]["baselines"]["random"]["lead_ci95"][0] > 0


def test_a_temperature_flattens_a_policy(make_policy, tmp_path):
    make_policy(temperature=1).save(tmp_path / "p.safetensors")
    seen = [array[None] for array in ot_envs.new_game("hvt", seed=0).observe().values()]
    usual, hot = (ot_agents.load(f"{tmp_path}/p.safetensors{t}") for t in ("", "@2"))
    roots = np.sqrt(usual.probabilities(*seen))
    assert np.allclose(hot.probabilities(*seen), roots / roots.sum())
    with refusal("-1"):
        ot_agents.load(f"{tmp_path}/p.safetensors@-1")


def test_a_users_function_enters_by_module_and_name(tmp_path, monkeypatch):
    (tmp_path / "my_agent.py").write_text(
        "def act(seen):\n    return seen['action_mask'].argmax(1)"
    )
    monkeypatch.chdir(tmp_path)
    by_name, direct = (
        ot_agents.rollout("hvt", agent, episodes=200)["seats"]
        for agent in ("my_agent:act", lambda seen: seen["action_mask"].argmax(1))
    )
    assert by_name == direct


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("search@0", ["budget", "not 0"]),
        ("search@1.5", ["budget", "not 1.5"]),
        ("search@many", ["search@many"]),
        ("random@2", ["random takes no"]),
        ("no_such_module:act", ["no_such_module"]),
        ("math:pi", ["3.14"]),
        ("serch", ["did you mean 'search'"]),
    ],
)
def test_a_bad_name_is_refused(name, words):
    with refusal(*words):
        ot_agents.load(name)
