"""Pointers: actions that are scored by the features of the thing that they name.

A plain network has to learn "shoot the weakest foe" anew for each foe's number. With a pointer it
also puts out a query, and each action of the block gains the dot product of that query with its
own foe's features, so what is learnt about one holds for all.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Self

import numpy as np
from pydantic import Field, NonNegativeInt, model_validator

from ot_envs import InputError
from ot_envs.config.models import Model
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints
from ot_envs.errors import unknown

from .layout import Layout


class Pointer(Model):
    first_action: NonNegativeInt
    # For each action from that one on, the positions of its features in the observation.
    features: tuple[tuple[NonNegativeInt, ...], ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if {len(row) for row in self.features} != {self.width} or not self.width:
            raise ValueError("a pointer's actions must have equally many features")
        return self

    @property
    def width(self) -> int:
        """Of its query."""
        return len(self.features[0])

    @property
    def positions(self) -> Ints:
        return np.asarray(_array(self.features))

    @property
    def actions(self) -> slice:
        return slice(self.first_action, self.first_action + len(self.features))


_array = cache(np.array)


def find_pointers(
    config: Config, wanted: Mapping[str, Sequence[str]], layout: Layout | None = None
) -> tuple[Pointer, ...]:
    """Pair each verb's n-th action with the n-th entry of each of its arrays of features."""
    layout, pointers = layout or Layout.of(config), []
    for verb, arrays in wanted.items():
        block = _block(layout.actions, config.rules.actions.verbs, verb)
        if not arrays:
            raise InputError(f"the pointer for {verb} names no array of features")
        rows: list[list[int]] = [[] for _ in block]
        for array in map(str.lower, arrays):
            entries = _entries(list(layout.features), array)
            if len(entries) != len(block):
                raise InputError(
                    f"{verb} has {len(block)} actions, but {array} has {len(entries)} entries"
                )
            for row, entry in zip(rows, entries, strict=True):
                row += entry
        pointers.append(Pointer(first_action=block[0], features=tuple(map(tuple, rows))))
    return tuple(pointers)


def _block(actions: Sequence[str], verbs: Sequence[int], verb: str) -> list[int]:
    first = next((i for i, name in enumerate(actions) if name.startswith(f"{verb}_")), None)
    verbs = verbs[: len(actions)]
    if first is None:
        known = {actions[v].rpartition("_")[0] for v in verbs if verbs.count(v) > 1}
        raise unknown("verb for a pointer", verb, sorted(known))
    return [action for action in range(first, len(verbs)) if verbs[action] == verbs[first]]


def _entries(features: Sequence[str], array: str) -> list[list[int]]:
    entries: dict[str, list[int]] = {}
    for position, name in enumerate(features):
        if entry := re.match(rf"{re.escape(array)}\[[^]]*]", name):
            entries.setdefault(entry[0], []).append(position)
    if not entries:
        known = dict.fromkeys(name.partition("[")[0] for name in features if "[" in name)
        raise unknown("array of features", array, known)
    return list(entries.values())
