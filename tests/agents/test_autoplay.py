"""Compiled players make the same moves inside the compiled loops as when Python asks them."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import ot_agents
import ot_envs
from ot_agents.networks.player import NetworkPlayer
from ot_envs.engine.config import configure
from ot_envs.engine.players import Lineup, RandomPlayer, ScriptedPlayer
from tests.suite.games import env_id, every_game, every_game_of_several_seats, seats


class InPython:
    """The same player, a move at a time and by way of NumPy."""

    def __init__(self, name, game, seat):
        self.player = ot_agents.load(name, game, seat)

    def act(self, turn):
        if isinstance(self.player, NetworkPlayer):
            return NetworkPlayer.act(self.player, turn)
        return self.player.act(turn)


def results(name, players, tmp_path):
    episodes = 200 if name.startswith("hvt") else 8
    ot_agents.rollout(name, players, episodes=episodes, out=tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text()
    (tmp_path / "out.jsonl").unlink()
    return lines


@every_game
@pytest.mark.parametrize(
    "pair", [("random", "scripted"), ("scripted", "pretrained"), ("pretrained@1", "pretrained")]
)
def test_whole_episodes_are_the_same_with_any_seat_in_python(name, pair, tmp_path):
    compiled = dict(zip(seats(name), pair, strict=False))
    python = {seat: InPython(player, name, seat) for seat, player in compiled.items()}
    assert Lineup(configure(name), range(len(compiled)), compiled).is_compiled
    mixed = compiled | {seats(name)[0]: python[seats(name)[0]]}
    assert len({results(name, each, tmp_path) for each in (compiled, python, mixed)}) == 1


@every_game_of_several_seats
@pytest.mark.parametrize("opponent", ["random", "scripted", "pretrained@1"])
def test_a_vector_step_is_the_same_with_its_opponent_in_python(name, opponent):
    mine, theirs = seats(name)
    compiled, python = (
        gym.make_vec(env_id(name), 8, seat=mine, opponent=player)
        for player in (opponent, InPython(opponent, name, theirs))
    )
    steps, rng = [envs.reset(seed=0) for envs in (compiled, python)], np.random.default_rng(0)
    for _ in range(80):
        assert data_equivalence(*steps, exact=True)
        actions = ot_envs.sample_actions(steps[0][0]["action_mask"], rng)
        steps = [envs.step(actions) for envs in (compiled, python)]


def test_threads_share_an_opponents_turns_and_change_nothing():
    seen = []
    for threads in (1, 2):
        envs = gym.make_vec(
            "ot_envs/HVTDuel-v0", 4096, seat="operators", opponent="pretrained", threads=threads
        )
        envs.reset(seed=0)
        seen.append(envs.step(envs.action_masks().argmax(axis=1))[0]["observation"])
    assert np.array_equal(*seen)


@pytest.mark.parametrize("base", [RandomPlayer, ScriptedPlayer])
def test_a_subclass_with_its_own_act_is_asked(base):
    class First(base):
        def act(self, turn):
            return turn.masks.argmax(axis=1)

    theirs, plain = (
        ot_agents.rollout("hvt", player, episodes=300)["seats"]
        for player in (First(), lambda seen: seen["action_mask"].argmax(axis=1))
    )
    assert theirs == plain
