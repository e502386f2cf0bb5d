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

from ot_envs import InputError
from ot_envs.engine.config import configure, first_pack_file, hash_of, read_pack, shipped_pack_files

from ..networks.layout import Layout
from ..networks.policy import Policy
from ..networks.tensors import load_tensors, save_tensors
from .dqn import MaskedDQN
from .learner import Learner
from .recipe import Recipe

FORMAT = 2
_KEY = "ot_envs_checkpoint"
Arrays = dict[str, NDArray[Any]]


def save(path: Path, recipe: Recipe, learners: Sequence[Learner], pack: Path | None) -> None:
    # SB3 samples its minibatches with NumPy's global generator.
    name, numpy_rng, *rest = np.random.get_state()
    arrays: Arrays = {"torch_rng": torch.get_rng_state().numpy(), "numpy_rng": np.array(numpy_rng)}
    notes: dict[str, Any] = {"format": FORMAT, "numpy_rng": [name, *rest], "roles": {}}
    notes["recipe"] = recipe.model_dump(mode="json")
    rules = learners[0].config.rules
    notes["built_in_pack"] = hash_of(read_pack(rules, pack or rules.pack_file))
    notes["layout"] = learners[0].layout._asdict()
    for learner in learners:
        model = learner.model
        tensors = _prefixed("network/", model.policy.state_dict())
        for index, moments in model.policy.optimizer.state_dict()["state"].items():
            tensors |= _prefixed(f"optimiser/{index}/", moments)
        own = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
        own |= _in_place(learner) | {"games": learner.env.batch.slots.view(np.uint8)}
        own["starts"] = np.array(model._last_episode_starts)
        for index, snapshot in enumerate(learner.snapshots):
            own |= _prefixed(f"snapshot/{index}/", snapshot.tensors())
        arrays |= _prefixed(f"{learner.role}/", own)
        notes["roles"][learner.role] = {
            "counters": [getattr(owner, name) for owner, name in _counters(learner)],
            "snapshots": len(learner.snapshots),
            "games": _games_digest(learner),
            "curve": learner.curve,
        }
    save_tensors(path, _KEY, json.dumps(notes), arrays)


class Checkpoint:
    """A saved run, and the `layout` and built-in `pack` that it began with."""

    def __init__(self, path: Path, recipe: Recipe) -> None:
        text, self._arrays = load_tensors(path, _KEY, "checkpoint")
        self._path, self._notes = path, json.loads(text)
        if (version := self._notes["format"]) not in (1, FORMAT):
            raise InputError(
                f"{path} has checkpoint format {version!r}; this release reads up to {FORMAT}"
            )
        config = configure(recipe.game)
        with self._blaming_the_recipe():
            wanted = Recipe.model_validate_json(recipe.model_dump_json())
            if Recipe.model_validate(self._notes["recipe"]) != wanted:
                raise ValueError
            if version == 1:
                self.layout, self.pack = Layout.released(config), first_pack_file(config.rules)
            else:
                layout, rules = self._notes["layout"], config.rules
                self.layout = Layout(layout["features"], tuple(layout["actions"]))
                packs = {hash_of(read_pack(rules, f)): f for f in shipped_pack_files(rules)}
                self.pack = packs.get(self._notes["built_in_pack"], rules.pack_file)
        self.layout.check(config, f"checkpoint {path}")

    def restore(self, learners: Sequence[Learner]) -> None:
        notes, arrays = self._notes, self._arrays
        with self._blaming_the_recipe():
            torch.set_rng_state(torch.tensor(arrays["torch_rng"]))
            name, position, has_gauss, gauss = notes["numpy_rng"]
            np.random.set_state((name, arrays["numpy_rng"], position, has_gauss, gauss))
            for learner in learners:
                _restore(learner, notes["roles"][learner.role], _under(f"{learner.role}/", arrays))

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

    model, env = learner.model, learner.env
    model.policy.load_state_dict(tensors("network/"))
    optimiser = model.policy.optimizer.state_dict()
    moments = {i: tensors(f"optimiser/{i}/") for i in optimiser["param_groups"][0]["params"]}
    optimiser["state"] = {i: found for i, found in moments.items() if found}
    model.policy.optimizer.load_state_dict(optimiser)
    for (owner, name), value in zip(_counters(learner), notes["counters"], strict=True):
        setattr(owner, name, value)
    for name, array in _in_place(learner).items():
        array[:] = arrays[name]
    learner.curve = notes["curve"]
    manifest = learner.policy().manifest
    for index in range(notes["snapshots"]):
        learner.snapshots.append(Policy.of(manifest, _under(f"snapshot/{index}/", arrays)))

    # Games in progress mean nothing under another revision of the rules; those are dealt anew.
    if notes["games"] == _games_digest(learner):
        env.batch.slots.view(np.uint8)[:] = arrays["games"]
        model._last_obs, model._last_episode_starts = env.look(), arrays["starts"]
    else:
        env.seed(int(np.random.randint(2**31)))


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
    arrays: Arrays = {f"seated/{i}": player.seated for i, player in enumerate(learner.pool_players)}
    if isinstance(learner.model, MaskedDQN):
        for name in ("observations", "next_observations", "actions", "rewards", "dones"):
            arrays[f"replay/{name}"] = getattr(learner.model.replay_buffer, name)
    return arrays


def _games_digest(learner: Learner) -> str:
    described = [
        (
            b.config.rules.revision,
            b.config.pack_hash,
            b.config.options.model_dump_json(),
            b.slots.dtype,
        )
        for b in learner.env.batches
    ]
    return hashlib.sha256(repr(described).encode()).hexdigest()


def _prefixed(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {prefix + name: value for name, value in values.items()}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
