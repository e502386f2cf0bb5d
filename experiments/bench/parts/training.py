"""Where each recipe's training time goes."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from ot_agents.training.recipe_files import read_recipe

from ...baselines import kept_policy
from ...pages import markdown
from ..ours import RULEBOOKS
from ..report import rounded
from ..timing import pin_torch

RECIPES = [f"{game}-{way}" for game in RULEBOOKS for way in ("ppo", "dqn")]
_FINISHED_BY = {"phobos-ppo": "phobos-ppo-finish", "tactics-ppo": "tactics-ppo-finish"}
PARTS = ("step", "observation", "policy", "learning")
SECONDS = 2.0
_clock = time.process_time


def _timed(function: Callable[..., Any], spent: Counter[str], part: str) -> Callable[..., Any]:
    def timed(*args: Any, **keywords: Any) -> Any:
        start = _clock()
        result = function(*args, **keywords)
        spent[part] += _clock() - start
        return result

    return timed


def _repeat(work: Callable[[], int], spent: Counter[str], seconds: float) -> dict[str, float]:
    """Seconds by part, after a warm-up that spreads the games over their stages."""
    for span in (seconds / 2, seconds):
        spent.clear()
        start = _clock()
        while _clock() - start < span:
            spent["decisions"] += work()
        spent["all"] = _clock() - start
    return dict(spent)


def _training(name: str, seconds: float) -> dict[str, float]:
    """The recipe's last rollouts, where its learning rate has reached 0."""
    from stable_baselines3.common.logger import Logger

    from ot_agents.training.learner import make_learners

    plan, spent = (
        read_recipe(name, {"start": kept_policy(_FINISHED_BY.get(name, name))}),
        Counter[str](),
    )
    (learner,) = make_learners(plan)
    model, env = learner.model, learner.env
    model.num_timesteps = plan.steps
    model.train = _timed(model.train, spent, "learning")
    env.play = _timed(env.play, spent, "env")
    # One kernel both steps and observes, so observing is timed again by itself.
    observe = _timed(env.look, spent, "observation")

    def work() -> int:
        learner.learn(1, Logger(None, []))
        for _ in range(plan.learning.rollout // env.num_envs):
            observe()
        return plan.learning.rollout

    times = _repeat(work, spent, seconds)
    times["all"] -= times["observation"]
    policy_time = times["all"] - times["env"] - times["learning"]
    step_time = max(0.0, times["env"] - times["observation"])  # noise can outweigh a small one
    return times | {"step": step_time, "policy": policy_time}


def measure(brief: bool) -> dict[str, Any]:
    pin_torch()
    return {
        name: _training(name, 0.01 if brief else SECONDS)
        for name in RECIPES[: 2 if brief else None]
    }


def table(result: dict[str, Any]) -> str:
    rows = (
        [f"`{name}`", rounded(times["decisions"] / times["all"])]
        + [f"{times[part] / times['all']:.0%}" for part in PARTS]
        for name, times in result.items()
    )
    return markdown(["recipe", "decisions a second", *PARTS], rows)
