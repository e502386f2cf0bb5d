"""From a recipe to a folder of results: learn, score, save, and again."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from ot_envs import InputError
from ot_envs.config.files import PathLike, expanded, replacing
from ot_envs.config.folders import claiming

from ..networks.policy import Policy
from ..players.loading import POLICY_FILE
from ..reporting.progress import STDERR, progress_bar
from ..reporting.report import Report
from . import checkpoint
from .checkpoint import Checkpoint
from .folders import read_report, require_unused
from .identity import inputs_of, require_same, settings_of, spelling_of
from .interrupts import deferring_interrupt
from .learner import make_learners
from .mix import built_in_pack
from .outputs import CURVE_FILE, Outputs
from .recipe import Recipe
from .recipe_files import RECIPE_FILE, read_recipe, trusted_recipe

_CHECKPOINT_FILE = "checkpoint.safetensors"
_SAVE_EVERY = 60.0  # seconds
_GRACE = 2.0  # seconds that Ctrl-C waits for a rollout to finish


@dataclass(frozen=True)
class Run:
    """A finished run. Where self-play trains several roles, it is told from the first seat's.

    Attributes:
        folder: Where its files are.
        policy: The trained policy.
        curve: The `steps`, `win_rate`, `ci95` and `mean_return` at each point of the curve.
    """

    folder: Path
    policy: Policy
    curve: list[Report]


def train(
    recipe: PathLike,
    out: PathLike,
    *,
    resume: bool = False,
    trust: Iterable[str] = (),
    **changes: Any,
) -> Run:
    """Train a policy from a recipe, with PPO or DQN.

    Args:
        recipe: A name from `ot-envs list`, or the path of a TOML file.
        out: A new or empty folder for the run.
        resume: Carry on with the run in `out`. Its recipe, pack, map, opponents and teacher must
            be the ones that it began with.
        trust: The "module:attribute" players that the recipe's file may import. One that is named
            in `changes` needs no mention.
        **changes: These replace the recipe's keys. A dict is merged into the table of its name.

    Returns:
        A `Run`, with the `folder`, the `policy` and its learning `curve`.

    Example:
        >>> small = {"ppo": {"num_envs": 128}, "curve": {"points": 1, "episodes": 64}}
        >>> run = ot_agents.train("hvt-ppo", "run", steps=2048, **small)
        >>> [point["steps"] for point in run.curve]
        [0, 2048]
    """
    return run_recipe(trusted_recipe(recipe, changes, trust), expanded(out), resume=resume)


def run_recipe(recipe: Recipe, folder: Path, *, resume: bool, pack_hash: str | None = None) -> Run:
    """`pack_hash` picks an earlier built-in pack for a run that has not begun."""
    with claiming(folder):
        saved = _saved_run(folder, recipe, resume)
        pack = saved.pack if saved else built_in_pack(recipe.game, pack_hash)
        inputs = inputs_of(recipe, pack)
        if saved:
            require_same(folder, saved.inputs, inputs)
        learners = make_learners(recipe, saved.layout if saved else None, pack)
        if saved:
            saved.restore(learners)
        _save_recipe(folder, recipe)

        outputs = [Outputs(folder / (each.role * (len(learners) > 1)), each) for each in learners]
        save = partial(checkpoint.save, folder / _CHECKPOINT_FILE, recipe, learners, pack, inputs)
        try:
            _learn(recipe, outputs, save)
        finally:
            for output in outputs:
                output.logger.close()
        return Run(folder, Policy.load(outputs[0].folder / POLICY_FILE), learners[0].curve)


def _learn(recipe: Recipe, outputs: Sequence[Outputs], save: Callable[[], None]) -> None:
    """The rollouts that are left. Only between two is there a state that can be carried on."""
    size = recipe.learning.rollout
    done, total = outputs[0].learner.model.num_timesteps // size, -(-recipe.steps // size)
    saver, unsaved = _Saver(save), False

    def due(times: int) -> bool:
        """Whether something that happens so many times in a run follows rollout `done`."""
        return bool(done and done * times // total > (done - 1) * times // total)

    try:
        with progress_bar("training", total, done) as advance:
            while True:
                if due(recipe.curve.points):
                    for output in outputs:
                        output.add_point()
                    saver.save()
                if done >= total:
                    return
                with deferring_interrupt(_GRACE):
                    done, unsaved, start = done + 1, False, time.monotonic()
                    for output in outputs:
                        _rollout(output, (done - 1) / total, size)
                        if recipe.self_play and due(recipe.self_play.snapshots):
                            output.learner.snapshots.append(output.learner.policy())
                    unsaved = True
                saver.save_if_due(time.monotonic() - start)
                advance(1)
    except KeyboardInterrupt:
        if unsaved:
            saver.save()
        STDERR.print("stopped; the same command with --resume carries on")
        raise


def _rollout(output: Outputs, progress: float, size: int) -> None:
    start = time.perf_counter()
    output.learner.learn(progress, output.logger)
    output.log(size / (time.perf_counter() - start))


class _Saver:
    """Saves every minute, and after a rollout that is too slow for Ctrl-C to wait for."""

    def __init__(self, save: Callable[[], None]) -> None:
        self._save, self._saved_at, self._cost = save, time.monotonic(), 0.0

    def save(self) -> None:
        start = time.monotonic()
        self._save()
        self._saved_at = time.monotonic()
        self._cost = self._saved_at - start

    def save_if_due(self, rollout_seconds: float) -> None:
        waited = time.monotonic() - self._saved_at
        affordable = waited > 20 * self._cost  # a replay buffer can take seconds to write
        if waited >= _SAVE_EVERY or (rollout_seconds > _GRACE and affordable):
            self.save()


def _saved_run(folder: Path, recipe: Recipe, resume: bool) -> Checkpoint | None:
    """The folder must be free, or hold a run of this recipe. Then it may have a checkpoint."""
    started = (folder / RECIPE_FILE).is_file()
    if not (resume and started):
        require_unused(folder, resumable=started)
        return None
    before = read_recipe(folder / RECIPE_FILE)
    require_same(folder, settings_of(before), settings_of(recipe))
    saved = None
    if (folder / _CHECKPOINT_FILE).exists():
        saved = Checkpoint(folder / _CHECKPOINT_FILE, before)
    # Past its first point, a run has had a checkpoint. Starting again would undo its policy.
    elif any(len(read_report(path).get("points", ())) > 2 for path in folder.rglob(CURVE_FILE)):
        raise InputError(f"cannot resume {folder}: its {_CHECKPOINT_FILE} is gone")
    if not (saved and saved.inputs):
        require_same(folder, spelling_of(before), spelling_of(recipe))
    return saved


def _save_recipe(folder: Path, recipe: Recipe) -> None:
    with replacing(folder / RECIPE_FILE) as draft:
        draft.write_text(tomli_w.dumps(_without_nones(recipe.model_dump())), encoding="utf-8")


def _without_nones(value: Any) -> Any:
    """TOML has no None."""
    if isinstance(value, dict):
        return {key: _without_nones(part) for key, part in value.items() if part is not None}
    return list(map(_without_nones, value)) if isinstance(value, list | tuple) else value
