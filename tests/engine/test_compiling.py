"""The compile cache and bounds checks, on a small game from outside the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import pytest

import ot_envs
from tests.support import run_python

PLAY = """
import ot_envs
ot_envs.register_game("pig", "example/Pig-v0", "pig:SPEC")
game = ot_envs.new_game("pig", dice=[1])
game.apply("roll", dice=[4])
print(game.describe())
"""


@pytest.fixture
def pig(tmp_path):
    """A copy of the game to edit, and an environment that imports it with an empty cache."""
    for name in ("pig.py", "pig.toml"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    env = {
        "PYTHONPATH": path,
        "NUMBA_CACHE_DIR": str(tmp_path / "cache"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return tmp_path / "pig.py", os.environ | env


def test_the_first_use_compiles_aloud_and_an_edited_rule_compiles_again(pig):
    source, env = pig
    first, second = run_python(PLAY, env=env), run_python(PLAY, env=env)
    assert (b"compiling pig" in first.stderr, second.stderr) == (True, b"")
    assert first.stdout == second.stdout == b"Scores [0, 0], pot 4\n"
    source.write_text(source.read_text().replace("state.pot + face", "state.pot + 2 * face"))
    assert run_python(PLAY, env=env).stdout == b"Scores [0, 0], pot 8\n"


def test_an_overrun_fails_the_tests_even_when_it_is_cached_unchecked(pig):
    source, env = pig
    overrun = source.read_text().replace("    mask[ROLL] = True", "    mask[ROLL] = mask[2] = True")
    source.write_text(overrun)  # the stray write lands in the record's padding
    run_python(PLAY, env=env | {"NUMBA_BOUNDSCHECK": "0"})
    checked = subprocess.run([sys.executable, "-c", PLAY], capture_output=True, env=env)
    assert b"IndexError" in checked.stderr


def test_a_negative_index_is_an_overrun_unless_it_is_a_constant(tmp_path):
    (tmp_path / "last.py").write_text("def last(row, index):\n    return row[-1] + row[index]\n")
    code = """
import sys, numpy, pytest
from ot_envs.compiler.kernel import Kernel
sys.path.append(sys.argv[1])
from last import last
run = Kernel("test", last).run
assert run(numpy.arange(5), 1) == 5
pytest.raises(IndexError, run, numpy.arange(5), -1)
"""
    run_python(code, tmp_path, env=os.environ | {"NUMBA_DISABLE_JIT": "0"})


def test_a_game_from_outside_gets_the_adapters_and_players(pig):
    code = """
import gymnasium, pettingzoo, pettingzoo.test, ot_agents
pettingzoo.test.api_test(pettingzoo.make("aec", "example/Pig-v0"))
assert gymnasium.make("example/Pig-v0", goal=9).reset()[0]["observation"][0] <= 0.0901
assert game.picture().std() > 0
assert ot_agents.rollout("pig", {"north": "scripted"})["seats"]["north"]["win_rate"] > 0.6
"""
    assert b"Passed API test" in run_python(PLAY + code, env=pig[1]).stdout


def test_a_game_from_outside_gets_the_trainers_and_the_export(pig):
    code = """
import os, sys, gymnasium, ot_agents
os.chdir(sys.argv[1])
assert gymnasium.make_vec("example/Pig-v0", 5).reset(seed=0)[0]["observation"].shape == (5, 3)
small = {"num_envs": 128, "batch_size": 256, "learning_rate": 0.01}
for name, how in {
    "ppo": {"ppo": small, "self_play": {}},
    "dqn": {"dqn": small | {"caution": 1}, "imitation": {"steps": 20_000}},
}.items():
    run = ot_agents.train("recipe.toml", name, curve={"points": 1, "episodes": 50}, **how)
    export = ot_agents.export(run.policy, f"{name}.onnx")
    scores = ot_agents.cross_play("pig", {name: export, "random": "random"}, episodes=300)["scores"]
    print(scores[name]["random"]["ci95"][0])
"""
    source, env = pig
    source.with_name("recipe.toml").write_text('game = "pig"\nsteps = 40_000')
    _, ppo, dqn = run_python(PLAY + code, source.parent, env=env).stdout.splitlines()
    assert min(float(ppo), float(dqn)) > 0.5


def test_no_way_of_stepping_compiles_a_second_version():
    for seat in ("hvt", "all"):
        envs = gym.make_vec("ot_envs/HVTDuel-v0", 3, seat=seat)
        masks = envs.reset(seed=0)[0]["action_mask"]
        envs.step(masks.argmax(axis=1).astype("int32")[::-1])
    game = ot_envs.new_game("hvt", difficulty="easy")
    game.clone().apply(0)
    game.outcomes(0)
    compiled = game.config.kernels.advance.run
    assert len(getattr(compiled, "signatures", ["without the JIT"])) == 1
