"""A torch module of the user's own as a player."""

import copy
import hashlib
import logging
import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ot_envs import InputError
from ot_envs.config.files import PathLike, replacing
from ot_envs.engine.config import configure
from ot_envs.engine.kernels import Masks, Observations
from ot_envs.engine.networks.network import Floats

from ..ecosystem.extras import explaining_extras
from ..networks.manifest import MANIFEST_KEY, Manifest
from ..networks.player import NetworkPlayer
from ..networks.trained_on import describe_game
from .content import content_hash


def from_torch(
    module: nn.Module,
    game: str,
    seat: str | None = None,
    *,
    temperature: float = 0.0,
    **options: Any,
) -> "ModulePlayer":
    """Turn a torch module into a player that can be scored and exported.

    Args:
        module: It maps float32 observations of shape (rows, features) to logits of shape
            (rows, actions), or to a pair of those and values of shape (rows,). It is copied.
        game: The game that it plays.
        seat: The seat that it is for. By default it may take any.
        temperature: 0 plays the best legal action, and 1 samples by the logits.
        **options: The options and the `pack` that it learnt, for an export to describe.

    Returns:
        The player. Its `save` writes an .onnx file, which `load` and `--agent` take.

    Example:
        >>> import torch
        >>> game = ot_envs.new_game("hvt")
        >>> module = torch.nn.Linear(len(game.features), len(game.actions))
        >>> game.ask(ot_agents.from_torch(module, "hvt")) in game.legal_actions()
        True
    """
    config = configure(game, options)
    has_value = check_module(module, len(config.features), len(config.actions))
    manifest = Manifest.of(
        config,
        [] if seat is None else [config.seats[config.seat_index(seat)].role],
        activation=None,
        value="module" if has_value else None,
        temperature=temperature,
        training=describe_game(config),
    )
    return ModulePlayer(manifest, module)


def check_module(module: nn.Module, features: int, actions: int) -> bool:
    """Refuse one that does not fit these widths, and say whether it puts out values."""
    if not isinstance(module, nn.Module):
        raise InputError(f"a module is a torch.nn.Module, not a {type(module).__name__}")
    try:
        with torch.no_grad():
            out = _frozen(module)(torch.zeros(3, features))
    except (RuntimeError, TypeError) as error:
        raise InputError(f"the module cannot read rows of {features} features: {error}") from error
    shapes = [tuple(np.shape(each)) for each in (out if isinstance(out, tuple | list) else [out])]
    if shapes[:1] != [(3, actions)] or shapes[1:] not in ([], [(3,)], [(3, 1)]):
        raise InputError(
            f"for 3 observations a module returns logits of shape (3, {actions}), and then any "
            f"values of shape (3,); this one returns {', '.join(map(str, shapes))}"
        )
    return len(shapes) == 2


class ModulePlayer(NetworkPlayer):
    def __init__(self, manifest: Manifest, module: nn.Module) -> None:
        super().__init__(manifest, type(module).__name__)
        self.module = _frozen(module)
        self._masked = _Masked(self.module, manifest.temperature or 1).eval()

    @cached_property
    def digest(self) -> str:
        described = self.manifest.model_dump_json() + content_hash(self.module)
        return hashlib.sha256(described.encode()).hexdigest()

    @cached_property
    def model(self) -> bytes:
        """In ONNX, with the inputs and outputs of any other export."""
        with explaining_extras():
            import onnx
            import onnxscript  # noqa: F401 (torch's exporter needs it)

        example = tuple(torch.ones(3, width) for width in self.manifest.layout.widths)
        rows, log = {0: torch.export.Dim("batch")}, logging.getLogger("torch.onnx")
        level = log.level
        with warnings.catch_warnings(action="ignore"):  # the exporter's own, about its insides
            log.setLevel(logging.ERROR)
            try:
                program = torch.onnx.export(
                    self._masked,
                    example,
                    input_names=["observation", "action_mask"],
                    output_names=["probabilities", "action", "value"][
                        : 2 + bool(self.manifest.value)
                    ],
                    dynamic_shapes=(rows, rows),
                    verbose=False,
                )
            except torch.onnx.OnnxExporterError as error:
                cause = str(error.__cause__ or error).partition("\n")[0]
                raise InputError(f"torch cannot export {self.source} to ONNX: {cause}") from error
            finally:
                log.setLevel(level)
        assert program
        model = program.model_proto
        for part in (model.graph, *model.graph.node, *model.graph.value_info):
            del part.metadata_props[:]  # stack traces, which name the author's folders
        onnx.helper.set_model_props(model, {MANIFEST_KEY: self.manifest.model_dump_json()})
        return bytes(model.SerializeToString())

    def save(self, path: PathLike) -> None:
        """Write it as an ONNX file, whose name must end in .onnx."""
        if not str(path).lower().endswith(".onnx"):
            raise InputError(f"a torch module is saved as an .onnx file, not as {str(path)!r}")
        with replacing(path) as draft:
            draft.write_bytes(self.model)

    def tensors(self) -> dict[str, NDArray[Any]]:
        return {name: tensor.numpy() for name, tensor in self.module.state_dict().items()}

    def with_tensors(self, tensors: Mapping[str, NDArray[Any]]) -> Self:
        other = type(self)(self.manifest, self.module)
        other.module.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
        return other

    def _forward(self, observations: Observations, masks: Masks) -> Floats:
        return self._run(observations, masks)[0].numpy()

    def _values(self, observations: Observations, masks: Masks) -> Floats:
        return self._run(observations, masks)[2].numpy()

    @torch.no_grad()
    def _run(self, *inputs: NDArray[Any]) -> list[Tensor]:
        return list(self._masked(*(torch.tensor(each, dtype=torch.float32) for each in inputs)))


class _Masked(nn.Module):
    def __init__(self, module: nn.Module, temperature: float) -> None:
        super().__init__()
        self.inner, self._temperature = module, temperature

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, ...]:
        out = self.inner(observation)
        logits, *values = out if isinstance(out, tuple | list) else [out]
        logits = torch.where(action_mask > 0.5, logits / self._temperature, -1e30)
        return logits.softmax(dim=1), logits.argmax(dim=1), *(each.flatten() for each in values)


def _frozen(module: nn.Module) -> nn.Module:
    """A copy that further training leaves as it is."""
    copied = copy.deepcopy(module).cpu().eval()
    copied.zero_grad()
    return copied
