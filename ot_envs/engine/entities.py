"""The things that an observation lists, such as units, cards or places, and their actions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.core.actions import ActionTable
from ot_envs.core.features import EntityKind, Feature
from ot_envs.core.spec import NONE


class Entities(NamedTuple):
    """One kind of thing in the observation, as rows and columns.

    `observation[..., entities.features]` has a row for each thing, of shape (..., rows, columns).

    Attributes:
        rows: Each thing's label.
        columns: The name of each number that a thing has.
        features: Where each number lies in the observation. Shape (rows, columns).
        actions: By verb, the action that names each thing, or -1 if none does. Shape (rows,).
        fixed_rows: A row's number means something in itself, as a square of the board does. If
            not, the rows are a set, and their order is an accident of the pack or the deal.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    features: NDArray[np.int64]
    actions: Mapping[str, NDArray[np.int64]]
    fixed_rows: bool


def find_entities(kind: EntityKind, layout: Mapping[str, Feature], table: ActionTable) -> Entities:
    blocks = [_block(array, layout) for array in kind.arrays]
    if len({len(rows) for rows, _, _ in blocks}) != 1:
        raise TypeError(f"the observation's {', '.join(kind.arrays)} differ in length")
    rows = blocks[0][0]
    columns = tuple(column for _, columns, _ in blocks for column in columns)
    features = np.hstack([positions for _, _, positions in blocks])
    actions = {verb: _actions(given, len(rows), table) for verb, given in kind.actions.items()}
    for array in (features, *actions.values()):
        array.flags.writeable = False
    return Entities(rows, columns, features, actions, kind.fixed_rows)


def _block(
    array: str, layout: Mapping[str, Feature]
) -> tuple[tuple[str, ...], list[str], NDArray[np.int64]]:
    """One array of the observation: its rows' labels, its columns' names and their positions."""
    rows: dict[str, dict[str, int]] = {}
    for name, feature in layout.items():
        if name.startswith(f"{array}["):
            label, _, rest = name.removeprefix(f"{array}[").partition("]")
            column = rest[1:] if rest.startswith(".") else array.rpartition(".")[2] + rest
            rows.setdefault(label, {})[column] = feature.position
    if not rows:
        raise TypeError(f"the observation has no array {array!r}")
    positions = np.array([list(row.values()) for row in rows.values()], np.int64)
    return tuple(rows), list(next(iter(rows.values()))), positions


def _actions(given: int | Sequence[int], rows: int, table: ActionTable) -> NDArray[np.int64]:
    if isinstance(given, int):
        block = [action for action, verb in enumerate(table.verbs) if verb == table.verbs[given]]
        given = block[block.index(given) :][:rows]
    return np.array([*given, *[NONE] * (rows - len(given))], np.int64)
