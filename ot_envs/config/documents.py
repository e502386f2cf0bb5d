"""A TOML file's values, and the line that each was written on."""

import re
import tomllib
from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import Any

from .names import words

Place = tuple[str | int, ...]  # the keys and indices that lead to a value

MAX_DEPTH = 32

# A string need not be closed, so that no search starts again inside one.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?+' + r"|'[^'\n]*+'?+"
_LONG_STRING = r'"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|\Z)' + r"|'''[\s\S]*?(?:'{3,5}|\Z)"
_TOKEN = re.compile(rf"{_LONG_STRING}|{_STRING}|#.*|[][{{}}\n\xa0]")
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+){{{MAX_DEPTH}}}")
_CLOSERS = {"[": "]", "{": "}"}

_values_of = lru_cache(maxsize=32)(tomllib.loads)  # searches in one file try the same cuts


class Document(dict[str, Any]):
    """Raises what `tomllib` does, and RecursionError past `MAX_DEPTH`."""

    def __init__(self, text: str) -> None:
        if _DEEP_KEY.search(text):  # tomllib's time and memory grow with the square of its length
            raise RecursionError
        # Text from a web page has no-break spaces between its keys and values.
        self._text = _TOKEN.sub(lambda token: " " if token[0] == "\xa0" else token[0], text + "\n")
        super().__init__(tomllib.loads(self._text))
        _check_depth(self, 0)

    def line_of(self, place: Place) -> int | None:
        """Where that value starts or, if it is missing, the table that lacks it.

        `tomllib` keeps no positions, so this looks for the shortest start of the file that has it.
        """
        if not (steps := _steps_found(self, place)):
            return None

        def has_it(cut: tuple[int, str]) -> bool:
            end, closers = cut
            return _steps_found(_values_of(self._text[:end] + closers), place) == steps

        end, _ = self._cuts[bisect_left(self._cuts, True, key=has_it)]
        return self._text.count("\n", 0, end)

    @cached_property
    def _cuts(self) -> list[tuple[int, str]]:
        """The end of each line, with the brackets that would finish the file there."""
        cuts, closers = [], ""
        for token in _TOKEN.finditer(self._text):
            if token[0] == "\n":
                cuts.append((token.end(), closers))
            elif token[0] in _CLOSERS:
                closers = _CLOSERS[token[0]] + closers
            elif token[0] in _CLOSERS.values():
                closers = closers[1:]
        return cuts


def _check_depth(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise RecursionError
        for part in value.values() if isinstance(value, dict) else value:
            _check_depth(part, depth + 1)


def _steps_found(value: Any, place: Place) -> int:
    for found, step in enumerate(place):
        if isinstance(value, dict):
            parts = [part for key, part in value.items() if words(key) == words(str(step))]
        else:
            parts = value[step:] if isinstance(value, list) and isinstance(step, int) else []
        if not parts:
            return found
        value = parts[0]
    return len(place)
