"""What the package raises, and how it words a refusal."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 400


class InputError(ValueError):
    """A bad option, name, action or file. The message is one line, and nothing has changed.

    Example:
        >>> ot_envs.new_game("hvt", difficulty="hardd")
        Traceback (most recent call last):
        ot_envs.errors.InputError: hvt options: unknown difficulty 'hardd' (did you mean 'hard'?)...
    """


class IllegalActionWarning(UserWarning):
    """An environment was sent a masked action, and treated it as a forfeit.

    Example:
        >>> import warnings
        >>> warnings.simplefilter("error", ot_envs.IllegalActionWarning)  # doctest: +SKIP
    """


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
