"""What lies beside a game's state while its rules run: the dice and the log."""

import threading
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .records import Array, Int32, Record, zeros

MAX_SCRIPT = 1024
MAX_DECK = 256
MAX_EVENTS = 2048
EVENT_VALUES = 5


class Question(Record):
    """The first chance that a script had no answer for."""

    deck: int
    choices: int
    weights: Annotated[Array[int], MAX_DECK]  # unused for a die


class Event(Record):
    kind: Int32
    audience: Int32  # the seats that see it, as bits
    values: Annotated[Array[Int32], EVENT_VALUES]


EVENT_BYTES = Event.dtype.itemsize


class Table(Record):
    key: Annotated[int, np.uint64]
    rolled: int  # how far into the key's stream the game is

    scripted: bool
    script_length: int
    script_used: int
    script: Annotated[Array[Int32], MAX_SCRIPT]
    question: Question

    listening: bool
    reported: int
    events: Annotated[Array[Event], MAX_EVENTS]


class _Tables(threading.local):
    """Nothing on a table outlives a kernel call, so all of a thread's games share two."""

    def __init__(self) -> None:
        self.quiet: NDArray[Any] = zeros(Table)
        self.logged: NDArray[Any] = zeros(Table)
        self.logged["listening"] = True
        # With the bytes of its events, and their count: one look-up fetches all three.
        events = self.logged["events"][0].view(np.uint8).data
        self.log = self.logged, events, self.logged["reported"].data


TABLES = _Tables()
