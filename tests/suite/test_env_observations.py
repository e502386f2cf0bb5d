"""Planes, a central critic's state, and the spaces of an env made from a stored spec."""

from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import minari
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space

import ot_agents
from ot_envs.engine.config import configure, first_pack_file
from tests.suite.faces import Aec, Sb3, Single, Vector, every_face
from tests.suite.games import NAMES, env_id, every_game, seats
from tests.suite.test_env_settings import other_options
from tests.suite.test_envs import plain
from tests.support import edited_pack, refusal

ON_A_GRID = [name for name in NAMES if configure(name).rules.planes]
every_game_on_a_grid = pytest.mark.parametrize("name", ON_A_GRID)
RELEASED = {"hvt": (198, 76), "operators": (222, 63), "phobos": (301, 159), "tactics": (936, 329)}

pytestmark = pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")


@every_game_on_a_grid
@every_face
def test_an_observations_planes_are_the_games(name, face):
    env = face(name, planes=True)
    seen = env.reset(seed=0)
    space = env.env.observation_space(seats(name)[0]) if face is Aec else env.env.observation_space
    for _ in range(25):
        expected = np.array([game.planes() for game in env.games()])
        assert np.array_equal(seen["planes"], expected[0] if face.size == 1 else expected)
        assert ({key: part[0] for key, part in seen.items()} if face is Sb3 else seen) in space
        seen = env.step(np.array([game.ask("scripted") for game in env.games()]))
    assert expected.any()


@every_game_on_a_grid
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_final_planes_equal_those_of_a_sync_vector_env(name, mode):
    settings = {"planes": True, "seat": seats(name)[-1], "max_episode_steps": 12}
    ours = gym.make_vec(env_id(name), 3, autoreset_mode=mode, **settings)
    theirs = gym.make_vec(env_id(name), 3, "sync", {"autoreset_mode": mode}, **settings)

    def both(call):
        result = call(ours)
        assert plain(result) == plain(call(theirs))
        return result

    both(lambda envs: envs.reset(seed=0))
    both(lambda e: e.reset(options={"reset_mask": np.arange(3) == 1, **other_options(name)}))
    for step in range(16):
        actions = np.array([0 if g.is_over else g.ask("scripted") for g in ours.call("game")])
        if step == 9:
            actions[1] = ours.action_masks()[1].argmin()
        _, _, over, truncated, _ = both(lambda envs, actions=actions: envs.step(actions))
        if mode is AutoresetMode.DISABLED and (done := over | truncated).any():
            both(lambda envs, done=done: envs.reset(options={"reset_mask": done.copy()}))


@every_game_on_a_grid
def test_sb3s_terminal_observation_has_the_last_planes(name):
    env = Sb3(name, planes=True, max_episode_steps=15, seed=0)
    unlimited = Sb3(name, planes=True, seed=0)
    for each in (env, unlimited):
        each.reset()
    for _ in range(15):
        actions = np.array([game.ask("scripted") for game in env.games()])
        infos, seen = env.env.step(actions)[-1], unlimited.step(actions)
    for row, info in enumerate(infos):
        last = {key: part[row] for key, part in seen.items()}
        assert data_equivalence(info["terminal_observation"], last, exact=True)


@every_face
def test_planes_are_refused_where_they_cannot_be_shown(face):
    for name in set(NAMES) - set(ON_A_GRID):
        with refusal(name, "no planes"):
            face(name, planes=True)
    for name in ON_A_GRID if face in (Single, Vector) else ():
        with refusal("flat=True"):
            face(name, planes=True, flat=True)


@every_game
def test_the_state_holds_every_seats_view_and_the_turn(name):
    env = Aec(name)
    check_state_space(env.env)
    check_state(env.env, 3)
    env.reset(seed=0)
    for _ in range(20):
        game, state = env.env.game, env.env.state()
        assert state in env.env.state_space
        views, turn = np.split(state, [-len(game.seats)])
        for seat, view in zip(game.seats, np.split(views, len(game.seats)), strict=True):
            assert np.array_equal(view, game.observe(seat)["observation"])
        assert turn.tolist() == [seat == game.to_move for seat in game.seats]
        env.step()


