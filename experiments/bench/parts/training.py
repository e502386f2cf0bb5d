"""The trained PPO and DQN policies as the load: playing alone, and inside their training loops."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from ot_agents.networks.policy import Policy
from ot_agents.rollouts.episodes import episode_batch
from ot_agents.training.recipe_files import read_recipe
from ot_envs import Turn
from ot_envs.engine.config import configure

from ...baselines import kept_policy
from ...pages import markdown
from ..ours import RULEBOOKS
from ..report import rounded
from ..timing import pin_torch

RECIPES = [f"{game}-{way}" for game in RULEBOOKS for way in ("ppo", "dqn")]
PARTS = ("step", "observation", "policy", "learning")
ENVS, SECONDS = 1024, 2.0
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


def _playing(name: str, policy: Policy, seconds: float) -> dict[str, float]:
    plan, spent = read_recipe(name), Counter[str]()
    batch = episode_batch(configure(plan.game, plan.options), 0, "bench", 0, ENVS)
    batch.deal()
    step, act = _timed(batch.advance, spent, "step"), _timed(policy.act, spent, "policy")
    observe = _timed(lambda turn: turn.observations, spent, "observation")

    def work() -> int:
        observe(turn := Turn(batch, batch.rows))
        step(batch.rows, act(turn))
        ended = np.flatnonzero(batch.to_move < 0)
        step(ended, ended * 0)
        return ENVS

    return _repeat(work, spent, seconds)


def _put(policy: Policy, scorer: Any) -> None:
    """The saved layers back into a network. They expect raw observations."""
    import torch

    from ot_agents.training.network import QUERY_GAIN

    body = scorer.body
    body.mean[:], body.scale[:] = 0, 1
    for layer, (weights, biases) in zip([*body.hidden, body.head], policy.layers, strict=True):
        for parameter, saved in ((layer.weight, weights.T), (layer.bias, biases)):
            parameter.data[: len(biases)] = torch.tensor(saved)
    for parameter in body.head.parameters():
        parameter.data[len(policy.manifest.actions) :] /= QUERY_GAIN


def _training(name: str, policy: Policy, seconds: float) -> dict[str, float]:
    """The recipe's last rollouts, where its learning rate has reached 0."""
    from stable_baselines3.common.logger import Logger

    from ot_agents.training.learner import make_learners

    plan, spent = read_recipe(name), Counter[str]()
    (learner,) = make_learners(plan)
    model, env = learner.model, learner.env
    _put(policy, model.policy.scorer)
    if critic := getattr(model.policy, "critic", None):  # PPO standardises once, for both
        critic.mean[:], critic.scale[:] = 0, 1
    model.num_timesteps = plan.steps
    model.train = _timed(model.train, spent, "learning")
    env.play, env.step = (_timed(way, spent, "env") for way in (env.play, env.step))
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
    return times | {"step": times["env"] - times["observation"], "policy": policy_time}


def measure(brief: bool) -> dict[str, Any]:
    pin_torch()
    policies = {name: Policy.load(kept_policy(name)) for name in RECIPES}
    seconds = 0.01 if brief else SECONDS
    return {
        name: {
            "playing": _playing(name, policy, seconds),
            "training": _training(name, policy, seconds),
        }
        for name, policy in policies.items()
    }


def table(result: dict[str, Any]) -> str:
    rows = [
        [f"`{name}`" * (load == "playing"), load, rounded(times["decisions"] / times["all"])]
        + [f"{times[part] / times['all']:.0%}" if part in times else "" for part in PARTS]
        for name, loads in result.items()
        for load, times in loads.items()
    ]
    ppo, dqn = (result[name]["training"] for name in RECIPES[:2])
    shares = [times["env"] / times["all"] for times in (ppo, dqn)]
    return markdown(["recipe", "load", "decisions a second", *PARTS], rows) + (
        f"\n\nIn HVT the env takes {shares[0]:.1%} of PPO's training time and {shares[1]:.1%} of "
        "DQN's."
    )
