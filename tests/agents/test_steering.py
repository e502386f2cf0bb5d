"""Steering a run: fine-tuning, more steps, any key, and a caller's own code."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from stable_baselines3.common.callbacks import BaseCallback

import ot_agents
import ot_envs
from ot_agents.training.learner import make_learners
from ot_agents.training.recipe_files import read_recipe
from ot_agents.training.steering import LARGE, Steering
from ot_envs.engine.config import configure
from tests.support import refusal

SAMPLES = Path(__file__).parents[1] / "samples"
SMALL = "--set ppo.num_envs=32 --set ppo.n_steps=8 --set ppo.batch_size=128 --set curve.episodes=16"


def positions():
    games = ot_envs.new_games("hvt", 200, seed=0)
    for _ in range(5):
        games.apply(games.ask("random"))
    return tuple(games.take(~games.is_over).observe().values())


def starting(changes, start):
    return {key: v for key, v in changes.items() if key != "network"} | {"start": start}


@pytest.mark.parametrize("name", ["hvt-ppo", "hvt-dqn"])
@pytest.mark.parametrize("embedding", [0, 8])
def test_fine_tuning_starts_as_the_very_policy(name, embedding, tiny, tmp_path):
    network = {"network": {"layers": [16, 8], "embedding": embedding, "pointers": {}}}
    first = ot_agents.train(name, tmp_path, **tiny(name) | network).policy
    changes = starting(tiny(name), tmp_path) | {"seed": 5, "options": {"difficulty": "easy"}}
    (learner,) = make_learners(read_recipe(name, changes))
    seen, second = positions(), learner.policy()
    assert np.allclose(second.scores(*seen), first.scores(*seen), atol=1e-5)
    assert np.allclose(second.values(*seen), first.values(*seen), atol=1e-5)
    assert learner.value_steps == 0


@pytest.mark.parametrize(("name", "sample"), [("hvt-ppo", "ppo-run"), ("hvt-dqn", "dqn-run")])
def test_a_released_policy_grows_to_todays_game_and_gains_a_value(name, sample, tiny, tmp_path):
    old, seen, shown = ot_agents.load(SAMPLES / sample), positions(), []
    with refusal("no value output"):
        old.values(*seen)
    changes = starting(tiny(name), SAMPLES / sample) | {"steps": 2560}
    new = ot_agents.train(name, tmp_path, callback=lambda p: shown.append(p.policy()), **changes)
    assert len(new.policy.manifest.features) == len(configure("hvt").features)
    assert len(old.manifest.features) < len(new.policy.manifest.features)
    if name == "hvt-ppo":  # its first rollout trains only the new critic
        assert np.allclose(shown[0].scores(*seen), old.scores(*seen), atol=1e-5)
    assert not np.allclose(new.policy.scores(*seen), old.scores(*seen), atol=1e-3)
    assert new.policy.values(*seen).std() > 0


def test_fine_tuning_skips_what_a_recipe_does_for_a_new_network():
    new, tuned = read_recipe("phobos-ppo"), read_recipe("phobos-ppo", {"start": "pretrained"})
    assert (bool(new.imitation), tuned.imitation) == (True, None)
    assert tuned.ppo.learning_rate == new.ppo.learning_rate / 4
    assert tuned.ppo.ent_coef == new.ppo.final_ent_coef
    own = read_recipe("phobos-ppo", {"start": "pretrained", "ppo.learning_rate": 0.5})
    assert own.ppo.learning_rate == 0.5


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("hvt-ppo", {"start": "scripted"}, ["policy file", "teacher"]),
        ("hvt-ppo", {"start": SAMPLES / "dqn-run"}, ["trained by DQN"]),
        ("hvt-dqn", {"start": SAMPLES / "ppo-run"}, ["trained by PPO"]),
        ("phobos-ppo", {"start": SAMPLES / "ppo-run"}, ["plays hvt, not phobos"]),
        ("hvt-ppo", {"start": "pretrained", "network": {"layers": [8]}}, ["policy's network"]),
        ("hvt-ppo", {"device": "cuda:99"}, ["device", "cuda:99"]),
        ("hvt-ppo", {"callback": 3}, ["callback is a function"]),
        ("hvt-ppo", {"module": torch.nn.Linear(3, 3)}, ["cannot read rows of"]),
        ("hvt-dqn", {"module": torch.nn.Linear(3, 3)}, ["trained by PPO"]),
        ("hvt-ppo", {"device": "gpu"}, ["device", "cuda"]),
        ("hvt-ppo", {"mix.1.share": 2}, ["mix.1.share", "leaves empty"]),
        ("hvt-all-ppo", {"mix.6.share": 2}, ["mix.6.share", "from 1 to 5"]),
        ("hvt-ppo", {"steps.more": 2}, ["steps.more", "no key 'more'"]),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_file_is_made(name, changes, words, tmp_path):
    with refusal(*words):
        ot_agents.train(name, tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()


def test_set_takes_any_key_and_a_finished_run_takes_more_steps(cli, tmp_path):
    line = (
        f"train hvt-all-ppo --out run {SMALL} --set Network.Layers=16,8 --set mix.2.share=9 "
        "--set imitation=none --set seed=3 --set pool=all --set curve={points=2,episodes=16} --json"
    )
    assert cli(f"{line} --steps 512")[0] == 0
    plan = read_recipe(tmp_path / "run/recipe.toml")
    assert (plan.network.layers, plan.mix[1].share, plan.imitation) == ((16, 8), 9, None)
    assert (plan.seed, plan.options["pool"], plan.ppo.num_envs) == (3, "all", 32)

    assert json.loads(cli(f"{line} --steps 1536 --resume")[1])["steps"] == 1536
    curve = json.loads((tmp_path / "run/curve.json").read_text())["points"]
    assert [point["steps"] for point in curve] == [0, 256, 512, 768, 1536]
    assert "only go up" in cli(f"{line} --steps 512 --resume")[2]
    assert "did you mean 'gamma'" in cli("train hvt-ppo --out other --set ppo.gama=1")[2]

    tuned = cli(f"train hvt-ppo --out tuned --from run --steps 256 {SMALL} --device cpu")
    assert tuned[0] == 0
    assert [len(each.biases) for each in ot_agents.load("tuned").layers[:2]] == [16, 8]
    assert "layers" not in (tmp_path / "tuned/recipe.toml").read_text()


def test_none_gives_a_key_its_default():
    plan = read_recipe("hvt-dqn", {"network.pointers": None, "network.embedding": 8, "curve": None})
    assert (plan.network.pointers, plan.network.embedding, plan.curve.points) == ({}, 8, 20)


def test_a_released_run_keeps_its_built_in_recipe_and_takes_more_steps(tmp_path):
    folder = shutil.copytree(SAMPLES / "ppo-run", tmp_path / "run")
    began = read_recipe(folder / "recipe.toml")
    with refusal("cannot resume"):
        ot_agents.train("hvt-dqn", folder, resume=True)
    for steps in (2 * began.steps, 3 * began.steps):
        run = ot_agents.train("hvt-ppo", folder, resume=True, steps=steps)
        assert run.curve[-1]["steps"] == steps
    assert read_recipe(folder / "recipe.toml").network == began.network


def test_auto_takes_a_gpu_only_for_a_large_network(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [Steering().device_for(n).type for n in (LARGE - 1, LARGE)] == ["cpu", "cuda"]


@pytest.mark.parametrize("name", ["hvt-ppo", "hvt-dqn", "hvt-duel-ppo"])
def test_an_sb3_callback_hears_one_run_and_can_stop_it(name, tiny, tmp_path):
    class Listening(BaseCallback):
        def __init__(self):
            super().__init__()
            self.heard = []

        def _on_training_start(self):
            self.heard.append("start")

        def _on_step(self):
            assert self.locals["rewards"].shape == (32,)
            self.heard.append(self.num_timesteps)
            return self.num_timesteps != 320

        def _on_training_end(self):
            self.heard.append("end")

    run = ot_agents.train(name, tmp_path, callback=(callback := Listening()), **tiny(name))
    assert callback.heard == ["start", *range(32, 513, 32), "end"]
    assert run.policy.manifest.training["steps"] == 512


def test_a_function_can_stop_a_run_that_then_resumes_to_the_same_weights(tiny, tmp_path):
    changes = tiny("hvt-ppo")
    stopped = ot_agents.train(
        "hvt-ppo", tmp_path / "a", callback=lambda p: p.steps < 256, **changes
    )
    assert stopped.curve[-1]["steps"] == 256
    resumed = ot_agents.train("hvt-ppo", tmp_path / "a", resume=True, **changes)
    assert (
        resumed.policy.digest == ot_agents.train("hvt-ppo", tmp_path / "b", **changes).policy.digest
    )


@pytest.mark.parametrize("name", ["hvt-ppo", "hvt-duel-self-play"])
def test_a_callback_that_raises_loses_nothing(name, tiny, tmp_path):
    with pytest.raises(ZeroDivisionError):
        ot_agents.train(name, tmp_path / "a", callback=lambda _: 1 / 0, **tiny(name))
    heard = []
    resumed = ot_agents.train(
        name, tmp_path / "a", resume=True, callback=heard.append, **tiny(name)
    )
    assert heard[0].steps == 512  # the second rollout
    assert (
        resumed.policy.digest == ot_agents.train(name, tmp_path / "b", **tiny(name)).policy.digest
    )


def scribble(step):
    rewards = step.rewards.copy()
    for array in step:
        array[:] = 0
    return rewards


@pytest.mark.parametrize("name", ["hvt-ppo", "hvt-dqn"])
def test_shaping_may_write_on_what_it_is_given(name, tiny, tmp_path):
    shaped = ot_agents.train(name, tmp_path / "a", shaping=scribble, **tiny(name))
    policies = shaped.policy, ot_agents.train(name, tmp_path / "b", **tiny(name)).policy
    np.testing.assert_equal(*(policy.tensors() for policy in policies))
    assert [policy.manifest.knows_win_chance for policy in policies] == [False, True]


def test_a_policy_says_what_shapes_it_takes():
    policy, (observations, masks) = ot_agents.load("pretrained", "hvt"), positions()
    for wrong in (
        (observations[0], masks[0]),
        (observations[:, :9], masks),
        (observations, masks[:2]),
    ):
        for method in (policy.probabilities, policy.values):
            with refusal("batch of one"):
                method(*wrong)


def lose(step):
    return -step.rewards


def test_shaping_decides_what_is_learnt_and_not_what_is_scored(tmp_path):
    sizes = {"ppo": {"num_envs": 256, "batch_size": 512}, "curve": {"points": 1, "episodes": 2000}}
    run = ot_agents.train("hvt-ppo", tmp_path, steps=50_000, shaping=lose, **sizes)
    assert run.curve[-1]["win_rate"] < 0.18  # random play wins 0.242
    with refusal("shaping has changed"):
        ot_agents.train("hvt-ppo", tmp_path, steps=60_000, resume=True, **sizes)


@pytest.mark.parametrize("name", ["hvt-ppo", "hvt-dqn"])
def test_shaping_sees_each_step_and_each_games_last_position(name, tiny, tmp_path):
    steps = []
    (learner,) = make_learners(
        read_recipe(name, tiny(name)), Steering(shaping=lambda s: steps.append(s) or s.rewards + 5)
    )
    env, rng = learner.env, np.random.default_rng(0)
    env.reset()
    paid = [env.step(ot_envs.sample_actions(env.action_masks(), rng))[1] for _ in range(40)]
    phases = [f.position for key, f in configure("hvt").features.items() if key.startswith("phase")]
    assert sum(step.dones.sum() for step in steps) > 32
    for step, following, rewards in zip(steps, steps[1:], paid, strict=False):
        going = ~step.dones
        assert np.array_equal(step.next_observations[going], following.observations[going])
        assert np.array_equal(step.next_observations[:, phases].any(axis=1), going)
        assert np.array_equal(rewards, step.rewards + 5)
    for answer, words in (
        (None, "not None"),
        (["1"] * 32, "32 rewards"),
        (np.full(32, np.nan), "not finite"),
    ):
        with refusal(words):
            ot_agents.train(name, tmp_path / words, shaping=lambda _, a=answer: a, **tiny(name))


class Gated(torch.nn.Module):
    """Nothing that a recipe could describe."""

    def __init__(self):
        super().__init__()
        config = configure("hvt")
        self.body = torch.nn.Sequential(
            torch.nn.Linear(len(config.features), 64), torch.nn.LayerNorm(64), torch.nn.GLU()
        )
        self.logits, self.value = torch.nn.Linear(32, len(config.actions)), torch.nn.Linear(32, 1)

    def forward(self, observations):
        hidden = self.body(observations)
        return self.logits(hidden), self.value(hidden)


def test_a_module_of_ones_own_learns_resumes_plays_in_eval_and_exports(cli, tmp_path):
    sizes = {"ppo": {"num_envs": 256, "batch_size": 512}, "curve": {"points": 1, "episodes": 4000}}
    torch.manual_seed(0)
    ot_agents.train("hvt-ppo", "run", steps=100_000, module=Gated(), **sizes)
    with refusal("module has changed"):
        ot_agents.train("hvt-ppo", "run", steps=100_000, resume=True, **sizes)
    module = Gated()
    run = ot_agents.train("hvt-ppo", "run", steps=100_000, resume=True, module=module, **sizes)
    assert run.curve[-1]["ci95"][0] > 0.28  # random play wins 0.242

    assert cli("export run --out mine.onnx")[0] == 0
    assert str(Path(__file__).parent).encode() not in Path("mine.onnx").read_bytes()
    observations, masks = positions()
    logits, values = module(torch.tensor(observations))
    wanted = logits.masked_fill(torch.tensor(masks) == 0, -torch.inf).softmax(dim=1)
    for player in (ot_agents.load("mine.onnx"), ot_agents.from_torch(module, "hvt"), run.policy):
        assert np.allclose(player.probabilities(observations, masks), wanted.detach(), atol=1e-5)
        assert np.allclose(player.values(observations, masks), values.detach()[:, 0], atol=1e-5)
    scored = json.loads(cli("rollout hvt --agent run --episodes 2000 --json")[1])
    direct = ot_agents.rollout("hvt", run.policy, episodes=2000)
    assert scored["seats"] == direct["seats"]
