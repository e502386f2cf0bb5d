"""What a caller adds to a recipe: a device, and code of their own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback, CallbackList
from torch import nn

from ot_envs import InputError
from ot_envs.errors import quoted, unknown

from ..networks.player import NetworkPlayer
from ..players.content import content_hash
from ..reporting.report import Report
from .env import Shaping

# Below this many weights, one position at a time in compiled code beats a batch in torch, and
# copying to a GPU would cost more than it saves.
LARGE = 1_000_000


class Progress(NamedTuple):
    """What a `callback` function is told after each rollout has been learnt from.

    Attributes:
        steps: The decisions so far.
        total_steps: The decisions that the run will have had at its end.
        role: Whose network it is. Self-play may train several.
        model: The Stable-Baselines3 model. What its `logger` records goes to TensorBoard.
        policy: A function that returns the policy as it stands.
        curve: The points of the learning curve so far.
    """

    steps: int
    total_steps: int
    role: str
    model: BaseAlgorithm
    policy: Callable[[], NetworkPlayer]
    curve: list[Report]


Callback = Callable[[Progress], bool | None] | BaseCallback | list[BaseCallback]


@dataclass(frozen=True)
class Steering:
    device: str = "auto"
    callback: Callback | None = None
    shaping: Shaping | None = None
    module: nn.Module | None = None

    def __post_init__(self) -> None:
        sb3s = self.callback if isinstance(self.callback, list) else [self.callback]
        is_sb3s = all(isinstance(each, BaseCallback) for each in sb3s)
        for name, fits, kind in (
            ("callback", callable(self.callback) or is_sb3s, "a function or SB3's BaseCallback"),
            ("shaping", callable(self.shaping), "a function"),
            ("module", isinstance(self.module, nn.Module), "a torch.nn.Module"),
        ):
            if (given := getattr(self, name)) is not None and not fits:
                raise InputError(f"{name} is {kind}, not {quoted(given)}")
        self.device_for(0)

    def device_for(self, weights: int) -> torch.device:
        name = str(self.device).strip().lower()
        if name == "auto":
            return torch.device("cuda" if weights >= LARGE and torch.cuda.is_available() else "cpu")
        if name != "cpu" and name not in (gpus := _gpus()):
            if name.startswith("cuda") and not gpus:
                raise InputError(f"device {name} needs a CUDA GPU, and torch finds none here")
            raise unknown("device", str(self.device), ["auto", "cpu", *(gpus or ["cuda"])])
        return torch.device(name)

    def inputs(self) -> Report:
        """What a resumed run must be given again, by content."""
        shape = self.module and (type(self.module), repr(self.module))
        given = {"shaping": self.shaping, "module": shape}
        return {key: f"sha256:{content_hash(code)}" if code else "" for key, code in given.items()}


def _gpus() -> list[str]:
    numbered = [f"cuda:{i}" for i in range(torch.cuda.device_count())]
    return ["cuda", *numbered] if numbered else []


class Relay(BaseCallback):
    """Passes SB3's events on to a caller's callback, as those of one long `learn`.

    Only between rollouts can a run be saved, so a request to stop waits for this one's end.
    """

    def __init__(self, callback: Callback | None, model: BaseAlgorithm) -> None:
        super().__init__()
        self.wants_stop = False
        self._function = callback if callable(callback) else None
        theirs: Any = [] if self._function else callback or []
        self._theirs = CallbackList(theirs if isinstance(theirs, list) else [theirs])
        self._theirs.init_callback(model)
        self.init_callback(model)

    def begin(self) -> None:
        self._theirs.on_training_start({}, {})

    def learnt(self, progress: Progress) -> None:
        if self._function and (answer := self._function(progress)) is not None:
            self.wants_stop |= not answer

    def end(self) -> None:
        self._theirs.on_training_end()

    def update_child_locals(self, locals_: dict[str, Any]) -> None:
        self._theirs.update_locals(locals_)

    def _on_rollout_start(self) -> None:
        self._theirs.on_rollout_start()

    def _on_step(self) -> bool:
        self.wants_stop |= not self._theirs.on_step()
        return True

    def _on_rollout_end(self) -> None:
        self._theirs.on_rollout_end()
