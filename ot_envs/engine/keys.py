"""Information-state keys: for each seat, a running hash of all that it has seen and done.

The hash takes in the seat's own actions, the events that it is told of, and its view whenever that
changes. A move that shows the seat nothing leaves its key alone, so keys do not count hidden moves.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import Record, wide
from ot_envs.core.spec import NONE
from ot_envs.core.streams import stream
from ot_envs.core.table import EVENT_BYTES, Event

from .batch import Batch
from .kernels import Ints, Masks, Records

Keys = NDArray[np.uint64]

DEAL = -1  # in place of an action
_DEALT, _ACTED, _TOLD, _SHOWN = range(4)  # tags, so that no action hashes like an event


class Entry(NamedTuple):
    """One move of a game's history. Hot code builds it as a plain tuple."""

    action: int
    events: bytes
    slot: bytes | None = None  # after the move, if playing the action again would not give it


class Recall(Record):
    """What one seat remembers of one game."""

    key: Annotated[int, np.uint64]
    last_view: Annotated[int, np.uint64]  # a hash of the view that last went into the key


def no_recall(batch: Batch) -> Records:
    """Rows by seats."""
    return np.zeros((len(batch.slots), len(batch.config.seats)), Recall.dtype)


def remember(
    recall: Records, owners: Ints, movers: Ints, moves: Sequence[Entry], after: Batch, rows: Ints
) -> None:
    """Take in some moves. Move i is of game `owners[i]`, and left it as `after` has `rows[i]`."""
    if not moves:
        return
    actions = np.array([move[0] for move in moves], np.int64)
    events = np.frombuffer(b"".join([move[1] for move in moves]), Event.dtype)
    ends = np.cumsum([len(move[1]) // EVENT_BYTES for move in moves], dtype=np.int64)
    position = after.legal[rows], after.to_move[rows], after.winners[rows]
    for seat in range(recall.shape[1]):
        seen = after.observe(rows, seat).view(np.uint32)
        if after.config.planes:
            seen = np.hstack([seen, _words(after.planes(rows, seat))])
        _FOLD.run(recall, seat, owners, movers, actions, events, ends, seen, *position)


def _words(planes: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """Four cells to a word, which is quicker to hash."""
    cells = planes.reshape(len(planes), -1)
    return np.pad(cells, [(0, 0), (0, -cells.shape[1] % 4)]).view(np.uint32)


def forget_others(recall: Records, seats: Ints, worlds: Batch) -> None:
    """After a resample for `seats`, the other seats' keys start afresh from the new worlds.

    Their old keys would tell of the secrets that were just redrawn.
    """
    if recall.shape[1] == 1:
        return
    others = np.arange(recall.shape[1]) != seats[:, None]
    fresh = stream(recall["key"][worlds.rows, seats, None], np.arange(recall.shape[1]))
    recall["key"][others], recall["last_view"][others] = fresh[others], 0
    nobody = np.full(len(seats), NONE)
    remember(recall, worlds.rows, nobody, [Entry(0, b"")] * len(seats), worlds, worlds.rows)


def fold(
    recall: Records,
    seat: int,
    owners: Ints,
    movers: Ints,
    actions: Ints,
    events: Records,
    ends: Ints,
    observations: NDArray[np.uint32],
    masks: Masks,
    to_move: Ints,
    winners: Ints,
) -> None:
    for i in range(len(owners)):
        mine = recall[owners[i], seat]
        if actions[i] == DEAL:
            mine.key, mine.last_view = _add(_add(np.uint64(0), _DEALT), seat), 0
        elif movers[i] == seat:
            mine.key = _add(_add(mine.key, _ACTED), actions[i])

        for index in range(ends[i - 1] if i else 0, ends[i]):
            event = events[index]
            if bits.has(wide(event.audience), seat):
                mine.key = _add(_add(mine.key, _TOLD), wide(event.kind))
                for value in range(len(event.values)):
                    mine.key = _add(mine.key, wide(event.values[value]))

        view = _add_row(_add(_add(np.uint64(0), to_move[i]), winners[i]), observations[i])
        if to_move[i] == seat:
            view = _add_row(view, masks[i])
        if view != mine.last_view:
            mine.key, mine.last_view = _add(mine.key ^ view, _SHOWN), view


@rule
def _add(key: Any, number: int) -> Any:
    return stream(key, wide(number) & bits.first(32))


@rule
def _add_row(key: Any, row: NDArray[Any]) -> Any:
    """Most of a row is 0, so only the rest is hashed, with its positions."""
    for position in range(len(row)):
        if row[position]:
            key = stream(key, position << 32 | wide(row[position]))
    return _add(key, len(row))


_FOLD = Kernel("keys", fold)
