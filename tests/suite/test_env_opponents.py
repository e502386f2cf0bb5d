"""Changing an env's opponent, and what an opponent is told."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import ot_agents
import ot_envs
from ot_agents.training.vec_env import BatchVecEnv, Matchup
from ot_envs.engine.config import configure
from tests.suite.faces import Sb3, Single, Vector, every_batched_face, every_face_with_opponents
from tests.suite.games import env_id, every_game_of_several_seats, seats
from tests.suite.test_env_settings import other_options
from tests.support import last_legal

pytestmark = pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")


class Witness:
    """Plays `scripted`, and notes which games it was asked about and told of."""

    def __init__(self):
        self.seeds, self.rows, self.told, self.returns = {}, set(), Counter(), {}

    def act(self, turn):
        self.rows.update(turn.rows.tolist())
        for episode, seed in zip(turn.episodes.tolist(), turn.seeds.tolist(), strict=True):
            assert episode not in self.told
            assert self.seeds.setdefault(episode, seed) == seed
        return turn.ask("scripted")

    def games_ended(self, episodes, returns):
        self.told.update(episodes.tolist())
        self.returns.update(zip(episodes.tolist(), returns.tolist(), strict=True))

    def was_told_once_of_each(self):
        return set(self.told.values()) == {1} and self.seeds.keys() <= self.told.keys()


class Historian(Witness):
    needs_history = True

    def __init__(self):
        super().__init__()
        self.read = []

    def act(self, turn):
        self.read += zip(turn.keys.tolist(), turn.logs(), strict=True)
        return super().act(turn)


def play_until_asked(env, witness):
    rng = np.random.default_rng(0)
    for _ in range(400):
        if witness.seeds:
            return
        env.step(ot_envs.sample_actions(np.atleast_2d(env.env.action_masks()), rng))
    pytest.fail("the opponent was never asked")


@every_game_of_several_seats
@every_face_with_opponents
def test_a_new_opponent_plays_as_if_the_env_was_made_with_it(name, face):
    made, assigned, passed = face(name, opponent=last_legal), face(name), face(name)
    assigned.set("opponent", last_legal)
    assert assigned.get("opponent") == [last_legal] * face.size
    played = [
        (env.reset(0, options), env.play(25))
        for env, options in [(made, None), (assigned, None), (passed, {"opponent": last_legal})]
    ]
    assert data_equivalence(played[0], played[1], exact=True)
    assert data_equivalence(played[0], played[2], exact=True)


@every_game_of_several_seats
@every_face_with_opponents
def test_a_new_opponent_takes_over_the_games_in_progress(name, face):
    old, new = Witness(), Witness()
    env = face(name, opponent=old)
    env.reset(seed=0)
    env.set("opponent", old)
    assert not old.told
    env.set("opponent", new)
    assert old.returns == {row: [0] * len(seats(name)) for row in range(face.size)}
    play_until_asked(env, new)
    assert min(new.seeds) < face.size
    env.env.close()
    assert old.was_told_once_of_each()
    assert new.was_told_once_of_each()


@every_game_of_several_seats
@every_face_with_opponents
def test_an_opponent_is_told_once_of_each_game_and_no_number_comes_twice(name, face):
    witness = Witness()
    env = face(name, seat=seats(name)[-1], opponent=witness)
    for options in (None, None, other_options(name)):
        env.reset(0, options)  # the same seed deals the same games, under new numbers
        env.step()
    assert len(witness.told) == 2 * face.size
    env.step(env.illegal())
    assert len(witness.told) == 3 * face.size
    sides = [seat.side for seat in configure(name).seats]
    lost = [-1 if side == sides[-1] else 1 for side in sides]
    assert list(witness.returns.values())[-face.size :] == [lost] * face.size
    play_until_asked(env, witness)
    env.env.close()
    env.env.close()
    assert witness.was_told_once_of_each()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled", "sb3"])
def test_an_opponent_is_told_of_truncated_games(mode):
    witness, settings, finished = Witness(), {"max_episode_steps": 8, "seat": "operators"}, 0
    if mode == "sb3":
        envs = ot_agents.make_sb3_env("hvt-duel", 8, opponent=witness, seed=0, **settings)
        envs.reset()
    else:
        settings |= {"opponent": witness, "autoreset_mode": mode}
        envs = gym.make_vec("ot_envs/HVTDuel-v0", 8, **settings)
        envs.reset(seed=0)
    for _ in range(40):
        result = envs.step(envs.action_masks().argmax(axis=1))
        ended = result[2] if mode == "sb3" else result[2] | result[3]
        finished += ended.sum()
        assert witness.told.total() == finished
        if mode == "Disabled":
            envs.reset(options={"reset_mask": ended})
    envs.close()
    assert witness.was_told_once_of_each()
    assert {abs(returns[0]) for returns in witness.returns.values()} == {0, 1}


def test_a_restored_game_is_a_new_episode():
    witness = Witness()
    env = Single("hvt-duel", seat="operators", opponent=witness)
    env.reset(seed=0)
    kept = env.env.game.clone()
    for _ in range(3):
        env.step()
        env.env.game = kept
    env.reset()
    env.env.close()
    assert list(witness.told) == [0, 1, 2, 3, 4]
    assert witness.was_told_once_of_each()


def test_the_matchups_of_one_sb3_env_share_no_episode_number():
    witness, config = Witness(), configure("hvt-duel")
    env = BatchVecEnv([Matchup(config, seat, witness) for seat in config.seat_names], 5, 0)
    env.reset()
    for _ in range(40):
        env.step(env.action_masks().argmax(axis=1))
    env.close()
    assert witness.rows == set(range(5))
    assert witness.was_told_once_of_each()


@every_batched_face
def test_some_envs_can_have_an_opponent_of_their_own(face):
    witness, env = Witness(), face("hvt-duel")
    env.reset(seed=0)
    if face is Vector:
        env.env.set_attr("opponent", ["random", witness, "scripted"])
    else:
        env.env.set_attr("opponent", witness, indices=1)
    env.play(30)
    assert witness.rows == {1}
    assert env.get("opponent")[1] is witness


@every_game_of_several_seats
def test_an_opponent_reads_the_same_history_in_a_batch_as_in_a_single_env(name):
    alone, batched, seat = Historian(), Historian(), seats(name)[-1]
    single = gym.make(env_id(name), seat=seat, opponent=alone)
    envs = gym.make_vec(env_id(name), 1, seat=seat, opponent=batched, autoreset_mode="SameStep")
    single.reset(seed=0)
    envs.reset(seed=0)
    while len(alone.read) < 8:
        action = single.game.ask("scripted")
        envs.step([action])
        if single.step(action)[2]:
            single.reset()
    assert batched.read == alone.read
    assert any(log for _, log in alone.read)


@every_face_with_opponents
def test_a_new_opponent_that_needs_history_waits_for_games_that_have_one(face):
    historian, successor, env = Historian(), Historian(), face("hvt-duel", seat="operators")
    env.reset(seed=0)
    env.set("opponent", historian)
    env.play(30)
    assert min(historian.seeds) == 0 if face is Single else min(historian.seeds) >= face.size
    env.reset()
    env.set("opponent", successor)
    env.step()
    assert len(successor.read) >= face.size
    assert all(log for _, log in successor.read)


@pytest.mark.parametrize("face", [Single, Vector, Sb3])
def test_a_trained_opponent_comes_by_name_or_by_path(face, tmp_path):
    policy, path = ot_agents.load("pretrained", "hvt-duel", seat="hvt"), tmp_path / "p.safetensors"
    policy.save(path)
    played = []
    for opponent in (policy, "pretrained", path, str(path), {"hvt": path}, "random"):
        env = face("hvt-duel", seat="operators", opponent=opponent)
        played.append((env.reset(seed=0), env.play(25)))
    assert [data_equivalence(each, played[0], exact=True) for each in played[1:]] == [
        *[True] * 4,
        False,
    ]
