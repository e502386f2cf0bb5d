"""Each example trains. Their envs are strict, so one illegal action would fail its test."""

import numpy as np
import pytest
import torch
from torchrl.envs import check_env_specs

import ot_agents
import ot_envs
from examples import cleanrl_ppo, rllib_ppo, tianshou_dqn, torchrl_ppo
from tests.support import refusal

solo_and_duel = pytest.mark.parametrize("game", ["hvt", "hvt-duel"])


def weights(network):
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach().clone()


def assert_trained(before, network):
    after = weights(network)
    assert after.isfinite().all()
    assert (after != before).float().mean() > 0.2


@pytest.fixture(scope="module")
def connection(cluster):
    """One for all: Tune's registry of envs stays tied to a process's first connection."""
    with ot_agents.ray_cluster(cluster.address):
        yield


@solo_and_duel
@pytest.mark.usefixtures("connection")
def test_rllib_trains_every_seat(game):
    algorithm = rllib_ppo.build(game)
    try:
        names = ["default_policy"] if game == "hvt" else ["hvt", "operators"]
        before = {name: weights(algorithm.get_module(name)) for name in names}
        assert rllib_ppo.train(algorithm, 3) >= 3 * 1024
        for name in names:
            assert_trained(before[name], algorithm.get_module(name))
        # An illegal action would end its runner, which RLlib would quietly start again.
        assert algorithm.env_runner_group.num_remote_worker_restarts() == 0
    finally:
        algorithm.stop()


def test_rllib_gives_each_seat_its_result_once():
    env, rng = ot_agents.make_rllib_env("hvt-duel", seat="all"), np.random.default_rng(0)
    for seed in range(20):
        seen, totals, over = env.reset(seed=seed)[0], dict.fromkeys(env.possible_agents, 0), {}
        while not over.get("__all__"):
            ((seat, view),) = seen.items()
            assert view in env.observation_spaces[seat]
            action = rng.choice(np.flatnonzero(view["action_mask"]))
            seen, rewards, over, *_ = env.step({seat: action})
            totals = {seat: total + rewards.get(seat, 0) for seat, total in totals.items()}
        assert totals == env.env.unwrapped.game.returns
        assert sorted(totals.values()) == [-1, 1]


@solo_and_duel
def test_tianshou_trains(game):
    algorithm, collector = tianshou_dqn.build(game)
    before = weights(algorithm.policy)
    assert tianshou_dqn.train(algorithm, collector, 3) == 3 * 1024
    assert_trained(before, algorithm.policy)
    assert {-1, 1} <= set(collector.buffer.rew)


@solo_and_duel
def test_torchrl_trains(game):
    env, actor, critic = torchrl_ppo.build(game)
    before = weights(actor)
    assert torchrl_ppo.train(env, actor, critic, 3) == 3 * 8192
    assert_trained(before, actor)


@solo_and_duel
def test_the_torchrl_env_follows_gymnasiums_across_resets(game):
    env = ot_agents.make_torchrl_env(game, 3, strict=True)
    torch.manual_seed(0)
    check_env_specs(env)
    env.set_seed(7)
    played = env.rollout(60, break_when_any_done=False)
    assert played["next", "done"].sum() >= 3
    for row, steps in enumerate(played):
        single = ot_agents.make_tianshou_env(game)
        seen = single.reset(seed=7 + row)[0]
        for step in steps:
            assert np.array_equal(step["observation"], seen["obs"])
            assert np.array_equal(step["action_mask"], seen["mask"])
            seen, reward, over, *_ = single.step(step["action"].item())
            assert (step["next", "reward"].item(), step["next", "done"].item()) == (reward, over)
            seen = single.reset()[0] if over else seen


def test_the_plain_loop_learns_to_beat_random():
    score = cleanrl_ppo.main("ot_envs/HVT-v0", 40)
    assert score["ci95"][0] > score["baselines"]["random"]["ci95"][1]


