"""A game's action table: blocks of actions, each a verb with its arguments."""

from collections.abc import Iterable

from .bits import members
from .jit import rule
from .records import Array

Mask = Array[bool]


@rule
def allow(mask: Mask, verb: int, arguments: int) -> None:
    """Make a verb legal with each of a set of arguments."""
    for argument in members(arguments):
        mask[verb + argument] = True


class ActionTable:
    """Numbers a game's actions. A verb is the number of its block's first action.

    With `DEPLOY = ACTIONS.add("deploy", range(4))`, rules allow `mask[DEPLOY + slot]`, and
    `step` is handed `verb == DEPLOY` and `argument == slot`.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.verbs: list[int] = []

    def add(self, verb: str, arguments: Iterable[object] | None = None) -> int:
        first = len(self.names)
        self.names += [verb] if arguments is None else [f"{verb}_{a}" for a in arguments]
        self.verbs += [first] * (len(self.names) - first)
        return first

    def __len__(self) -> int:
        return len(self.names)
