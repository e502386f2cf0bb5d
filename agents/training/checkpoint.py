"""All that a run needs to carry on exactly, in one safetensors file."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from ot_envs import InputError

from ..scores import Report
from ..tensors import load_tensors, save_tensors
from .vec_env import BatchVecEnv

FORMAT = 1
_KEY = "ot_envs_checkpoint"


def save(path: Path, model: MaskablePPO, env: BatchVecEnv, curve: list[Report]) -> None:
    optimiser = model.policy.optimizer.state_dict()["state"]
    tensors = {f"network/{name}": value for name, value in model.policy.state_dict().items()}
    for index, moments in optimiser.items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in moments.items()}
    tensors["torch_rng"] = torch.get_rng_state()
    arrays = {name: value.numpy(force=True).copy() for name, value in tensors.items()}
    arrays["games"] = env.batch.slots.view(np.uint8)
    arrays["starts"] = np.array(model._last_episode_starts)
    # SB3 shuffles its minibatches with NumPy's global generator.
    name, arrays["numpy_rng"], *rest = np.random.get_state()
    notes = {
        "format": FORMAT,
        "steps": model.num_timesteps,
        "updates": model._n_updates,
        "numpy_rng": [name, *rest],
        "games": _layout(env),
        "curve": curve,
    }
    save_tensors(path, _KEY, json.dumps(notes), arrays)


def restore(path: Path, model: MaskablePPO, env: BatchVecEnv) -> list[Report]:
    """Put a checkpoint back, and return the curve so far."""
    text, arrays = load_tensors(path, _KEY, "checkpoint")
    notes = json.loads(text)
    if notes["format"] != FORMAT:
        raise InputError(
            f"{path} has checkpoint format {notes['format']}; this release reads {FORMAT}"
        )

    def under(prefix: str) -> dict[str, Any]:
        names = (name for name in arrays if name.startswith(prefix))
        return {name.removeprefix(prefix): torch.tensor(arrays[name]) for name in names}

    try:
        model.policy.load_state_dict(under("network/"))
    except RuntimeError:
        raise InputError(f"checkpoint {path} holds another network than its recipe's") from None
    optimiser = model.policy.optimizer.state_dict()
    optimiser["state"] = {
        i: under(f"optimiser/{i}/") for i in optimiser["param_groups"][0]["params"]
    }
    model.policy.optimizer.load_state_dict(optimiser)
    model.num_timesteps, model._n_updates = notes["steps"], notes["updates"]
    torch.set_rng_state(torch.tensor(arrays["torch_rng"]))
    name, position, has_gauss, gauss = notes["numpy_rng"]
    np.random.set_state((name, arrays["numpy_rng"], position, has_gauss, gauss))

    # Games in progress mean nothing under other rules or cards; then the run deals afresh.
    if notes["games"] == _layout(env):
        env.batch.slots.view(np.uint8)[:] = arrays["games"]
        model._last_obs, model._last_episode_starts = (
            env.batch.observe(env.batch.rows),
            arrays["starts"],
        )
    else:
        env.seed(int(np.random.randint(2**31)))
    curve: list[Report] = notes["curve"]
    return curve


def _layout(env: BatchVecEnv) -> str:
    config = env.batch.config
    described = config.rules.revision, config.pack_hash, env.num_envs, env.batch.slots.dtype
    return hashlib.sha256(repr(described).encode()).hexdigest()
