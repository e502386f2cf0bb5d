"""Reading back what happened in one game: its narration, and its moves with their dice."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ot_envs.core.dice import DIE
from ot_envs.core.events import CHANCE
from ot_envs.core.table import MAX_EVENTS, Event
from ot_envs.errors import InputError

from .keys import DEAL
from .single import Single


class Move(NamedTuple):
    action: str | None  # None for the deal
    dice: list[int | str]


class Line(NamedTuple):
    """One event, in words."""

    text: str
    audience: int  # the seats that see it, as bits
    face: int | None  # the one die that its text gives
    handful: list[int]  # the dice that its text only sums up
    chances: int  # how many rolls and draws of its move came before it


def length(batch: Single) -> int:
    """The moves so far, counting the deal."""
    return len(batch.history)


def narrate(batch: Single, seat: int | None, start: int = 0) -> Iterator[str]:
    """What that seat saw happen from move `start` on; with None, what any seat saw."""
    names = _names(batch)
    for _, events in _read(batch, start):
        for kind, audience, values in events:
            if kind != CHANCE and (seat is None or audience >> seat & 1):
                yield batch.config.rules.events.narrate(kind, values.tolist(), names)
        if len(events) == MAX_EVENTS:
            yield f"(the log keeps only the first {MAX_EVENTS} events of a move)"


def last_lines(batch: Single) -> list[Line]:
    """Of the last move, or of the deal."""
    names, table, lines = _names(batch), batch.config.rules.events, []
    ((_, events),), rolled, chances = _read(batch, -1), [], 0
    for kind, audience, array in events:
        values = array.tolist()
        if kind == CHANCE:
            rolled += [values[1] + 1] * (values[0] == DIE)
            chances += 1
        else:
            dice = table.face_in(kind, values), rolled * (kind in table.showing_dice)
            lines.append(Line(table.narrate(kind, values, names), audience, *dice, chances))
            rolled = []
    return lines


def moves(batch: Single, start: int = 0) -> Iterator[Move]:
    """The deal and each move, in the form that `new_game` and `Game.apply` take."""
    names, decks = _names(batch), batch.config.rules.decks
    for action, events in _read(batch, start):
        if len(events) == MAX_EVENTS:
            raise InputError(f"a move of this game outran the log's {MAX_EVENTS} events")
        chances = [values[:2].tolist() for kind, _, values in events if kind == CHANCE]
        dice = [n + 1 if deck == DIE else names[decks[deck]][n] for deck, n in chances]
        yield Move(None if action == DEAL else batch.config.actions[action], dice)


def _names(batch: Single) -> Mapping[str, Sequence[str]]:
    return batch.config.rules.names(batch.config.scene(batch.states[0]))


def _read(batch: Single, start: int = 0) -> Iterator[tuple[int, list[Any]]]:
    for action, raw, _ in batch.history[start:]:
        yield action, np.frombuffer(raw, Event.dtype).tolist()
