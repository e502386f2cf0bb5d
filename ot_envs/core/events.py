"""What the rules report, and how it becomes text. Reports are free when nobody listens."""

from collections.abc import Mapping, Sequence
from string import Formatter

from .jit import rule
from .table import EVENT_VALUES, MAX_EVENTS, Table

EVERYONE = -1
CHANCE = -1  # the kind of the engine's own event for each roll or draw: (deck, result)


class EventTable:
    """A game's events. Each is one line of text with a placeholder for each reported value.

    `{face}` prints a number. `{who:team}` prints that entry of the game's names for "team".
    """

    def __init__(self) -> None:
        self.templates: list[str] = []
        self.names: list[str] = []
        self.showing_dice: set[int] = set()

    def add(self, template: str, *, shows_dice: bool = False) -> int:
        """With `shows_dice`, the table shows every die that was rolled since the event before."""
        if sum(field is not None for _, field, _, _ in Formatter().parse(template)) > EVENT_VALUES:
            raise TypeError(f"an event holds at most {EVENT_VALUES} values: {template!r}")
        if shows_dice:
            self.showing_dice.add(len(self.templates))
        self.names.append(f"event_{len(self.templates)}")
        self.templates.append(template)
        return len(self.templates) - 1

    def name_after(self, constants: Mapping[str, object]) -> None:
        """For an export's host: name each event after the last constant that has its number."""
        named = {value: name.lower() for name, value in constants.items() if type(value) is int}
        self.names = [named.get(kind, name) for kind, name in enumerate(self.names)]

    def face_in(self, kind: int, values: Sequence[int]) -> int | None:
        """The value that the event calls `face`, which the table shows as a die."""
        fields = (field for _, field, _, _ in Formatter().parse(self.templates[kind]))
        return dict(zip(fields, values, strict=False)).get("face")

    def narrate(self, kind: int, values: Sequence[int], names: Mapping[str, Sequence[str]]) -> str:
        line = ""
        remaining = iter(values)
        for text, field, listing, _ in Formatter().parse(self.templates[kind]):
            line += text
            if field is not None:
                value = next(remaining)
                line += names[listing][value] if listing else str(value)
        return line


@rule
def report(
    table: Table, kind: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0
) -> None:
    """Tell every seat what happened."""
    if table.listening:
        _write(table, EVERYONE, kind, a, b, c, d, e)


@rule
def confide(
    table: Table, seat: int, kind: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0
) -> None:
    """Tell one seat only."""
    if table.listening:
        _write(table, 1 << seat, kind, a, b, c, d, e)


@rule
def note_chance(table: Table, deck: int, result: int) -> None:
    if table.listening:
        _write(table, 0, CHANCE, deck, result, 0, 0, 0)


@rule
def _write(table: Table, audience: int, kind: int, a: int, b: int, c: int, d: int, e: int) -> None:
    if table.reported < MAX_EVENTS:
        event = table.events[table.reported]
        event.kind = kind
        event.audience = audience
        event.values[0] = a
        event.values[1] = b
        event.values[2] = c
        event.values[3] = d
        event.values[4] = e
        table.reported += 1
