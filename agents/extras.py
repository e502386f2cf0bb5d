"""Turning a missing optional package into the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

_EXTRAS = {
    "train": ("matplotlib", "sb3_contrib", "stable_baselines3", "tensorboard", "tomli_w", "torch"),
    "export": ("onnx", "onnxruntime"),
}


class MissingExtraError(ImportError):
    pass


@contextmanager
def explaining_extras() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        for extra, packages in _EXTRAS.items():
            if package in packages:
                raise MissingExtraError(
                    f"{package} is not installed; in your ot-envs checkout, run: "
                    f'pip install ".[{extra}]"'
                ) from None
        raise
