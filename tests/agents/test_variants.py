"""Recipes that draw options and vary packs."""

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.training.learner import make_learners
from ot_agents.training.recipe import Vary
from ot_agents.training.recipe_files import read_recipe
from ot_agents.training.variants import Variants, check_options
from ot_envs.engine.config import configure
from tests.support import refusal


def draws(game, count=40, **vary):
    variants, rng = Variants(configure(game), Vary(**vary)), np.random.default_rng(0)
    return [variants.draw(rng) for _ in range(count)]


def test_a_shuffle_keeps_the_cards_and_a_nudge_moves_only_what_it_names():
    base = configure("hvt").pack
    for config in draws("hvt", 3, shuffle=["targets"]):
        assert config.pack.targets != base.targets
        assert sorted(map(repr, config.pack.targets)) == sorted(map(repr, base.targets))
        assert config.pack.challenges == base.challenges
    moves = []
    for config in draws("hvt", 10, nudge=["Targets.attacks"], chance=0.5):
        for mine, theirs in zip(config.pack.targets, base.targets, strict=True):
            assert mine.model_copy(update={"attacks": theirs.attacks}) == theirs
            moves += [
                a.threshold - b.threshold for a, b in zip(mine.attacks, theirs.attacks, strict=True)
            ]
    assert set(moves) == {-1, 0, 1}
    assert moves.count(0) / len(moves) == pytest.approx(0.5, abs=0.06)


def test_a_share_of_the_games_is_left_as_it_is():
    drawn = draws("hvt", 400, options={"difficulty": ["easy", "hard"]}, share=0.5)
    levels = [config.options.difficulty for config in drawn]
    shares = [levels.count(level) / 400 for level in ("easy", "medium", "hard")]
    assert shares == pytest.approx([0.25, 0.5, 0.25], abs=0.07)


def test_each_env_meets_many_variants_and_keeps_each_to_the_end_of_a_game(tiny):
    vary = {"options": {"difficulty": ["easy", "hard"]}, "shuffle": ["challenges"]}
    mix = [{"share": 3}, {"options": {"difficulty": "impossible"}}]
    (learner,) = make_learners(read_recipe("hvt-ppo", tiny("hvt-ppo") | {"vary": vary, "mix": mix}))
    env, rng, met = learner.env, np.random.default_rng(0), {}
    env.reset()
    for step in range(200):
        learner.lanes.turn_over(step)
        env.step(ot_envs.sample_actions(env.action_masks(), rng))
        for row, episode in enumerate(env.batch.episode_numbers(env.batch.rows)):
            config = env.host.plan.current[row].config
            assert met.setdefault((row, episode), config) is config
    first, last = ([c for (row, _), c in met.items() if row == wanted] for wanted in (0, 31))
    assert len({config.pack_hash for config in first}) > 5
    assert {config.options.difficulty for config in first} == {"easy", "hard"}
    assert {config.options.difficulty for config in last} == {"impossible"}
    assert not env.batch.forfeited.any()


def test_a_value_may_need_that_of_another_varied_option():
    options = {"squad": ["full splice"], "budget": ["solo", "standard"]}
    check_options(Vary(options=options), [configure("tactics")])
    assert {config.options.budget for config in draws("tactics", 4, options=options)} == {
        "standard"
    }
    with refusal("budget 'solo'"):
        check_options(Vary(options=options | {"budget": ["solo"]}), [configure("tactics")])


def test_a_varied_run_with_a_teacher_resumes_to_the_same_weights(tiny, tmp_path):
    changes = tiny("hvt-duel-ppo") | {"vary": {"nudge": ["targets"], "shuffle": ["targets"]}}
    whole = ot_agents.train("hvt-duel-ppo", tmp_path / "a", **changes)
    ot_agents.train("hvt-duel-ppo", tmp_path / "b", callback=lambda p: p.steps < 512, **changes)
    resumed = ot_agents.train("hvt-duel-ppo", tmp_path / "b", resume=True, **changes)
    assert resumed.policy.digest == whole.policy.digest


@pytest.mark.parametrize(
    ("name", "vary", "words"),
    [
        ("hvt-ppo", {"options": {"dificulty": ["easy"]}}, ["did you mean 'difficulty'"]),
        ("hvt-ppo", {"options": {"difficulty": ["easy", "brutal"]}}, ["'brutal'"]),
        ("hvt-ppo", {"options": {"difficulty": []}}, ["at least 1"]),
        ("tactics-ppo-scratch", {"options": {"map": ["a.txt"]}}, ["several maps", "mix"]),
        ("hvt-ppo", {"shuffle": ["tagrets"]}, ["did you mean 'targets'"]),
        ("hvt-ppo", {"shuffle": ["targets.name"]}, ["only a list"]),
        ("hvt-ppo", {"nudge": ["targets.name"]}, ["no number in targets.name"]),
    ],
)
def test_a_bad_table_is_refused(name, vary, words, tmp_path):
    with refusal(*words):
        ot_agents.train(name, tmp_path / "run", vary=vary)
    assert not (tmp_path / "run").exists()
