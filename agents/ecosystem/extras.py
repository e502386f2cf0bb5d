"""Turning a missing optional package into the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

_EXTRAS = {
    "train": ("matplotlib", "sb3_contrib", "stable_baselines3", "tensorboard", "tomli_w", "torch"),
    "export": ("onnx", "onnxruntime", "onnxscript"),
    "wasm": ("ziglang",),
    "web": ("starlette", "uvicorn"),
    "data": ("h5py", "minari", "pyarrow"),
    "ray": ("ray",),
    "rllib": ("lz4", "ormsgpack", "pandas", "pyarrow", "ray", "scipy", "torch", "tree"),
    "torchrl": ("tensordict", "torch", "torchrl"),
}


class MissingExtraError(ImportError):
    pass


@contextmanager
def explaining_extras(likely: str = "") -> Iterator[None]:
    """Where several extras bring the missing package, `likely` is the one to name."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        for extra in (likely, *_EXTRAS):
            if package in _EXTRAS.get(extra, ()):
                raise MissingExtraError(
                    f"{package} is not installed; in your ot-envs checkout, run: "
                    f'pip install ".[{extra}]"'
                ) from None
        raise
