"""All that a run needs to carry on exactly, in one safetensors file."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ot_envs import InputError, __version__
from ot_envs.engine.config import configure, first_pack_file, hash_of, read_pack

from ..networks.layout import Layout
from ..networks.tensors import load_tensors, save_tensors
from ..reporting.report import Report
from .architecture import Architecture
from .dqn import MaskedDQN
from .folders import CHECKPOINT_KEY, FIRST_RELEASE
from .identity import settings_of, spelling_of
from .learner import Learner
from .mix import built_in_pack
from .recipe import Recipe

FORMAT = 2
Arrays = dict[str, NDArray[Any]]


def save(
    path: Path,
    recipe: Recipe,
    learners: Sequence[Learner],
    pack: Path,
    inputs: Report,
    began: str = __version__,
) -> None:
    """The run `began` under that release and built-in `pack`. `inputs` is `inputs_of` it."""
    # SB3 samples its minibatches with NumPy's global generator.
    name, numpy_rng, *rest = np.random.get_state()
    arrays: Arrays = {"torch_rng": torch.get_rng_state().numpy(), "numpy_rng": np.array(numpy_rng)}
    notes: dict[str, Any] = {"format": FORMAT, "numpy_rng": [name, *rest], "roles": {}}
    notes["recipe"] = recipe.model_dump(mode="json")
    rules = learners[0].config.rules
    notes["built_in_pack"] = hash_of(read_pack(rules, pack))
    notes["layout"] = learners[0].layout._asdict()
    notes["inputs"], notes["began"] = inputs, began
    for learner in learners:
        model = learner.model
        tensors = _prefixed("network/", model.policy.state_dict())
        for index, moments in model.policy.optimizer.state_dict()["state"].items():
            tensors |= _prefixed(f"optimiser/{index}/", moments)
        own = {name: tensor.contiguous().numpy(force=True) for name, tensor in tensors.items()}
        own |= _in_place(learner) | {"games": learner.env.batch.slots.view(np.uint8)}
        own["starts"] = np.array(model._last_episode_starts)
        own |= _prefixed("lanes/", learner.lanes.state() if learner.lanes else {})
        for index, snapshot in enumerate(learner.snapshots):
            own |= _prefixed(f"snapshot/{index}/", snapshot.tensors())
        arrays |= _prefixed(f"{learner.role}/", own)
        notes["roles"][learner.role] = {
            "counters": [getattr(owner, name) for owner, name in _counters(learner)],
            "snapshots": len(learner.snapshots),
            "shape": learner.shape.model_dump(mode="json"),
            "value_steps": learner.value_steps,
            "games": _games_digest(learner),
            "curve": learner.curve,
            "baselines": learner.baselines,
        }
    save_tensors(path, CHECKPOINT_KEY, json.dumps(notes), arrays)


class Checkpoint:
    """A saved run, with the `layout`, built-in `pack`, `shapes` and `inputs` that it began with.

    Format 1 holds none of these. Its layout and its pack are those of 0.1.0.
    """

    def __init__(self, path: Path, recipe: Recipe) -> None:
        text, self._arrays = load_tensors(path, CHECKPOINT_KEY, "checkpoint")
        self._path, config = path, configure(recipe.game)
        with self._blaming_the_recipe():
            self._notes = notes = json.loads(text)
            version = notes["format"]
        if version not in (1, FORMAT):
            raise InputError(
                f"{path} has checkpoint format {version!r}; this release reads up to {FORMAT}"
            )
        with self._blaming_the_recipe():
            self.inputs: Report = dict(notes.get("inputs", {}))
            self.began = str(notes.get("began", FIRST_RELEASE))
            keys = settings_of if self.inputs else spelling_of
            if keys(Recipe.model_validate(notes["recipe"])) != keys(recipe):
                raise ValueError
            self.shapes = {
                role: Architecture.model_validate(own["shape"])
                for role, own in notes["roles"].items()
                if "shape" in own
            }
            if version == 1:
                self.layout, self.pack = Layout.released(config), first_pack_file(config.rules)
            else:
                layout = notes["layout"]
                self.layout = Layout(dict(layout["features"]), tuple(layout["actions"]))
                self.pack = built_in_pack(recipe.game, notes["built_in_pack"])
        self.layout.check(config, f"checkpoint {path}")

    def restore(self, learners: Sequence[Learner]) -> None:
        notes, arrays = self._notes, self._arrays
        with self._blaming_the_recipe():
            torch.set_rng_state(torch.tensor(arrays["torch_rng"]))
            name, position, has_gauss, gauss = notes["numpy_rng"]
            np.random.set_state((name, arrays["numpy_rng"], position, has_gauss, gauss))
            for restore in (_restore, _restore_games):  # a game may need any role's snapshots
                for each in learners:
                    restore(each, notes["roles"][each.role], _under(f"{each.role}/", arrays))

    @contextmanager
    def _blaming_the_recipe(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, RuntimeError, TypeError, ValueError):
            raise InputError(
                f"checkpoint {self._path} was not made by the recipe beside it"
            ) from None


def _restore(learner: Learner, notes: dict[str, Any], arrays: Arrays) -> None:
    def tensors(prefix: str) -> dict[str, torch.Tensor]:
        return {name: torch.tensor(array) for name, array in _under(prefix, arrays).items()}

    model = learner.model
    model.policy.load_state_dict(tensors("network/"))
    optimiser = model.policy.optimizer.state_dict()
    moments = {i: tensors(f"optimiser/{i}/") for i in optimiser["param_groups"][0]["params"]}
    optimiser["state"] = {i: found for i, found in moments.items() if found}
    model.policy.optimizer.load_state_dict(optimiser)
    for (owner, name), value in zip(_counters(learner), notes["counters"], strict=True):
        setattr(owner, name, value)
    for name, array in _in_place(learner).items():
        array[:] = arrays[name]
    learner.curve, learner.value_steps = notes["curve"], notes.get("value_steps", 0)
    like = learner.policy()
    for index in range(notes["snapshots"]):
        learner.snapshots.append(like.with_tensors(_under(f"snapshot/{index}/", arrays)))


def _restore_games(learner: Learner, notes: dict[str, Any], arrays: Arrays) -> None:
    """They are dealt anew under other rules, or if an opponent needs their history."""
    model, env = learner.model, learner.env
    needs_history = any(group.seating.needs_history for group in env.host.groups)
    if notes["games"] == _games_digest(learner) and not needs_history:
        if learner.lanes:
            learner.lanes.restore(_under("lanes/", arrays))
        env.batch.slots.view(np.uint8)[:] = arrays["games"]
        model._last_obs, model._last_episode_starts = env.look(), arrays["starts"]
        learner.baselines = notes.get("baselines", {})
    else:
        env.seed(int(np.random.randint(2**31)))
        model._last_obs, model._last_episode_starts = env.reset(), np.ones(env.num_envs, np.bool_)


def _counters(learner: Learner) -> list[tuple[object, str]]:
    model = learner.model
    counters: list[tuple[object, str]] = [(model, "num_timesteps"), (model, "_n_updates")]
    if isinstance(model, MaskedDQN):
        counters += [
            (model, "_n_calls"),
            (model.replay_buffer, "pos"),
            (model.replay_buffer, "full"),
        ]
    return counters


def _in_place(learner: Learner) -> Arrays:
    """The arrays that are restored by writing into them."""
    if not isinstance(learner.model, MaskedDQN):
        return {}
    names = "observations", "next_observations", "actions", "rewards", "dones"
    return {f"replay/{name}": getattr(learner.model.replay_buffer, name) for name in names}


def _games_digest(learner: Learner) -> str:
    described: list[object] = [
        (c.rules.revision, c.pack_hash, c.options.model_dump_json(), learner.env.batch.slots.dtype)
        for c in (entry.config for entry in learner.entries)
    ]
    described += learner.lanes.state() if learner.lanes else ()
    return hashlib.sha256(repr(described).encode()).hexdigest()


def _prefixed(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {prefix + name: value for name, value in values.items()}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
