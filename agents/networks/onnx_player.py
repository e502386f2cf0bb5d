"""Playing with an exported file, through ONNX Runtime."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnxruntime

from ot_envs import InputError
from ot_envs.engine.kernels import Masks, Observations
from ot_envs.engine.networks.network import Floats

from .manifest import MANIFEST_KEY, Manifest
from .player import NetworkPlayer


class OnnxPlayer(NetworkPlayer):
    def __init__(self, model: bytes, source: str) -> None:
        self.model = model
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        settings.log_severity_level = 4  # the refusal below says it in one line
        with _refusing(f"cannot read {source} as ONNX"):
            self._session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
        metadata = self._session.get_modelmeta().custom_metadata_map
        super().__init__(Manifest.read(metadata.get(MANIFEST_KEY), source), source)

    @classmethod
    def load(cls, path: Path) -> "OnnxPlayer":
        try:
            return cls(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model).hexdigest()

    def _forward(self, observations: Observations, masks: Masks) -> Floats:
        return self._run("probabilities", observations, masks)

    def _values(self, observations: Observations, masks: Masks) -> Floats:
        return self._run("value", observations, masks)

    def _run(self, output: str, observations: Observations, masks: Masks) -> Floats:
        inputs = {
            "observation": np.ascontiguousarray(observations, np.float32),
            "action_mask": np.ascontiguousarray(masks, np.float32),
        }
        with _refusing(f"cannot run {self.source}"):
            result: Floats = self._session.run([output], inputs)[0]
        return result

    def __reduce__(self) -> tuple[object, ...]:
        return OnnxPlayer, (self.model, self.source)  # a session cannot be copied


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise InputError(f"{what}: {' '.join(str(error).split())}") from None
