"""From a recipe to a folder of results: learn, score, save, and again."""

import json
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded, replacing
from ot_envs.engine.players import BUILT_IN

from ..networks.policy import Policy
from ..players.loading import POLICY_FILE
from ..reporting.progress import STDERR, progress_bar
from ..reporting.report import Report
from . import checkpoint, curve
from .folders import require_unused
from .learner import Learner, make_learners
from .recipe import Recipe
from .recipe_files import read_recipe

_RECIPE_FILE, _CHECKPOINT_FILE = "recipe.toml", "checkpoint.safetensors"


@dataclass(frozen=True)
class Run:
    """Where self-play trains several roles, the policy and the curve are the first seat's."""

    folder: Path
    policy: Policy
    curve: list[Report]  # steps, win_rate, ci95 and mean_return at each point


def train(recipe: PathLike, out: PathLike, *, resume: bool = False, **changes: Any) -> Run:
    """Train into the new folder `out`, or with `resume` carry on there.

    `changes` overrides the recipe's keys, as in `steps=100_000, options={"difficulty": "hard"}`.
    """
    plan = read_recipe(recipe, changes)
    folder = expanded(out)
    saved = _saved_run(folder, plan, resume)
    layout, pack = (saved.layout, saved.pack) if saved else (None, None)
    learners = make_learners(plan, layout, pack)
    if saved:
        saved.restore(learners)
    else:
        _save_recipe(folder, plan)
    outputs = [_Output(folder / (each.role * (len(learners) > 1)), each) for each in learners]

    rollout = plan.learning.rollout
    first, rollouts = learners[0].model.num_timesteps // rollout, -(-plan.steps // rollout)

    def due(done: int, times: int) -> bool:
        return (done + 1) * times // rollouts > done * times // rollouts

    try:
        with progress_bar("training", rollouts, first) as advance:
            for done in range(first, rollouts):
                for learner, output in zip(learners, outputs, strict=True):
                    start = time.perf_counter()
                    learner.learn(done / rollouts, output.logger)
                    output.log(rollout / (time.perf_counter() - start))
                    if plan.self_play and due(done, plan.self_play.snapshots):
                        learner.snapshots.append(learner.policy())
                if due(done, plan.curve.points):
                    for output in outputs:
                        output.add_point()
                    checkpoint.save(folder / _CHECKPOINT_FILE, plan, learners, pack)
                advance(1)
    finally:
        for output in outputs:
            output.logger.close()
    return Run(folder, Policy.load(outputs[0].folder / POLICY_FILE), learners[0].curve)


class _Output:
    """One learner's files: its policy, its curve and its TensorBoard log."""

    def __init__(self, folder: Path, learner: Learner) -> None:
        self.folder, self._learner = folder, learner
        self._baselines = {name: learner.score(name)["win_rate"] for name in BUILT_IN}
        learner.curve = learner.curve or [{"steps": 0, **learner.score(learner.policy())}]
        self.logger = Logger(None, [TensorBoardOutputFormat(str(folder / "tensorboard"))])

    def log(self, rate: float) -> None:
        self.logger.record("time/decisions_per_second", rate)
        self.logger.dump(self._learner.model.num_timesteps)

    def add_point(self) -> None:
        learner = self._learner
        score, steps = learner.score(learner.policy()), learner.model.num_timesteps
        policy = learner.policy(score=score)
        learner.curve.append({"steps": steps, **score})
        policy.save(self.folder / POLICY_FILE)
        with replacing(self.folder / "curve.json") as draft:
            draft.write_text(json.dumps({"points": learner.curve, "baselines": self._baselines}))
        title = f"{policy.manifest.game}, seat {learner.seat}"
        curve.draw(self.folder / "curve.png", title, learner.curve, self._baselines)
        self.logger.record("eval/win_rate", score["win_rate"])
        self.logger.dump(steps)
        STDERR.print(f"{steps:>12,} decisions: {learner.seat} wins {score['win_rate']:.1%}")


def _has_learnt(folder: Path) -> bool:
    """Past its first point, a run has had a checkpoint. Starting again would undo its policy."""
    curves = (json.loads(path.read_text()) for path in folder.rglob("curve.json"))
    return any(len(curve["points"]) > 2 for curve in curves)


def _saved_run(folder: Path, plan: Recipe, resume: bool) -> checkpoint.Checkpoint | None:
    """The folder is either free, or holds this same run and perhaps its checkpoint."""
    saved = folder / _RECIPE_FILE
    if not (resume and os.path.isfile(saved)):  # noqa: PTH113 (pathlib raises on a long name)
        require_unused(folder, resumable=os.path.isfile(saved))  # noqa: PTH113
        return None
    before, now = (json.loads(p.model_dump_json()) for p in (read_recipe(saved), plan))
    for key in (key for key in now if before[key] != now[key]):
        raise InputError(f"cannot resume {folder}: its {key} was {before[key]}, not {now[key]}")
    if (folder / _CHECKPOINT_FILE).exists():
        return checkpoint.Checkpoint(folder / _CHECKPOINT_FILE, plan)
    if _has_learnt(folder):
        raise InputError(f"cannot resume {folder}: its {_CHECKPOINT_FILE} is gone")
    return None


def _save_recipe(folder: Path, plan: Recipe) -> None:
    options = {key: value for key, value in plan.options.items() if value is not None}
    with replacing(folder / _RECIPE_FILE) as draft:
        values = plan.model_dump(exclude_none=True) | {"options": options}
        draft.write_text(tomli_w.dumps(values), encoding="utf-8")