def test_the_state_holds_the_secrets_that_one_seat_lacks():
    env = Aec("hvt-duel")
    env.reset(seed=0)
    while env.env.agent_selection != "operators":
        env.step()
    game, states = env.env.game.clone(), set()
    for seed in range(5):
        env.env.game = game.resample("operators", seed)
        assert data_equivalence(env.env.observe("operators"), game.observe(), exact=True)
        states.add(env.env.state().tobytes())
    assert len(states) > 1


def through_json(spec):
    return EnvSpec.from_json(spec.to_json())


def widths_of(env):
    space = getattr(env, "single_observation_space", env.observation_space)
    actions = getattr(env, "single_action_space", env.action_space).n
    assert space["action_mask"].shape == (actions,)
    return len(space["observation"].low), actions


@every_game
def test_a_spec_of_the_first_release_gives_its_widths_and_its_pack(name):
    config = configure(name)
    features, actions = widths = RELEASED[config.rules.name]
    stored = replace(gym.spec(env_id(name)), kwargs={"game": name, "seat": "all"})
    old = gym.make(through_json(gym.make(stored).spec))
    assert widths_of(old) == widths_of(gym.make_vec(stored, 2)) == widths
    full = gym.make(env_id(name), seat="all", pack=first_pack_file(config.rules))
    assert old.reset(seed=0)[0] in old.observation_space
    full.reset(seed=0)
    assert old.game.config.is_like(full.game.config)
    for _ in range(5):
        action = old.action_masks().argmax()
        seen, whole = old.step(action)[0], full.step(action)[0]
        assert np.array_equal(seen["observation"], whole["observation"][:features])
        assert np.array_equal(seen["action_mask"], whole["action_mask"][:actions])


@every_game
def test_a_new_env_has_every_feature_and_its_spec_says_how_many(name):
    config = configure(name)
    full = len(config.features), len(config.actions)
    for make in (gym.make, gym.make_vec):
        spec = through_json(make(env_id(name)).spec)
        assert widths_of(make(spec)) == tuple(spec.kwargs["widths"]) == full
    assert widths_of(gym.make(env_id(name), widths=(9, 5))) == (9, 5)


@pytest.mark.parametrize("flat", [False, True])
def test_a_narrow_vector_env_equals_a_sync_vector_env(flat):
    settings = {"widths": [20, 70], "flat": flat}
    ours = gym.make_vec("ot_envs/HVT-v0", 3, autoreset_mode="SameStep", **settings)
    theirs = gym.make_vec("ot_envs/HVT-v0", 3, "sync", {"autoreset_mode": "SameStep"}, **settings)
    assert plain(ours.reset(seed=0)) == plain(theirs.reset(seed=0))
    for _ in range(20):
        actions = ours.action_masks().argmax(axis=1)
        result = ours.step(actions)
        assert plain(result) == plain(theirs.step(actions))
        assert result[0] in ours.observation_space
    with refusal("widths"):
        gym.make("ot_envs/HVT-v0", widths=[10**6, 1])


def test_stored_and_new_datasets_recover_envs_that_fit_them(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    ot_agents.rollout("hvt", episodes=2, dataset="new-v0")
    stored = minari.MinariDataset(Path(__file__).parents[1] / "samples/datasets/sample-v0/data")
    new = minari.load_dataset("new-v0")
    for dataset in (stored, new):
        env = dataset.recover_environment()
        assert env.observation_space == dataset.observation_space
        assert env.action_space == dataset.action_space
        first = {key: part[0] for key, part in dataset[0].observations.items()}
        assert first in env.observation_space
    assert new.env_spec.kwargs["widths"] == list(widths_of(gym.make("ot_envs/HVT-v0")))


@pytest.mark.parametrize("make", [gym.make, gym.make_vec])
def test_paths_and_numpy_numbers_survive_a_specs_json(make, tmp_path):
    path = tmp_path / "hvt.safetensors"
    ot_agents.load("pretrained", "hvt-duel", seat="hvt").save(path)
    pack = edited_pack(configure("hvt").rules, tmp_path, ("Gregor Vanchev", "Gregor Other"))
    settings = {"seat": "operators", "opponent": {"hvt": path}, "balanced_draw": np.True_}
    env = make("ot_envs/HVTDuel-v0", pack=pack, **settings)
    again = make(through_json(env.spec))
    assert data_equivalence(again.reset(seed=0), env.reset(seed=0), exact=True)
    assert again.opponent == {"hvt": str(path)}
    assert again.pack == env.pack != configure("hvt").pack
