"""Encoders: how a network reads `game.entities` so that their order makes no difference.

One layer turns each entity of a kind into an embedding. The hidden layers read the embeddings' sum,
and an action is scored by the embedding of the entity that it names.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from ot_envs.config.models import Model
from ot_envs.config.names import find_name
from ot_envs.engine.config import Config
from ot_envs.engine.entities import Entities
from ot_envs.engine.kernels import Flags, Ints

from .layout import Layout
from .pointers import Pointer


class RowPointer(Model):
    """Each action gains the dot product of one query with the embedding of its row."""

    actions: tuple[NonNegativeInt, ...] = Field(min_length=1)
    rows: tuple[NonNegativeInt, ...]


class Encoder(Model):
    kind: str
    # For each entity, the positions of its features in the observation.
    features: tuple[tuple[NonNegativeInt, ...], ...] = Field(min_length=1)
    width: PositiveInt  # of an embedding
    pointers: tuple[RowPointer, ...] = ()
    fixed_rows: bool = False  # if so, each row's actions also have scores of their own

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if {len(row) for row in self.features} != {self.columns} or not self.columns:
            raise ValueError(f"the {self.kind} must have equally many features")
        for actions, rows in ((each.actions, each.rows) for each in self.pointers):
            if not len(set(actions)) == len(actions) == len(rows) or max(rows) >= self.rows:
                raise ValueError(f"a pointer must give each of its actions one of the {self.kind}")
        return self

    @property
    def rows(self) -> int:
        return len(self.features)

    @property
    def columns(self) -> int:
        return len(self.features[0])


def find_encoders(config: Config, width: int, kinds: Sequence[str] | None) -> tuple[Encoder, ...]:
    """By default, one for each kind of entity whose rows are a set."""
    names = list(config.entities)
    wanted = [names[find_name("entity", kind, names, partial=False)] for kind in kinds or ()]
    return tuple(
        Encoder(
            kind=kind,
            features=_order_free(config, entities).tolist(),
            width=width,
            pointers=tuple(_row_pointers(entities, config.rules.actions.verbs)),
            fixed_rows=entities.fixed_rows,
        )
        for kind, entities in config.entities.items()
        if (not entities.fixed_rows if kinds is None else kind in wanted)
    )


def plain_pointers(config: Config, encoders: Sequence[Encoder]) -> Iterator[Pointer]:
    """For the entities with no encoder: each block of their actions is scored by their features."""
    embedded = {encoder.kind for encoder in encoders}
    for kind, entities in config.entities.items():
        for actions in () if kind in embedded else entities.actions.values():
            features = _order_free(config, entities)[actions >= 0]
            if (np.diff(actions[: len(features)]) == 1).all():
                yield Pointer(first_action=actions[0], features=features.tolist())


def read_directly(config: Config, layout: Layout, encoders: Sequence[Encoder]) -> Ints:
    """The features that the hidden layers read beside the encoders' sums."""
    unread = _pack_ordered(config)
    for encoder in encoders:
        unread[np.array(encoder.features)] = True
    return np.flatnonzero(~unread[: len(layout.features)])


def _pack_ordered(config: Config) -> Flags:
    arrays = config.rules.pack_ordered
    return np.array([name.partition("[")[0] in arrays for name in config.features])


def _order_free(config: Config, entities: Entities) -> Ints:
    return entities.features[:, ~_pack_ordered(config)[entities.features[0]]]


def _row_pointers(entities: Entities, verbs: Sequence[int]) -> Iterator[RowPointer]:
    """One for each verb, or two where its actions name two entities, as a heal does."""
    pointers: list[dict[int, int]] = []  # each action's row
    for actions in entities.actions.values():
        rows = {action: row for row, action in enumerate(actions.tolist()) if action >= 0}
        for known in pointers:
            if verbs[min(known)] == verbs[min(rows)] and known.keys().isdisjoint(rows):
                known |= rows
                break
        else:
            pointers.append(rows)
    return (RowPointer(actions=tuple(rows), rows=tuple(rows.values())) for rows in pointers)