@pytest.mark.parametrize("library", ["rllib", "tianshou", "torchrl"])
def test_an_adapter_takes_every_game_and_refuses_bad_settings(library):
    make = getattr(ot_agents, f"make_{library}_env")
    for game in ot_envs.game_names():
        make(game)
    with refusal("'flat'"):
        make("hvt", flat=True)
    with refusal("'brutal'"):
        make("hvt", difficulty="brutal")


def first_legal(seen):
    return seen["action_mask"].argmax(axis=1)


@pytest.mark.parametrize("make", [ot_agents.make_rllib_env, ot_agents.make_tianshou_env])
def test_a_renamed_env_takes_a_step_limit_options_and_an_opponent(make):
    asked = []
    env = make("hvt-duel", seat="operators", max_episode_steps=2)
    env.set_wrapper_attr("opponent", lambda seen: asked.append(1) or first_legal(seen))
    assert env.reset(seed=0, options={"difficulty": "hard"})[0] in env.observation_space
    truncations = [env.step(env.unwrapped.action_masks().argmax())[3] for _ in range(2)]
    assert truncations == [False, True]
    assert env.unwrapped.game.config.options.difficulty == "hard"
    assert asked


def test_rllibs_env_of_all_seats_takes_settings_truncates_and_renders():
    env = ot_agents.make_rllib_env("hvt-duel", seat="all", max_cycles=1, render_mode="ansi")
    env.balanced_draw = True
    seen, _ = env.reset(seed=0, options={"difficulty": "easy"})
    game = env.env.game
    assert (game.config.options.difficulty, game.config.options.balanced_draw) == ("easy", True)
    assert env.render() == game.describe()
    for _ in range(2):
        seen, _, over, truncated, _ = env.step({game.to_move: game.legal_actions()[0]})
    assert (over["__all__"], truncated["__all__"]) == (False, True)
    assert seen.keys() == set(game.seats)


def test_the_torchrl_env_takes_a_step_limit_options_and_an_opponent():
    asked = []
    settings = {"seat": "operators", "max_episode_steps": 2, "render_mode": "ansi"}
    env = ot_agents.make_torchrl_env("hvt-duel", 3, **settings)
    check_env_specs(env)
    env.opponent = lambda seen: asked.append(1) or first_legal(seen)
    env.reset(options={"difficulty": "hard"})
    played = env.rollout(12, break_when_any_done=False)["next"]
    assert played["truncated"].squeeze(-1).tolist() == [[False, True] * 6] * 3
    assert (played["done"] == played["truncated"] | played["terminated"]).all()
    assert env.difficulty == "hard"
    assert len(env.render()) == 3
    assert asked
    with refusal("'dificulty'"):
        env.reset(dificulty="easy")
    with refusal("num_envs"):
        ot_agents.make_torchrl_env("hvt", 10**9)


def test_a_torchrl_seed_waits_for_each_envs_next_reset():
    env = ot_agents.make_torchrl_env("hvt", 2)
    seeded, seen = env.reset(seed=torch.tensor(4))["observation"], env.reset()
    env.set_seed(4)
    for chosen in torch.eye(2, dtype=torch.bool):
        seen = env.reset(seen.set("_reset", chosen[:, None]))
    assert torch.equal(seen["observation"], seeded)


def test_every_adapter_shows_planes():
    planes = ot_envs.new_game("tactics", seed=0).planes()
    for library, key in [("tianshou", "obs"), ("rllib", "observations")]:
        env = getattr(ot_agents, f"make_{library}_env")("tactics", planes=True)
        seen, _ = env.reset(seed=0)
        assert seen in env.observation_space
        assert np.array_equal(seen[key]["planes"], planes)
    env = ot_agents.make_torchrl_env("tactics", 2, planes=True)
    check_env_specs(env)
    assert np.array_equal(env.reset(seed=0)["planes"][0], planes)
