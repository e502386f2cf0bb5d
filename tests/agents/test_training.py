"""Our trainer."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from stable_baselines3.common.logger import Logger
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import ot_agents
import ot_envs
from ot_agents.training import checkpoint
from ot_agents.training.learner import make_learners
from ot_agents.training.recipe_files import built_in_recipes, read_recipe
from ot_envs.engine.config import configure
from tests.support import last_legal, refusal


@pytest.mark.parametrize("name", built_in_recipes())
def test_each_recipe_trains_and_leaves_its_files(name, tiny, tmp_path):
    run = ot_agents.train(name, tmp_path, **tiny(name))
    plan = read_recipe(name, tiny(name))
    assert read_recipe(tmp_path / "recipe.toml") == plan
    assert [point["steps"] for point in run.curve] == [0, 512, 1024]
    folders = [path.parent for path in tmp_path.rglob("policy.safetensors")]
    roles = {seat.role for seat in configure(plan.game).seats}
    assert len(folders) == (len(roles) if plan.self_play and not plan.self_play.one_network else 1)
    assert run.policy.digest in [ot_agents.load(folder, plan.game).digest for folder in folders]
    for folder in folders:
        assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
        logged = EventAccumulator(str(folder / "tensorboard")).Reload().Scalars("eval/win_rate")
        assert [event.step for event in logged] == [512, 1024]


def test_dqn_learns(tmp_path):
    dqn = {"num_envs": 256, "batch_size": 256, "target_update_interval": 2048}
    run = ot_agents.train("hvt-dqn", tmp_path, steps=150_000, dqn=dqn, curve={"points": 1})
    assert run.curve[-1]["ci95"][0] > 0.3  # random play wins 0.242


def test_ppo_learns(tmp_path):
    ppo = {"num_envs": 256, "n_steps": 16, "batch_size": 512}
    run = ot_agents.train("hvt-ppo", tmp_path, steps=150_000, ppo=ppo, curve={"points": 1})
    assert run.curve[-1]["ci95"][0] > 0.32  # random play wins 0.242
    duel = run.policy.manifest.features.keys()
    assert not run.policy.layers[0][0][list(duel).index("duel")].any()  # never seen, so ignored


@pytest.mark.parametrize("name", ["hvt-duel-ppo", "hvt-dqn", "hvt-duel-self-play", "operators-ppo"])
def test_an_interrupted_run_resumes_to_the_same_weights(name, tiny, tmp_path, monkeypatch):
    straight = ot_agents.train(name, tmp_path / "straight", **tiny(name))

    def save_then_stop(*args, save=checkpoint.save):
        save(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(checkpoint, "save", save_then_stop)
        ot_agents.train(name, tmp_path / "broken", **tiny(name))
    for halfway in (tmp_path / "broken").rglob("policy.safetensors"):
        assert ot_agents.load(halfway).manifest.training["steps"] == 512
    with refusal("its seed was 0, not 1"):
        ot_agents.train(name, tmp_path / "broken", resume=True, seed=1, **tiny(name))
    resumed = ot_agents.train(name, tmp_path / "broken", resume=True, **tiny(name))
    assert (resumed.policy.digest, resumed.curve) == (straight.policy.digest, straight.curve)


def test_a_killed_run_resumes(tmp_path):
    recipe, folder = tmp_path / "recipe.toml", tmp_path / "run"
    recipe.write_text(
        'game = "hvt"\nsteps = 2048\n[curve]\npoints = 8\nepisodes = 8\n'
        "[ppo]\nnum_envs = 8\nbatch_size = 256"
    )
    code = "import ot_agents, sys; ot_agents.train(*sys.argv[1:])"
    command = [sys.executable, "-c", code, recipe, folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if " 512 decisions" in line)
        process.kill()  # as it starts on the second checkpoint
    resumed = ot_agents.train(recipe, folder, resume=True)
    assert resumed.policy.digest == ot_agents.train(recipe, tmp_path / "whole").policy.digest


def test_imitation_copies_the_teacher(tmp_path):
    sizes = {"ppo": {"num_envs": 256, "n_steps": 16, "batch_size": 256}, "curve": {"points": 1}}
    steps = {"steps": 40_000, "imitation": {"steps": 40_000, "teacher": "tests.support:last_legal"}}
    plain = {"embedding": 0}  # an entity network can't tell which operator comes last
    policy = ot_agents.train("hvt-ppo", tmp_path, network=plain, **sizes, **steps).policy
    envs = ot_agents.make_sb3_env("hvt", 500, seed=9)
    observations, masks = envs.reset(), envs.action_masks()
    assert (policy.probabilities(observations, masks).argmax(axis=1) == 2).mean() > 0.99


def test_self_play_balances_seats_and_never_changes_an_opponent_mid_game(tiny):
    changes = {"mix": [], "vary": None, "self_play": {"latest": 0.4, "exploiter": 0}}
    (learner,) = make_learners(read_recipe("operators-ppo", tiny("operators-ppo") | changes))
    env, rng, met = learner.env, np.random.default_rng(0), {}
    env.reset()
    assert env.batch.to_move.tolist() == [0] * 16 + [1] * 16
    for step in range(600):
        if step % 40 == 0:
            learner.snapshots.append(learner.policy())
        if step % 4 == 0:
            learner.lanes.turn_over(step // 4)
        env.step(ot_envs.sample_actions(env.action_masks(), rng))
        for episode, seating in zip(
            env.batch.episode_numbers(env.batch.rows), env.host.plan.current, strict=True
        ):
            (opponent,) = seating.lineup.players
            member = learner.snapshots.index(opponent) if opponent in learner.snapshots else -1
            assert met.setdefault(episode, member) == member
    members = list(met.values())
    assert 0.4 < members.count(-1) / len(members) < 0.7  # the first games have no snapshot to meet
    assert len(set(members)) > 10


def test_dqn_explores_and_bootstraps_among_legal_actions_only(tiny):
    plan = read_recipe("hvt-dqn", tiny("hvt-dqn"))
    (learner,) = make_learners(plan)
    model = learner.model
    online, target = (net.scorer.body.head.bias for net in (model.q_net, model.q_net_target))
    illegal = model.q_net.scorer._output_of[-1]  # no solo position allows the last action
    with torch.no_grad():
        online[illegal] = target[illegal] = 1e9
    for done in (0, 0.05, 1):  # warming up, exploring, and mostly greedy
        learner.learn(done, Logger(None, []))
    batch = model.replay_buffer.sample(512)
    masks = batch.observations[:, -model.action_space.n :]
    assert masks.gather(1, batch.actions).all()

    targets = model.targets(batch)
    assert targets.isfinite().all()
    assert (targets == batch.rewards)[batch.dones > 0].all()
    with torch.no_grad():
        online[illegal] = target[illegal] = -5
        assert (model.targets(batch) == targets).all()
    greedy = model.policy.predict(batch.observations.numpy())[0]
    seen = batch.observations[:, : -model.action_space.n].numpy()
    assert (
        learner.policy().probabilities(seen, masks.numpy()).argmax(axis=1) == greedy
    ).mean() > 0.95


def test_a_dqns_teacher_makes_its_first_moves(tiny):
    changes = tiny("hvt-dqn") | {"imitation": {"steps": 256, "teacher": "tests.support:last_legal"}}
    changes["dqn"]["exploration_final_eps"] = 0
    (learner,) = make_learners(read_recipe("hvt-dqn", changes))
    learner.learn(0, Logger(None, []))
    batch = learner.model.replay_buffer.sample(200)
    masks = batch.observations[:, -learner.model.action_space.n :].numpy()
    assert batch.actions.flatten().tolist() == last_legal({"action_mask": masks}).tolist()


def test_a_mix_gives_each_game_its_share_and_its_seat(tiny):
    mix = [
        {"share": 3, "options": {"difficulty": "easy"}},
        {"game": "hvt-duel", "seat": "hvt", "options": {"difficulty": "hard"}},
    ]
    (learner,) = make_learners(read_recipe("hvt-ppo", tiny("hvt-ppo") | {"mix": mix}))
    seen, features = learner.env.reset(), configure("hvt").features
    assert seen[:, features["is_hvt"].position].tolist() == [0] * 23 + [1] * 9
    assert seen[:, features["team[3].active"].position].tolist() == [1] * 23 + [0] * 9
    assert learner.policy().manifest.roles == ("hvt", "operators")


def test_a_run_never_overwrites_a_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for resume in (False, True):
        with refusal(str(tmp_path), "in use"):
            ot_agents.train("hvt-ppo", tmp_path, resume=resume)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_start_that_fails_leaves_the_folder_free(tiny, tmp_path):
    (tmp_path / ".draft.recipe.toml").touch()
    changes = tiny("hvt-duel-ppo")
    with refusal("typo"):
        ot_agents.train_seeds(
            "hvt-duel-ppo", tmp_path, [0], opponents={"Operators": "typo"}, **changes
        )
    report = ot_agents.train_seeds(
        "hvt-duel-ppo", tmp_path, [0], options={"Difficulty": "hard"}, **changes
    )
    assert report["options"]["difficulty"] == "hard"


def test_a_recipe_finds_its_files_beside_itself(make_policy, tiny, tmp_path):
    make_policy().save(tmp_path / "rival.safetensors")
    recipe = tmp_path / "mine.toml"
    recipe.write_text(
        'Game = "hvt-duel"\nsteps = "9"\n[opponents]\noperators = "rival.safetensors@2"'
    )
    run = ot_agents.train(recipe, tmp_path / "run", **tiny("hvt-ppo"))
    assert run.policy.manifest.training["recipe"]["opponents"] == {
        "operators": "rival.safetensors@2"
    }


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ppo": {"lerning_rate": 1}}, ["ppo", "did you mean 'learning_rate'"]),
        ({"ppo": {"batch_size": 1000}}, ["batch_size 1000"]),
        ({"steps": 0}, ["steps", "not 0"]),
        ({"seat": "hvt"}, ["'hvt'", "operators"]),
        ({"options": {"difficulty": "brutal"}}, ["'brutal'", "medium"]),
        ({"opponents": {"operators": "random"}}, ["being trained"]),
        ({"self_play": {}}, ["several seats"]),
        ({"mix": [{"game": "phobos"}]}, ["phobos cannot be mixed with hvt"]),
        ({"mix": [{}] * 9, "ppo": {"num_envs": 8, "batch_size": 8}}, ["too few for 9"]),
        ({"dqn": {}}, ["dqn", "ppo"]),
    ],
)
def test_a_bad_recipe_is_refused_before_any_file_is_made(changes, words, tmp_path):
    with refusal(*words):
        ot_agents.train("hvt-ppo", tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()
