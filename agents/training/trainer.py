"""From a recipe to a folder of results: learn, score, save, and again."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w
from torch import nn

from ot_envs import InputError, __version__
from ot_envs.config.files import PathLike, expanded, replacing
from ot_envs.config.folders import claiming

from ..networks.policy import Policy
from ..players.torch_module import ModulePlayer
from ..reporting.progress import STDERR, progress_bar
from ..reporting.report import Report
from . import checkpoint
from .best_response import exploiter_of
from .checkpoint import Checkpoint
from .env import Shaping
from .folders import CHECKPOINT_FILE, read_report, recipe_to_resume, require_unused
from .identity import inputs_of, require_same, require_steps, settings_of, spelling_of
from .interrupts import deferring_interrupt
from .learner import Learner, make_learners
from .mix import built_in_pack
from .outputs import CURVE_FILE, Outputs
from .recipe import Recipe
from .recipe_files import RECIPE_FILE, read_recipe, trusted_recipe
from .steering import Callback, Progress, Steering

_SAVE_EVERY = 60.0  # seconds
_GRACE = 2.0  # seconds that Ctrl-C waits for a rollout to finish


@dataclass(frozen=True)
class Run:
    """A finished run. Where self-play trains several roles, it is told from the first seat's.

    Attributes:
        folder: Where its files are.
        policy: The trained policy.
        curve: For each point: `steps`, `win_rate`, `ci95`, `mean_return`, and the `lead` over
            `scripted` with its `lead_ci95`.
    """

    folder: Path
    policy: Policy | ModulePlayer
    curve: list[Report]


def train(
    recipe: PathLike,
    out: PathLike,
    *,
    resume: bool = False,
    trust: Iterable[str] = (),
    device: str = "auto",
    callback: Callback | None = None,
    shaping: Shaping | None = None,
    module: nn.Module | None = None,
    **changes: Any,
) -> Run:
    """Train a policy from a recipe, with PPO or DQN.

    Args:
        recipe: A name from `ot-envs list`, or the path of a TOML file.
        out: A new or empty folder for the run.
        resume: Carry on with the run in `out`, which may be given more `steps`. All else that
            decides the run must be as it was.
        trust: The "module:attribute" players that the recipe's file may import. One that is named
            in `changes` needs no mention.
        device: "cpu", "cuda" or "cuda:N". "auto" takes a GPU for a network of a million weights.
        callback: A function that gets a `Progress` after each rollout, or a Stable-Baselines3
            callback. If it returns False, the run is saved and stops.
        shaping: A function from each step's `Transitions` to the rewards to learn from.
        module: A torch module to train with PPO, in place of the recipe's network. It maps
            observations to a pair: logits of shape (rows, actions), and values of shape (rows,).
        **changes: These replace the recipe's keys, such as `steps`, or `start` for a policy to
            fine-tune. A dict is merged into the table of its name.

    Returns:
        A `Run`, with the `folder`, the `policy` and its learning `curve`.

    Example:
        >>> small = {"ppo": {"num_envs": 128}, "curve": {"points": 1, "episodes": 64}}
        >>> run = ot_agents.train("hvt-ppo", "run", steps=2048, **small)
        >>> [point["steps"] for point in run.curve]
        [0, 2048]
    """
    folder, steering = expanded(out), Steering(device, callback, shaping, module)
    plan = trusted_recipe(recipe_to_resume(recipe, folder) if resume else recipe, changes, trust)
    if module is not None and any(key.partition(".")[0] == "network" for key in changes):
        raise InputError("give module or network, not both")
    return run_recipe(plan, folder, steering, resume=resume)


def run_recipe(
    recipe: Recipe, folder: Path, steering: Steering, *, resume: bool, pack_hash: str | None = None
) -> Run:
    """`pack_hash` picks an earlier built-in pack for a run that has not begun."""
    with claiming(folder):
        saved = _saved_run(folder, recipe, resume)
        pack = saved.pack if saved else built_in_pack(recipe.game, pack_hash)
        inputs = inputs_of(recipe, pack) | steering.inputs()
        if saved:
            require_same(folder, Steering().inputs() | saved.inputs, inputs)
            learners = make_learners(recipe, steering, saved.layout, pack, saved.shapes)
            saved.restore(learners)
        else:
            learners = make_learners(recipe, steering, pack=pack)
        _save_recipe(folder, recipe)

        outputs = [Outputs(folder / (each.role * (len(learners) > 1)), each) for each in learners]
        save = partial(checkpoint.save, folder / CHECKPOINT_FILE, recipe, learners, pack, inputs)
        save = partial(save, saved.began if saved else __version__)
        try:
            for learner in learners:
                learner.relay.begin()
            _learn(recipe, outputs, save)
            for learner in learners:
                learner.relay.end()
        finally:
            for output in outputs:
                output.logger.close()
        policy = learners[0].policy() if steering.module else Policy.load(outputs[0].policy_file)
        return Run(folder, policy, learners[0].curve)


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
                is_stopped = any(output.learner.relay.wants_stop for output in outputs)
                if due(recipe.curve.points) or is_stopped:
                    for output in outputs:
                        output.add_point()
                    saver.save()
                if done >= total or is_stopped:
                    return
                with deferring_interrupt(_GRACE):
                    done, unsaved, start = done + 1, False, time.monotonic()
                    seconds = [_rollout(output, (done - 1) / total) for output in outputs]
                    if recipe.self_play and due(recipe.self_play.snapshots):
                        _fill_pools(recipe, [output.learner for output in outputs], done < total)
                    unsaved = True
                    for output, spent in zip(outputs, seconds, strict=True):
                        _tell(output, total * size, size / spent)
                saver.save_if_due(time.monotonic() - start)
                advance(1)
    except BaseException as error:  # Ctrl-C, or a fault in the caller's callback
        if unsaved:
            saver.save()
        if isinstance(error, KeyboardInterrupt):
            STDERR.print("stopped; the same command with --resume carries on")
        raise


def _rollout(output: Outputs, done: float) -> float:
    """The seconds that it took."""
    start = time.perf_counter()
    output.learner.learn(done, output.logger)
    return time.perf_counter() - start


def _fill_pools(recipe: Recipe, learners: Sequence[Learner], goes_on: bool) -> None:
    snapshots = [learner.policy() for learner in learners]
    newest = {
        entry.role: snapshot
        for learner, snapshot in zip(learners, snapshots, strict=True)
        for entry in learner.entries
    }
    for learner, snapshot in zip(learners, snapshots, strict=True):
        if recipe.self_play and recipe.self_play.exploiter and goes_on:
            learner.snapshots.append(exploiter_of(learner, recipe, newest))
        learner.snapshots.append(snapshot)


def _tell(output: Outputs, total_steps: int, rate: float) -> None:
    """The callback comes first, so that what it records is logged."""
    learner, model = output.learner, output.learner.model
    steps = model.num_timesteps, total_steps
    learner.relay.learnt(Progress(*steps, learner.role, model, learner.policy, [*learner.curve]))
    output.log(rate)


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
    require_steps(folder, before.steps, recipe.steps)
    saved = None
    if (folder / CHECKPOINT_FILE).exists():
        saved = Checkpoint(folder / CHECKPOINT_FILE, before)
    # Past its first point, a run has had a checkpoint. Starting again would undo its policy.
    elif any(len(read_report(path).get("points", ())) > 2 for path in folder.rglob(CURVE_FILE)):
        raise InputError(f"cannot resume {folder}: its {CHECKPOINT_FILE} is gone")
    if not (saved and saved.inputs):
        require_same(folder, spelling_of(before), spelling_of(recipe))
    return saved


def _save_recipe(folder: Path, recipe: Recipe) -> None:
    with replacing(folder / RECIPE_FILE) as draft:
        draft.write_text(tomli_w.dumps(recipe.as_saved()), encoding="utf-8")
