"""How soon PPO reaches a win rate in HVT: `hvt-ppo` against stock MaskablePPO on 8 single envs."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym

import ot_agents
from ot_envs import Player

from ...pages import markdown
from ..report import rounded
from ..timing import pin_torch

STOCK_ROLLOUTS, STOCK_STEPS, EPISODES = 10, 2048, 20_000  # the steps are its default
Progress = Iterator[tuple[int, Callable[[], Player]]]  # after each rollout: steps, and its player


def _stock(rollouts: int, steps: int) -> Progress:
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    envs = DummyVecEnv([lambda: gym.make("ot_envs/HVT-v0", flat=True)] * 8)
    model = MaskablePPO("MlpPolicy", envs, n_steps=steps, seed=0, device="cpu")
    for _ in range(rollouts):
        model.learn(1, reset_num_timesteps=False)
        yield model.num_timesteps, lambda: ot_agents.from_sb3(model, "hvt")


def _ours() -> Progress:
    from stable_baselines3.common.logger import Logger

    from ot_agents.training.learner import make_learners
    from ot_agents.training.recipe_files import read_recipe

    plan = read_recipe("hvt-ppo")
    (learner,) = make_learners(plan)
    while (steps := learner.model.num_timesteps) < plan.steps:
        learner.learn(steps / plan.steps, Logger(None, []))
        yield learner.model.num_timesteps, learner.policy


def _curve(progress: Progress, goal: float = 1) -> list[dict[str, float]]:
    """Building the model is timed, and scoring it is not."""
    points, seconds, start = [], 0.0, time.process_time()
    for steps, player in progress:
        seconds += time.process_time() - start
        score = ot_agents.rollout("hvt", player(), episodes=EPISODES)["seats"]["operators"]
        points.append({"steps": steps, "seconds": seconds, "win_rate": score["win_rate"]})
        if score["win_rate"] >= goal:
            break
        start = time.process_time()
    return points


def _best(points: list[dict[str, float]]) -> dict[str, float]:
    return max(points, key=lambda point: point["win_rate"])


def measure(brief: bool) -> dict[str, Any]:
    pin_torch()
    next(_ours())  # so that neither is charged for imports or for loading the kernels
    stock = _curve(_stock(1, 64) if brief else _stock(STOCK_ROLLOUTS, STOCK_STEPS))
    return {"stock": stock, "ours": _curve(_ours(), _best(stock)["win_rate"])}


def table(result: dict[str, Any]) -> str:
    stock, ours = _best(result["stock"]), _best(result["ours"])
    rows = [
        [
            name,
            rounded(point["steps"] / point["seconds"]),
            rounded(point["steps"]),
            f"{point['win_rate']:.1%}",
            f"{point['seconds']:.1f}",
        ]
        for name, point in (("stock MaskablePPO, 8 single envs", stock), ("`hvt-ppo`", ours))
    ]
    sooner = stock["seconds"] / ours["seconds"]
    header = ["trainer", "decisions a second", "decisions", "win rate", "seconds"]
    outcome = f"That is {sooner:.0f} times sooner."
    return f"{markdown(header, rows)}\n\n{outcome}"
