"""MaskablePPO on the native batch, from a recipe to a folder of results."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ot_envs import InputError
from ot_envs.core.config import Config, configure
from ot_envs.core.files import PathLike, replacing
from ot_envs.core.players import BUILT_IN, Lineup, PlayerLike

from ..episodes import play_episodes
from ..players import POLICY_FILE, seat_players
from ..policy import Policy
from ..progress import STDERR, progress_bar
from ..scores import Report, tally
from . import checkpoint, curve
from .convert import to_policy
from .recipe import Recipe, read_recipe
from .vec_env import BatchVecEnv

_RECIPE_FILE, _CHECKPOINT_FILE = "recipe.toml", "checkpoint.safetensors"


@dataclass(frozen=True)
class Run:
    folder: Path
    policy: Policy
    curve: list[Report]  # steps, win_rate, ci95 and mean_return at each point


def train(recipe: PathLike, out: PathLike, *, resume: bool = False, **changes: Any) -> Run:
    """Train into the new folder `out`, or with `resume` carry on there.

    `changes` overrides the recipe's keys, as in `steps=100_000, options={"difficulty": "hard"}`.
    """
    plan = read_recipe(recipe, changes)
    config = configure(plan.game, plan.options)
    learner = _Learner(config, plan)
    env = BatchVecEnv(config, plan.ppo.num_envs, learner.seat, learner.opponents or None, plan.seed)
    folder = _claim(Path(out).expanduser(), plan, resume)

    model = _ppo(plan, env)
    points = []
    if (folder / _CHECKPOINT_FILE).exists():
        points = checkpoint.restore(folder / _CHECKPOINT_FILE, model, env)
    points = points or [{"steps": 0, **learner.score(learner.policy(model))}]
    baselines = {name: learner.score(name)["win_rate"] for name in BUILT_IN}
    logger = Logger(None, [TensorBoardOutputFormat(str(folder / "tensorboard"))])
    model.set_logger(logger)

    rollout = plan.ppo.rollout
    rollouts = -(-plan.steps // rollout)
    try:
        with progress_bar("training", rollouts, model.num_timesteps // rollout) as advance:
            for done in range(model.num_timesteps // rollout, rollouts):
                start = time.perf_counter()
                share = 1 - done / rollouts if plan.ppo.anneal else 1
                model.lr_schedule = lambda _, share=share: plan.ppo.learning_rate * share  # type: ignore[misc]
                model.learn(rollout, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
                logger.record("time/decisions_per_second", rollout / (time.perf_counter() - start))

                if (
                    done + 1
                ) * plan.curve.points // rollouts > done * plan.curve.points // rollouts:
                    policy = learner.policy(model)
                    points.append({"steps": model.num_timesteps, **learner.score(policy)})
                    _save(folder, policy, points, baselines, f"{config.name}, seat {learner.seat}")
                    checkpoint.save(folder / _CHECKPOINT_FILE, model, env, points)
                    logger.record("eval/win_rate", points[-1]["win_rate"])
                    STDERR.print(
                        f"{model.num_timesteps:>12,} decisions: wins {points[-1]['win_rate']:.1%}"
                    )
                logger.dump(model.num_timesteps)
                advance(1)
    finally:
        logger.close()
    return Run(folder, Policy.load(folder / POLICY_FILE), points)


class _Learner:
    """The seat that is trained, and how a player does in it."""

    def __init__(self, config: Config, plan: Recipe) -> None:
        self._config, self._plan = config, plan
        self._index = config.seat_index(plan.seat) if plan.seat else 0
        self.seat = config.seat_names[self._index]
        if self._index in map(config.seat_index, plan.opponents):
            raise InputError(f"seat {self.seat!r} is the one being trained, so it has no opponent")
        self.opponents = seat_players(config, plan.opponents)
        del self.opponents[self.seat]

    def policy(self, model: MaskablePPO) -> Policy:
        # Only files' names: a policy is shared, and should not tell of its author's folders.
        recipe = self._plan.model_dump(mode="json")
        for table in (recipe["options"], recipe["opponents"]):
            for key, value in table.items():
                if isinstance(value, str) and Path(value).is_absolute():
                    table[key] = Path(value).name
        training = {"recipe": recipe, "steps": model.num_timesteps}
        return to_policy(model, self._config, [self._index], self._plan.temperature, training)

    def score(self, player: PlayerLike) -> Report:
        """On episodes of their own, which neither training nor `eval` deals."""
        config, plan = self._config, self._plan
        lineup = Lineup(config, range(len(config.seats)), {**self.opponents, self.seat: player})
        chunks = play_episodes(config, lineup, plan.curve.episodes, plan.seed, "curve")
        score: Report = tally(config, chunks)["seats"][self.seat]
        return score


def _ppo(plan: Recipe, env: BatchVecEnv) -> MaskablePPO:
    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[plan.network.activation]
    return MaskablePPO(
        "MlpPolicy",
        env,
        policy_kwargs={"net_arch": list(plan.network.layers), "activation_fn": activation},
        seed=plan.seed,
        device="cpu",  # networks this small lose more to copying than a GPU gains
        **plan.ppo.model_dump(exclude={"num_envs", "anneal"}),
    )


def _claim(folder: Path, plan: Recipe, resume: bool) -> Path:
    """Start a run's folder, or check that it holds this same run."""
    saved = folder / _RECIPE_FILE
    if resume and saved.is_file():
        before, now = (json.loads(p.model_dump_json()) for p in (read_recipe(saved), plan))
        for key in (key for key in now if before[key] != now[key]):
            raise InputError(f"cannot resume {folder}: its {key} was {before[key]}, not {now[key]}")
    elif folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        advice = "resume it or choose another" if saved.is_file() else "choose a new or empty one"
        raise InputError(f"the folder {folder} is in use; {advice}")
    else:
        options = {key: value for key, value in plan.options.items() if value is not None}
        with replacing(saved) as draft:
            values = plan.model_dump(exclude_none=True) | {"options": options}
            draft.write_text(tomli_w.dumps(values), encoding="utf-8")
    return folder


def _save(
    folder: Path, policy: Policy, points: list[Report], baselines: dict[str, float], title: str
) -> None:
    policy.save(folder / POLICY_FILE)
    with replacing(folder / "curve.json") as draft:
        draft.write_text(json.dumps({"points": points, "baselines": baselines}, indent=1))
    curve.draw(folder / "curve.png", title, points, baselines)
