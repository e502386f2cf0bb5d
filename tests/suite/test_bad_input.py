"""A mistake gets one clear line, and changes nothing."""

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded

import ot_envs
from ot_envs.engine.config import configure
from ot_envs.registry import find_game
from tests.suite.games import env_id, every_game, every_game_of_several_seats, every_seat
from tests.support import fingerprint, refusal


def masked_action(game):
    return min(set(range(len(game.actions))) - set(game.legal_actions()))


@every_game
def test_a_bad_action_names_the_legal_ones(name):
    game = ot_envs.new_game(name, seed=0)
    before, choice = fingerprint(game), game.action_name(game.legal_actions()[0])
    for action in (masked_action(game), -1, len(game.actions), 2**70, 0.5, None, "dance"):
        with refusal(str(action), choice):
            game.apply(action)
    with refusal("dice script"):
        game.apply(game.legal_actions()[0], dice=["no such card"])
    assert fingerprint(game) == before


@every_game
def test_a_bad_option_names_the_good_ones(name):
    options = find_game(name).load().options.model_fields
    for make in (gym.make, gym.make_vec):
        with refusal("'colour'", *options, "pack"):
            make(env_id(name), colour="red")
        with refusal("'nobody'", configure(name).seat_names[0]):
            make(env_id(name), seat="nobody")
    for option in options:
        with refusal("nonsense"):
            ot_envs.new_game(name, **{option: "nonsense"})


@every_game
def test_a_bad_pack_is_refused_with_the_cause(name, tmp_path):
    path = tmp_path / "pack.toml"
    with refusal(str(path), "No such file"):
        ot_envs.new_game(name, pack=path)
    printed = configure(name).rules.pack_file.read_text(encoding="utf-8")
    for text, cause in [
        ("game = ", "not valid TOML"),
        ('game = "chess"', "'chess'"),
        (f"fromat = 1\n{printed}", "did you mean 'format'"),
        (printed.replace("format = 1", "format = 2"), "format 2"),
    ]:
        path.write_text(text, encoding="utf-8")
        with refusal(str(path), cause):
            ot_envs.new_game(name, pack=path)


@every_seat
def test_an_illegal_action_forfeits_with_one_warning(name, seat):
    env = gym.make(env_id(name), seat=seat)
    with pytest.warns(ot_envs.IllegalActionWarning, match="action_mask") as warned:  # noqa: PT031
        for seed in range(2):
            env.reset(seed=seed)
            seen, *rest = env.step(masked_action(env.game))
            assert rest == [-1, True, False, {"illegal_action": True}]
            assert not seen["action_mask"].any()
    assert len(warned) == 1


@every_game_of_several_seats
def test_a_forfeit_is_a_win_for_the_other_side(name):
    env = pettingzoo.make("aec", env_id(name))
    env.reset(seed=0)
    sides, offender = {seat.name: seat.side for seat in configure(name).seats}, env.agent_selection
    with pytest.warns(ot_envs.IllegalActionWarning):
        env.step(masked_action(env.game))
    assert env.rewards == {a: -1 if side == sides[offender] else 1 for a, side in sides.items()}
    assert env.infos == {agent: {"illegal_action": agent == offender} for agent in sides}


@every_game
def test_a_strict_env_can_be_reset_in_the_middle_of_a_game(name):
    envs = gym.make_vec(env_id(name), num_envs=32, strict=True)
    seen, _ = envs.reset(seed=0)
    for _ in range(5):
        seen, *_ = envs.step(seen["action_mask"].argmax(axis=1))
    assert envs.reset()[0]["action_mask"].any(axis=1).all()


@every_game
def test_strict_envs_raise_and_change_nothing(name):
    env = gym.make(env_id(name), strict=True)
    env.reset(seed=0)
    before = fingerprint(env.game)
    with refusal("illegal", "choose from"):
        env.step(masked_action(env.game))
    assert fingerprint(env.game) == before

    envs = gym.make_vec(env_id(name), num_envs=2, strict=True)
    masks = envs.reset(seed=0)[0]["action_mask"]
    before = envs._host.batch.slots.tobytes()
    for actions, cause in [
        ([masks[0].argmax(), masks[1].argmin()], "env 1"),
        ([masks[0].argmax(), -1], "action -1"),
        ([0, 10**6], "action 1000000"),
        (np.zeros(2), "float64"),
        ([0], "2 games"),
    ]:
        with refusal(cause):
            envs.step(actions)
    assert envs._host.batch.slots.tobytes() == before


@every_game
def test_stepping_before_a_reset_is_refused(name):
    with pytest.raises(ResetNeeded):
        gym.make(env_id(name)).step(0)
    with pytest.raises(ResetNeeded):
        gym.make_vec(env_id(name), num_envs=1).step([0])


def test_the_learner_never_inherits_the_turn_of_an_opponent_that_failed():
    answers = []
    opponent = lambda seen: answers.pop() if answers else seen["action_mask"].argmax(axis=1)  # noqa: E731
    env = gym.make("ot_envs/HVTDuel-v0", seat="operators", opponent=opponent)
    env.reset(seed=0)
    answers.append([999])
    with refusal("action 999"):
        env.step(0)
    with pytest.raises(ResetNeeded):
        env.step(1)
    assert env.reset()[0]["action_mask"][0]
