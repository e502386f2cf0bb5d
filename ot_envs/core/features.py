"""The observation's layout, derived from the record that a game's `observe` fills in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from .records import RecordType, fields


@dataclass(frozen=True)
class Means:
    """Annotates a field of an observation record, which are all `Int16` or all `float`.

    Rules write the plain number; as an `Int16`, a flag costs no branch. The engine divides it by
    `scale` and clips it to 0..1, or to -1..1 if `signed`. `labels` names an array's entries.
    """

    description: str
    scale: float = 1
    signed: bool = False
    labels: Sequence[str] = ()


class EntityKind(NamedTuple):
    """Declares a kind of thing that the observation lists, for `Game.entities`.

    `arrays` names the observation's arrays, such as "foes" or "teams[0].members", that have an
    entry for each thing. `actions` gives, by verb, the action that names the first thing, where
    the others' follow it, or else a list with one for each thing. With `fixed_rows` a row's number
    means something in itself, as a square of the board does, whatever the pack.
    """

    arrays: Sequence[str]
    actions: Mapping[str, int | Sequence[int]] = MappingProxyType({})
    fixed_rows: bool = False


class Feature(NamedTuple):
    """One number of the observation: `clip(value / scale, low, 1)`, at `position`."""

    position: int
    description: str
    scale: float
    low: float


def layout(observation: type) -> dict[str, Feature]:
    """Every feature by name, in order."""
    return {
        name: Feature(position, means.description, means.scale, -1.0 if means.signed else 0.0)
        for position, (name, means, _) in enumerate(_leaves(observation, ""))
    }


def number_type(observation: type) -> type:
    kinds = {kind for _, _, kind in _leaves(observation, "")}
    if kinds not in ({np.int16}, {np.float32}):
        raise TypeError(f"{observation.__name__}'s fields must be all Int16 or all float")
    return kinds.pop()


def _leaves(record: type, prefix: str) -> Iterator[tuple[str, Means, type]]:
    for field in fields(record):
        means = next((note for note in field.notes if isinstance(note, Means)), None)
        for index in np.ndindex(field.shape):
            labels = [str(i) for i in index]
            if means and means.labels:
                labels[-1] = means.labels[index[-1]]
            name = prefix + field.name + "".join(f"[{label}]" for label in labels)
            if isinstance(field.element, RecordType):
                yield from _leaves(field.element, f"{name}.")
            elif means:
                yield name, means, field.element
            else:
                raise TypeError(f"{record.__name__}.{field.name} needs Means(...)")
