"""Players, the solver, training, evaluation and export for the games of `ot_envs`.

Each name is imported on first use, so nothing loads torch until something trains.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .ecosystem.rllib import make_rllib_env
    from .ecosystem.tianshou import make_tianshou_env
    from .ecosystem.torchrl import make_torchrl_env
    from .evaluation.baselines import evaluate
    from .evaluation.comparison import compare
    from .evaluation.exploit import exploit
    from .evaluation.suites.play import evaluate_suite
    from .evaluation.tournament import cross_play
    from .exports import export
    from .hvt.solver import solve
    from .players.expert import Expert
    from .players.loading import load
    from .players.text import from_text
    from .players.torch_module import from_torch
    from .records import load_record, save_record
    from .rollouts.cluster import ray_cluster
    from .rollouts.jobs import rollout
    from .training.convert import from_sb3
    from .training.seed_runs import train_seeds
    from .training.trainer import train
    from .training.vec_env import make_sb3_env

# ONNX Runtime reports on its use unless this is set when it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "Expert",
    "compare",
    "cross_play",
    "evaluate",
    "evaluate_suite",
    "exploit",
    "export",
    "from_sb3",
    "from_text",
    "from_torch",
    "load",
    "load_record",
    "make_rllib_env",
    "make_sb3_env",
    "make_tianshou_env",
    "make_torchrl_env",
    "ray_cluster",
    "rollout",
    "save_record",
    "solve",
    "train",
    "train_seeds",
]

_MODULES = {
    "Expert": "players.expert",
    "compare": "evaluation.comparison",
    "cross_play": "evaluation.tournament",
    "evaluate": "evaluation.baselines",
    "evaluate_suite": "evaluation.suites.play",
    "exploit": "evaluation.exploit",
    "export": "exports",
    "from_sb3": "training.convert",
    "from_text": "players.text",
    "from_torch": "players.torch_module",
    "load": "players.loading",
    "load_record": "records",
    "make_rllib_env": "ecosystem.rllib",
    "make_sb3_env": "training.vec_env",
    "make_tianshou_env": "ecosystem.tianshou",
    "make_torchrl_env": "ecosystem.torchrl",
    "ray_cluster": "rollouts.cluster",
    "rollout": "rollouts.jobs",
    "save_record": "records",
    "solve": "hvt.solver",
    "train": "training.trainer",
    "train_seeds": "training.seed_runs",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .ecosystem.extras import explaining_extras

    with explaining_extras(_MODULES[name].rpartition(".")[2]):
        globals()[name] = value = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value
