"""The form in which an env hands out its observations."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ot_envs.config.numbers import whole_number
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Masks, Observations
from ot_envs.errors import InputError, quoted

Planes = NDArray[np.uint8]


class Observer:
    """`widths` keeps only the first so many features and actions, as an older spec asks."""

    def __init__(
        self,
        config: Config,
        flat: bool = False,
        planes: bool = False,
        widths: Sequence[int] | None = None,
    ) -> None:
        if planes and not config.rules.planes:
            raise InputError(f"{config.name} has no planes, since it is not played on a grid")
        if planes and flat:
            raise InputError("planes=True adds to the dict observation, which flat=True leaves out")
        self.flat, self.planes = bool(flat), bool(planes)
        full = len(config.features), len(config.actions)
        self.features, self.actions = self.widths = _checked(widths, full)
        self.narrow = self.widths != full
        self._config = config

    @property
    def planes_bytes(self) -> int:
        return prod(self.planes_space().shape) if self.planes else 0

    def planes_space(self) -> spaces.Box:
        """Channels by height by width."""
        assert self._config.rules.planes
        shape = len(self._config.planes), *self._config.rules.planes.dtype[0].shape
        return spaces.Box(0, 255, shape, np.uint8)

    def space(self) -> spaces.Space[Any]:
        numbers = spaces.Box(self._config.kernels.lows[: self.features], 1.0, dtype=np.float32)
        if self.flat:
            return numbers
        mask = spaces.Box(0, 1, (self.actions,), np.int8)
        planes = {"planes": self.planes_space()} if self.planes else {}
        return spaces.Dict({"observation": numbers, "action_mask": mask, **planes})

    def pack(self, observations: Observations, masks: Masks, planes: Planes | None = None) -> Any:
        """A member of `space`, or a batch of them."""
        if self.narrow:
            observations, masks = observations[..., : self.features], masks[..., : self.actions]
        if self.flat:
            return observations
        if planes is None:
            return {"observation": observations, "action_mask": masks}
        return {"observation": observations, "action_mask": masks, "planes": planes}


def batched(space: spaces.Space[Any], count: int) -> spaces.Space[Any]:
    """Like Gymnasium's `batch_space`, whose copies of the bounds outweigh the games themselves."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict({key: batched(part, count) for key, part in space.items()})
    assert isinstance(space, spaces.Box)
    box = spaces.Box(space.low, space.high, dtype=space.dtype)
    box._shape = (count, *space.shape)
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(box, bound, np.broadcast_to(getattr(space, bound), box.shape))
    return box


def _checked(widths: Sequence[int] | None, full: tuple[int, int]) -> tuple[int, int]:
    if widths is None:
        return full
    if not isinstance(widths, list | tuple) or len(widths) != len(full):
        raise InputError(f"widths is a number of features and one of actions, not {quoted(widths)}")
    features = whole_number("the number of features in widths", widths[0], 1, full[0])
    return features, whole_number("the number of actions in widths", widths[1], 1, full[1])
