"""Players, the solver, training, evaluation and export for the games of `ot_envs`.

Each name is imported on first use, so nothing loads torch until something trains.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evaluation import evaluate
    from .onnx_export import export
    from .players import load
    from .rollouts import rollout
    from .solver import solve
    from .training.convert import from_sb3
    from .training.trainer import train
    from .training.vec_env import make_sb3_env

__all__ = ["evaluate", "export", "from_sb3", "load", "make_sb3_env", "rollout", "solve", "train"]

_MODULES = {
    "evaluate": "evaluation",
    "export": "onnx_export",
    "from_sb3": "training.convert",
    "load": "players",
    "make_sb3_env": "training.vec_env",
    "rollout": "rollouts",
    "solve": "solver",
    "train": "training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .extras import explaining_extras

    with explaining_extras():
        globals()[name] = value = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value
