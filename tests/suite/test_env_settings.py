"""Whatever an env accepts takes effect, or is refused with nothing changed."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pettingzoo
import psutil
import pytest
import torch
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

import ot_agents
import ot_envs
from ot_envs.engine.config import configure
from tests.suite.faces import Aec, Sb3, Single, Vector, every_batched_face, every_face
from tests.suite.games import env_id, every_game, every_game_of_several_seats, option_grid, seats
from tests.support import edited_pack, fingerprint, refusal

pytestmark = pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")


def same(first, second):
    return data_equivalence(first, second, exact=True)


def other_options(name):
    """Some that differ from the defaults, for the same seats."""
    usual = configure(name)
    return next(
        options
        for options in option_grid(name)
        if (config := configure(name, options)).seats == usual.seats and not config.is_like(usual)
    )


def dealt_with(env, name, options):
    return [game.config.is_like(configure(name, options)) for game in env.games()]


def positions(env):
    return [fingerprint(game) for game in env.games()]


@every_game
@every_face
def test_options_in_a_reset_give_the_env_that_was_made_with_them(name, face):
    options = other_options(name)
    changed, made = face(name), face(name, **options)
    changed.reset(seed=1)
    changed.play(2)
    assert same(changed.reset(0, options), made.reset(0))
    assert same(changed.play(12), made.play(12))
    assert same(changed.reset(), made.reset())  # they last
    assert positions(changed) == positions(made)
    assert all(dealt_with(changed, name, options))


@every_game
@every_face
def test_an_assigned_option_leaves_the_game_in_progress_and_deals_the_next(name, face):
    options = other_options(name)
    changed, left = face(name), face(name)
    for env in (changed, left):
        env.reset(seed=0)
    for option, value in options.items():
        changed.set(option, value)
    assert same(changed.step(), left.step())
    assert all(dealt_with(changed, name, {}))
    forfeit_in_first = [changed.illegal()[0], *changed.legal()[1:]]
    changed.step(forfeit_in_first)
    assert dealt_with(changed, name, options) == [True] + [False] * (face.size - 1)


@every_face
def test_changes_add_up_and_a_pack_is_read_once(face, tmp_path):
    pack = edited_pack(configure("hvt").rules, tmp_path, ("Gregor Vanchev", "Gregor Other"))
    env = face("hvt", pool="named")
    env.reset(options={"pack": pack, "Criticals": "ALWAYS", "target": "Gregor Other"})
    pack.unlink()
    env.reset(options={"difficulty": "easy", "balanced_draw": np.True_})
    assert all("Gregor Other" in game.describe() for game in env.games())
    assert env.get("difficulty") == ["easy"] * face.size
    assert env.get("balanced_draw") == [True] * face.size
    env.reset(options={"pack": None, "target": None})
    assert all(dealt_with(env, "hvt", {"difficulty": "easy", "balanced_draw": True}))


@every_face
def test_what_cannot_be_honoured_is_refused_and_nothing_changes(face):
    env, twin = face("hvt-coop"), face("hvt-coop")
    for each in (env, twin):
        each.reset(seed=0)
    for name, value, cause in [
        ("difficulty", "brutal", "'brutal'"),
        ("players", 4, "make a new env"),
        ("pack", "missing.toml", "No such file"),
        ("seat", "all", "fixed"),
        ("flat", True, "fixed"),
        ("opponent", "nobody", "'nobody'"),
    ]:
        with refusal(cause):
            env.reset(5, {"balanced_draw": True, name: value})
        with refusal(cause):
            env.set(name, value)
    with refusal("'dificulty'", "did you mean 'difficulty'"):
        env.reset(5, {"dificulty": "hard"})
    with refusal("'options'"):
        env.reset(5, {"options": {"difficulty": "hard"}})
    with refusal("unknown", "'3'"):
        env.reset(5, {3: "hard"})
    with refusal("dict"):
        env.reset(5, "hard")
    with refusal("'sepia'"):
        env.set("render_mode", "sepia")
    if face is not Sb3:  # whose options and seed are two calls
        with refusal("seed", "-1"):
            env.reset(-1, {"balanced_draw": True})
    assert same(env.play(30), twin.play(30))


@every_face
def test_strict_and_render_mode_can_be_assigned(face):
    env = face("hvt-duel")
    env.reset(seed=0)
    env.set("strict", True)
    with refusal("illegal"):
        env.step(env.illegal())
    env.set("render_mode", "rgb_array")
    assert np.asarray(env.env.render()).dtype == np.uint8


def test_a_setting_reaches_the_env_through_gymnasiums_wrappers():
    env = gym.make("ot_envs/HVTDuel-v0", max_episode_steps=5)
    env.set_wrapper_attr("difficulty", "hard")
    env.set_wrapper_attr("opponent", "scripted")
    with refusal("fixed"):
        env.set_wrapper_attr("flat", True)
    env.reset(seed=0)
    assert env.unwrapped.game.config.options.difficulty == "hard"
    assert env.unwrapped.opponent == env.get_wrapper_attr("opponent") == "scripted"


@every_game
def test_each_env_of_a_batch_keeps_its_own_options_as_in_a_sync_vector_env(name):
    options, some = other_options(name), np.array([False, True, False, True])
    settings = {"seat": seats(name)[-1], "max_episode_steps": 7}
    ours, theirs = (gym.make_vec(env_id(name), 4, mode, **settings) for mode in (None, "sync"))

    def both(call):
        assert same(call(ours), call(theirs))

    both(lambda envs: envs.reset(seed=0))
    both(lambda envs: envs.reset(options={"reset_mask": some.copy(), **options}))
    for step in range(20):
        if step == 9:
            ours = pickle.loads(pickle.dumps(ours))
        actions = ours.action_masks().argmax(axis=1)
        both(lambda envs, actions=actions: envs.step(actions))
    wanted = configure(name, options)
    assert [game.config.is_like(wanted) for game in ours.call("game")] == some.tolist()


def test_sb3_takes_options_for_each_env_and_for_some():
    env = Sb3("hvt", seed=0)
    env.env.set_options([{"difficulty": "easy"}, {}, {"difficulty": "hard"}])
    with refusal("'brutal'"):
        env.env.set_options([{"difficulty": "hard"}, {"difficulty": "brutal"}, {}])
    with refusal("3 dicts"):
        env.env.set_options([{}])
    env.env.set_attr("balanced_draw", True, indices=np.int64(1))
    env.reset()
    env = copy.deepcopy(env)
    env.play(40)
    dealt = [game.config.options for game in env.games()]
    assert [options.difficulty for options in dealt] == ["easy", "medium", "hard"]
    assert [options.balanced_draw for options in dealt] == [False, True, False]
    assert env.env.get_attr("difficulty", [2, 0]) == ["hard", "easy"]


@every_batched_face
def test_a_batch_gives_each_envs_members_and_refuses_unknown_ones(face):
    env = face("hvt-duel", seat="operators", render_mode="ansi")
    call = env.env.call if face is Vector else env.env.env_method
    with pytest.raises(ResetNeeded):
        call("render")
    with pytest.raises(ResetNeeded):
        env.step([0, 0, 0])
    env.reset(seed=0)
    assert list(call("render")) == [game.describe("operators") for game in env.games()]
    assert np.array_equal(call("action_masks"), env.env.action_masks())
    assert env.get("action_space") == [gym.spaces.Discrete(len(env.games()[0].actions))] * 3
    call("set_wrapper_attr", "difficulty", "easy")
    assert list(call("get_wrapper_attr", "difficulty")) == ["easy"] * 3
    with pytest.raises(AttributeError, match="did you mean 'opponent'"):
        env.get("oponent")
    with refusal("did you mean 'opponent'"):
        env.set("oponent", "scripted")
    with refusal("share strict"):
        env.env.set_attr("strict", *([[True, False, True]] if face is Vector else [True, 0]))


@every_game
@pytest.mark.parametrize("face", [Single, Aec])
def test_an_assigned_game_is_played_on_from_a_copy(name, face):
    env = face(name)
    env.reset(seed=0)
    env.step()
    kept = env.env.game.clone()
    future = env.play(12), env.env.game.log()
    for _ in range(2):
        env.env.game = kept
        assert same((env.play(12), env.env.game.log()), future)


@pytest.mark.parametrize("face", [Single, Aec])
def test_an_assigned_game_keeps_its_options_and_must_fit_the_env(face):
    env = face("hvt-duel")
    env.env.game = ot_envs.new_game("hvt-duel", seed=0, difficulty="easy")
    env.step()
    assert all(dealt_with(env, "hvt-duel", {"difficulty": "easy"}))
    env.reset()
    assert all(dealt_with(env, "hvt-duel", {}))
    before = positions(env)
    with refusal("hvt-duel", "not hvt for"):
        env.env.game = ot_envs.new_game("hvt")
    with refusal("expected a Game"):
        env.env.game = None
    assert positions(env) == before


def test_an_assigned_game_must_wait_for_the_learner():
    game = ot_envs.new_game("hvt-duel", seed=0)
    env = gym.make("ot_envs/HVTDuel-v0", seat=next(s for s in game.seats if s != game.to_move))
    with refusal(f"waits for {game.to_move}"):
        env.game = game


@pytest.mark.parametrize("face", [Single, Vector])
def test_gymnasiums_generator_and_its_seed_decide_the_games(face):
    first, second = face("hvt"), face("hvt")
    assert same(first.reset(), second.reset(seed=first.env.np_random_seed))
    second.play(20)
    for env in (first, second):
        env.env.np_random = np.random.default_rng(3)
    assert same([first.reset(), first.reset()], [second.reset(), second.reset()])


@every_face
def test_numpy_and_torch_scalars_are_numbers(face):
    plain, other = face("hvt-coop", players=3), face("hvt-coop", players=torch.tensor(3))
    for seed in (np.uint8(7), np.array(7), torch.tensor(7)):
        assert same(other.reset(seed), plain.reset(7))
        assert same(other.step(torch.tensor(other.legal())), plain.step())


def test_a_vector_env_takes_an_array_of_seeds():
    envs = gym.make_vec("ot_envs/HVT-v0", torch.tensor(2), max_episode_steps=np.int32(9))
    assert same(envs.reset(seed=torch.tensor([4, 5])), envs.reset(seed=4))


@every_game
def test_a_batch_that_cannot_fit_is_refused(name, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))
    for make, game in [(gym.make_vec, env_id(name)), (ot_agents.make_sb3_env, name)]:
        with refusal("num_envs", "0.1 GB is free"):
            make(game, 10**6)
        for count in (0, 2.5, 10**12):
            with refusal("num_envs"):
                make(game, count)
        with refusal("max_episode_steps"):
            make(game, 2, max_episode_steps=0)


@every_face
def test_ragged_actions_are_refused(face):
    env = face("hvt")
    env.reset(seed=0)
    before = positions(env)
    with refusal("action"):
        env.step([[[0], [0, 1]]] if face.size == 1 else [0, [0, 1], 0])
    assert positions(env) == before


@every_game
@every_face
def test_a_second_thread_is_refused_for_the_whole_of_a_step(name, face, monkeypatch):
    env, refused = face(name, render_mode="human"), []

    def intrude(*_, **__):  # in place of the print at the end of the step
        for call in (lambda: env.step(legal), env.reset, env.env.render, env.env.close):
            if face is not Aec or call != env.env.close:
                refused.append(other_thread.submit(call).exception())
        refused.append(other_thread.submit(env.set, "strict", True).exception())

    env.reset(seed=0)
    legal = env.legal()
    monkeypatch.setattr("ot_envs.adapters.rendering.print", intrude, raising=False)
    with ThreadPoolExecutor(1) as other_thread:
        env.step()
        monkeypatch.undo()
        other_thread.submit(env.step).result()  # one at a time is fine
    assert len(refused) >= 4
    assert all(isinstance(e, ot_envs.InputError) and "two threads" in str(e) for e in refused)


@every_game_of_several_seats
def test_max_cycles_truncates_every_agent(name):
    env = pettingzoo.make("aec", env_id(name), max_cycles=1)
    env.reset(seed=0)
    endings = []
    for _ in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        endings.append((reward, terminated, truncated))
        env.step(None if truncated else seen["action_mask"].argmax())
    count = len(seats(name))
    assert endings == [(0, False, False)] * count + [(0, False, True)] * count


@every_face
def test_the_forfeits_warning_names_a_line_outside_the_package(face):
    env = face("hvt")
    env.reset(seed=0)
    with pytest.warns(ot_envs.IllegalActionWarning) as warned:
        env.step(env.illegal())
    assert [warning.filename.endswith("faces.py") for warning in warned] == [True]


def test_only_the_options_that_were_given_outlast_a_change():
    ot_envs.new_game("operators", mode="casual")  # equal to the defaults, but given
    env = gym.make("ot_envs/Operators-v0")
    for variants, mode in ((["renegades"], "elite"), ([], "casual")):
        env.reset(options={"variants": variants})
        assert env.unwrapped.game.config.options.mode == mode


def test_a_game_takes_another_games_pack_but_not_another_rulebooks():
    pack = ot_envs.new_game("hvt").config.pack.model_copy(update={"scenarios": ("Mine",)})
    assert ot_envs.new_game("hvt-duel", pack=pack).config.pack.scenarios == ("Mine",)
    with refusal("path of a TOML file", "..."):
        ot_envs.new_game("phobos", pack=pack)


def test_an_id_that_is_taken_is_refused():
    with refusal("'CartPole-v1' already belongs"):
        ot_envs.register_game("hog", "CartPole-v1", "tests.engine.pig:SPEC")
    assert "hog" not in ot_envs.game_names()
