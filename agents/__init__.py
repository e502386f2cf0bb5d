"""Players, the solver, training, evaluation and export for the games of `ot_envs`.

Each name is imported on first use, so nothing loads torch until something trains.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cluster import ray_cluster
    from .ecosystem.rllib import make_rllib_env
    from .ecosystem.tianshou import make_tianshou_env
    from .ecosystem.torchrl import make_torchrl_env
    from .evaluation import evaluate
    from .onnx_export import export
    from .players import load
    from .records import load_record, save_record
    from .rollouts import rollout
    from .seed_runs import train_seeds
    from .solver import solve
    from .suites import evaluate_suite
    from .tournament import cross_play
    from .training.convert import from_sb3
    from .training.trainer import train
    from .training.vec_env import make_sb3_env

__all__ = [
    "cross_play",
    "evaluate",
    "evaluate_suite",
    "export",
    "from_sb3",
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
    "cross_play": "tournament",
    "evaluate": "evaluation",
    "evaluate_suite": "suites",
    "export": "onnx_export",
    "from_sb3": "training.convert",
    "load": "players",
    "load_record": "records",
    "make_rllib_env": "ecosystem.rllib",
    "make_sb3_env": "training.vec_env",
    "make_tianshou_env": "ecosystem.tianshou",
    "make_torchrl_env": "ecosystem.torchrl",
    "ray_cluster": "cluster",
    "rollout": "rollouts",
    "save_record": "records",
    "solve": "solver",
    "train": "training.trainer",
    "train_seeds": "seed_runs",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .extras import explaining_extras

    with explaining_extras(_MODULES[name].rpartition(".")[2]):
        globals()[name] = value = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value
