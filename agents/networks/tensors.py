"""Safetensors files with a JSON text and a checksum in their header. Loading runs no code."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ot_envs import InputError
from ot_envs.config.files import PathLike, replacing


def checksum(text: str, tensors: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(text.encode())
    for name in sorted(tensors):
        digest.update(np.ascontiguousarray(tensors[name]).data)
    return digest.hexdigest()


def save_tensors(path: PathLike, key: str, text: str, tensors: Mapping[str, NDArray[Any]]) -> None:
    metadata = {key: text, "sha256": checksum(text, tensors)}
    with replacing(path) as draft:
        draft.write_bytes(safetensors.numpy.save(dict(tensors), metadata))


def load_tensors(path: PathLike, key: str, what: str) -> tuple[str, dict[str, NDArray[Any]]]:
    try:
        with safetensors.safe_open(Path(path), "numpy") as file:
            metadata = file.metadata() or {}
            if key not in metadata:
                raise InputError(f"{path} is not an ot-envs {what}: it has no manifest")
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, TypeError, safetensors.SafetensorError) as error:
        raise InputError(f"cannot read {what} {path}: {error}") from None
    if metadata.get("sha256") != checksum(metadata[key], tensors):
        raise InputError(f"{what} {path} is damaged or was altered: its checksum is wrong")
    return metadata[key], tensors
