"""What the package raises, and how it words a refusal."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import category

_LONGEST_QUOTE = 400
_JOINERS = "\u200c\u200d"  # invisible, but Persian and emoji need them


class InputError(ValueError):
    """A bad option, name, action or file. The message is one line, and nothing has changed.

    Example:
        >>> ot_envs.new_game("hvt", difficulty="hardd")
        Traceback (most recent call last):
        ot_envs.errors.InputError: hvt options: unknown difficulty 'hardd' (did you mean 'hard'?)...
    """

    def __init__(self, message: str = "") -> None:
        super().__init__(inert(message))  # it may quote somebody's file


class IllegalActionWarning(UserWarning):
    """An environment was sent a masked action, and treated it as a forfeit.

    Example:
        >>> import warnings
        >>> warnings.simplefilter("error", ot_envs.IllegalActionWarning)  # doctest: +SKIP
    """


def inert(line: str) -> str:
    """With each control character spelt out, so that none reaches a terminal."""
    spaced = (" " if category(c) == "Zs" else c for c in line)  # a no-break space is harmless
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in spaced)


def quoted(value: object) -> str:
    """Its `repr`, cut short if it would flood a message."""
    text = " ".join(line.strip() for line in repr(value).splitlines())  # an array's has several
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def unknown(what: str, value: object, choices: Iterable[object]) -> InputError:
    """The refusal of a value that is not among the choices."""
    names = [str(choice) for choice in choices]
    by_lower_case = {name.lower(): name for name in names}
    close = get_close_matches(str(value).lower(), by_lower_case, n=1)
    hint = f" (did you mean {by_lower_case[close[0]]!r}?)" if close else ""
    return InputError(f"unknown {what} {quoted(value)}{hint}; choose from: {', '.join(names)}")
