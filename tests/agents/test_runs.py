"""A run's folder: what it is tied to, what it may import, and what an interruption costs."""

import json
import shutil
import signal
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

import ot_agents
from ot_agents.networks.manifest import MANIFEST_KEY
from ot_agents.networks.tensors import load_tensors, save_tensors
from ot_agents.networks.trained_on import config_for, describe_game
from ot_agents.training import curve, trainer
from ot_agents.training.identity import inputs_of, require_same
from ot_agents.training.learner import Learner
from ot_agents.training.recipe_files import read_recipe
from ot_envs.config.folders import claiming
from ot_envs.engine.config import configure, first_pack_file
from ot_envs.games.hvt import RULES
from tests.suite.games import every_game, option_grid
from tests.support import edited_pack, refusal, run_python

TESTS = Path(__file__).parents[1]
OUTPOST = TESTS / "games" / "tactics" / "outpost.txt"
SMALL = """steps = 128
network.layers = [4]
curve = { points = 1, episodes = 2 }
ppo = { num_envs = 4, n_steps = 8, batch_size = 32 }
"""


@pytest.fixture
def recipe(tmp_path, monkeypatch):
    """Writes a duel's recipe of four rollouts, with some more lines, in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(curve, "draw", lambda *_: None)

    def write(lines=""):
        Path("recipe.toml").write_text(f'game = "hvt-duel"\n{SMALL}{lines}')
        return "recipe.toml"

    return write


def renamed(folder, name):
    return edited_pack(RULES, folder, ("Gregor Vanchev", name))


def manifest_of(export):
    return json.loads(export.with_suffix(".manifest.json").read_text())


def test_a_policy_carries_its_options_and_pack_to_its_export(recipe, tmp_path):
    pack = renamed(tmp_path, "My Own Target")
    options = {"pack": pack, "difficulty": "hard", "criticals": "tagged"}
    wanted = configure("hvt-duel", options).pack_hash
    run = ot_agents.train(recipe(), "run", options=options)
    assert str(tmp_path) not in run.policy.manifest.model_dump_json()
    run.policy.save("shared.safetensors")
    pack.unlink()
    shutil.rmtree("run")

    manifest = manifest_of(ot_agents.export("shared.safetensors", "a.onnx"))
    assert (manifest["pack_hash"], manifest["options"]["difficulty"]) == (wanted, "hard")
    assert "My Own Target" in [target["name"] for target in manifest["cards"]["targets"]]
    changed = manifest_of(ot_agents.export(run.policy, "b.onnx", Difficulty="easy"))
    assert changed["options"] == manifest["options"] | {"difficulty": "easy"}
    assert changed["pack_hash"] == wanted


@every_game
def test_every_games_options_and_pack_come_back_from_a_manifest(name, make_policy):
    maps = [{"map": OUTPOST}] * (name == "tactics")
    for options in [*option_grid(name), *maps]:
        config = configure(name, options)
        policy = make_policy(name, training=json.loads(json.dumps(describe_game(config))))
        learnt = config_for(policy, None, {}, dict)
        assert (learnt.options, learnt.pack_hash) == (config.options, config.pack_hash)


def test_another_game_of_the_same_rules_takes_the_options_in_common(make_policy):
    duel = configure("hvt-duel", {"criticals": "tagged", "difficulty": "hard"})
    policy = make_policy("hvt-duel", training=describe_game(duel))
    assert config_for(policy, "hvt", {}, dict).options.criticals == "tagged"


def test_a_released_policy_learnt_the_released_pack_or_the_one_that_its_run_names(
    make_policy, recipe, tmp_path
):
    policy = make_policy("phobos", training={"recipe": {"options": {}}})
    released = configure("phobos", {"pack": first_pack_file(configure("phobos").rules)})
    assert config_for(policy, None, {}, dict).pack_hash == released.pack_hash

    pack = renamed(tmp_path, "My Own Target")
    policy = make_policy(training={"recipe": {"options": {"pack": pack.name}}})
    with refusal(pack.name, "--set pack=FILE"):
        ot_agents.export(policy, "a.onnx")
    policy.save("policy.safetensors")
    recipe(f"options.pack = '{pack}'")
    assert "My Own Target" in str(manifest_of(ot_agents.export(".", "a.onnx"))["cards"])


@pytest.mark.parametrize("typed", ["{}", "{}\n", "\n {}"])
def test_a_manifest_cannot_have_a_local_file_read(typed, make_policy):
    policy = make_policy("tactics", training={"options": {"map": typed.format(OUTPOST)}})
    with refusal("--set map=FILE"):
        config_for(policy, None, {}, dict)


def test_resume_goes_by_content(recipe, make_policy, tmp_path):
    pack, rival, teacher = renamed(tmp_path, "One"), Path("rival"), Path("teacher")
    make_policy().save(rival)
    make_policy("hvt-duel").save(teacher)

    def train():
        inputs = {"options": {"pack": pack}, "opponents": {"operators": rival}}
        inputs["imitation"] = {"steps": 32, "teacher": teacher}
        return ot_agents.train(recipe(), "run", resume=True, **inputs).policy.digest

    digest = train()
    for file, replace, what in [
        (pack, lambda: renamed(tmp_path, "Two"), "pack"),
        (rival, lambda: make_policy(scale=2).save(rival), "opponent for operators"),
        (teacher, lambda: make_policy("hvt-duel", scale=2).save(teacher), "teacher for hvt"),
    ]:
        original = file.read_bytes()
        replace()
        with refusal(f"its {what} has changed"):
            train()
        file.write_bytes(original)
    pack.write_text(pack.read_text("utf-8") + "\n# a comment", "utf-8")
    pack, rival = pack.rename("moved.toml"), rival.rename("moved")
    assert train() == digest


def test_an_edited_map_is_another_run_also_inside_a_mix(tmp_path):
    file = Path(shutil.copy(OUTPOST, tmp_path))
    recipe = read_recipe(
        "tactics-ppo", {"mix": [{}, {"game": "tactics-gm", "options": {"map": file}}], "vary": None}
    )
    before = inputs_of(recipe, None)
    file.write_text(file.read_text("utf-8").replace("L", "H"), "utf-8")
    with refusal("its map in game 2 of the mix has changed"):
        require_same(tmp_path, before, inputs_of(recipe, None))


@pytest.mark.parametrize("released", [False, True])
def test_seeds_share_one_set_of_settings(released, recipe, tmp_path):
    options = {"pack": renamed(tmp_path, "One")}

    def train(seeds, **changes):
        changes = {"options": options} | changes
        return ot_agents.train_seeds(recipe(), "runs", seeds, resume=True, **changes)

    report = train(np.arange(1))
    if released:
        del report["settings"]
        Path("runs/seeds.json").write_text(json.dumps(report))
    with refusal("its steps were 128", "only go up"):
        train([1], steps=64)
    with refusal("opponent"):
        train([1], opponents={"operators": "scripted"})
    renamed(tmp_path, "Two")
    with refusal("its pack"):
        train([1])
    assert not Path("runs/seed-1").exists()
    renamed(tmp_path, "One")
    first, added = train([1])["runs"]
    assert (first, added["seed"]) == (report["runs"][0], 1)


def test_a_folder_that_another_job_is_starting_in_is_refused(recipe):
    with claiming("run"):
        with refusal("still running"):
            ot_agents.train(recipe(), "run", resume=True)
        with refusal("still running"):
            ot_agents.train_seeds(recipe(), "run", [0])


def test_numpy_and_torch_scalars_are_numbers(recipe):
    plain = {"steps": 64, "seed": 3, "temperature": 0.5, "ppo": {"learning_rate": 0.25}}
    plain |= {"options": {"hvt_picks_target": True}, "network": {"layers": [4]}}
    typed = {"steps": np.int64(64), "seed": torch.tensor(3), "temperature": np.float32(0.5)}
    typed |= {"ppo": {"learning_rate": torch.tensor(0.25)}, "network": {"layers": [np.int8(4)]}}
    typed |= {"options": {"hvt_picks_target": np.True_}}
    first, second = (ot_agents.train(recipe(), str(i), **c) for i, c in enumerate([plain, typed]))
    assert first.policy.digest == second.policy.digest
    assert first.policy.at_temperature(torch.tensor(2.0)).manifest.temperature == 2


@pytest.fixture
def planted(tmp_path):
    """A module in the working folder. Its value says whether it has been imported."""
    (tmp_path / "planted.py").write_text(
        "def play(seen):\n    return seen['action_mask'].argmax(axis=1)"
    )
    yield lambda: "planted" in sys.modules
    sys.modules.pop("planted", None)


@pytest.mark.parametrize(
    "lines",
    [
        'opponents.operators = "planted:play"',
        'Opponents.Operators = " planted:play@1@2 "',
        'imitation = { steps = 32, teacher = "planted:play" }',
        'mix = [{}, { opponents.operators = "planted:play" }]',
        'imitation.steps = 32\nmix = [{ teacher = "planted:play" }]',
    ],
)
def test_a_recipe_imports_nothing_that_the_caller_has_not_named(lines, recipe, planted):
    with refusal("planted:play", "--trust planted:play"):
        ot_agents.train(recipe(lines), "run", trust=["planted:other"])
    with refusal("--trust planted:play"):
        ot_agents.train_seeds(recipe(lines), "run", [0])
    assert not planted()
    assert not Path("run").exists()


def test_code_that_the_command_line_names_runs_and_a_runs_recipe_does_not_vouch_for_it(
    recipe, planted, cli
):
    assert cli(f"train {recipe()} --out run --agent planted:play")[0] == 0
    del sys.modules["planted"]
    assert "--trust planted:play" in cli("train run/recipe.toml --out run --resume")[2]
    assert "opponent" in cli(f"train {recipe()} --out run --resume")[2]
    assert not planted()
    assert cli("train run/recipe.toml --out run --resume --trust planted:play")[0] == 0


@pytest.mark.parametrize(
    ("during", "mishap", "kept"),
    [
        ("learn", "ctrl-c", 96),  # the third rollout is allowed to finish
        ("learn", "ctrl-c in a slow rollout", 64),
        ("learn", "kill", 64),
        ("score", "ctrl-c", 128),
    ],
)
def test_an_interruption_keeps_the_finished_rollouts(during, mishap, kept, recipe, monkeypatch):
    straight = ot_agents.train(recipe(), "straight")
    step = getattr(Learner, during)

    def troubled(learner, *args):
        if learner.model.num_timesteps == {"learn": 64, "score": 128}[during]:
            if mishap == "kill":
                raise SystemExit
            signal.raise_signal(signal.SIGINT)
            while "slow" in mishap:
                time.sleep(0.01)
        return step(learner, *args)

    with monkeypatch.context() as patch:
        patch.setattr(Learner, during, troubled)
        patch.setattr(trainer, "_GRACE", 0 if "slow" in mishap else 1000)
        patch.setattr(trainer, "_SAVE_EVERY", 1000 if mishap == "ctrl-c" else 0)
        with pytest.raises(SystemExit if mishap == "kill" else KeyboardInterrupt):
            ot_agents.train(recipe(), "broken")
    notes, _ = load_tensors("broken/checkpoint.safetensors", "ot_envs_checkpoint", "checkpoint")
    assert json.loads(notes)["roles"]["hvt"]["counters"][0] == kept
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    resumed = ot_agents.train(recipe(), "broken", resume=True)
    assert (resumed.policy.digest, resumed.curve) == (straight.policy.digest, straight.curve)


@pytest.mark.parametrize("there", ["p.onnx", "p.manifest.json"])
def test_the_export_command_replaces_neither_file_without_force(there, cli):
    Path(there).write_text("mine")
    code, _, said = cli("export pretrained --game hvt --out p.onnx")
    assert (code, "--force" in said) == (2, True)
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [(there, "mine")]
    assert cli("export pretrained --game hvt --out p.onnx --force")[0] == 0
    names = [node.name for node in onnx.load("p.onnx").graph.node]
    assert "" not in names
    assert len(set(names)) == len(names)


ESCAPE = "\x1b]0;title\x07"


@pytest.mark.parametrize(
    "change",
    [
        {"game": ESCAPE, "rules": ESCAPE},
        {"roles": [ESCAPE]},
        {"features": {ESCAPE: "wide"}},
        {ESCAPE: 1},
        {"training": {"options": {"target": ESCAPE}}},
        {"training": {"pack": {ESCAPE: 1}}},
    ],
)
def test_a_manifests_escape_codes_never_reach_the_terminal(change, make_policy, cli):
    policy = make_policy()
    text = json.dumps(policy.manifest.model_dump() | change)
    save_tensors("p.safetensors", MANIFEST_KEY, text, policy.tensors())
    code, out, err = cli("export p.safetensors --out p.onnx")
    assert code == 2
    assert (out + err).replace("\n", "").isprintable()


def test_an_export_that_cannot_run_is_refused_in_one_line(make_policy, tmp_path):
    path = ot_agents.export(make_policy(), tmp_path / "p.onnx")
    model = onnx.load(path)
    model.graph.input.append(onnx.helper.make_tensor_value_info(ESCAPE, 1, [1]))
    onnx.save(model, path)
    with refusal("cannot run", "p.onnx"):
        ot_agents.rollout("hvt", path, episodes=1)


@pytest.mark.parametrize(("given", "wanted"), [("", b"1"), ("0", b"0")])
def test_telemetry_is_off_when_onnx_runtime_loads_unless_the_user_chose(given, wanted):
    code = """
import os, sys
del os.environ["ORT_DISABLE_TELEMETRY"]
if sys.argv[1]:
    os.environ["ORT_DISABLE_TELEMETRY"] = sys.argv[1]

class Watcher:
    def find_spec(name, *_):
        if name == "onnxruntime":
            sys.exit(print(os.environ.get("ORT_DISABLE_TELEMETRY")))

sys.meta_path.insert(0, Watcher)
import ot_agents
ot_agents.load(sys.argv[2])
"""
    assert run_python(code, given, TESTS / "samples" / "policy.onnx").stdout.strip() == wanted
