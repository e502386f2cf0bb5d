"""The observation's layout, derived from the record that a game's `observe` fills in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .records import RecordType, fields


@dataclass(frozen=True)
class Means:
    """Annotates a float field of an observation record.

    Rules write the plain number. The engine divides it by `scale` and clips it to 0..1, or to
    -1..1 if `signed`. `labels` names the entries of an array.
    """

    description: str
    scale: float = 1
    signed: bool = False
    labels: Sequence[str] = ()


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
        for position, (name, means) in enumerate(_leaves(observation, ""))
    }


def _leaves(record: type, prefix: str) -> Iterator[tuple[str, Means]]:
    for field in fields(record):
        means = next((note for note in field.notes if isinstance(note, Means)), None)
        for index in np.ndindex(field.shape):
            labels = [str(i) for i in index]
            if means and means.labels:
                labels[-1] = means.labels[index[-1]]
            name = prefix + field.name + "".join(f"[{label}]" for label in labels)
            if isinstance(field.element, RecordType):
                yield from _leaves(field.element, f"{name}.")
            elif means and field.element is np.float32:
                yield name, means
            else:
                raise TypeError(f"{record.__name__}.{field.name} must be a float with Means(...)")
