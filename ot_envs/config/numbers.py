"""Numbers as users pass them: Python's, NumPy's or torch's."""

from typing import Any

from ot_envs.errors import InputError, quoted


def plain_number(value: Any) -> Any:
    """A NumPy or torch scalar as Python's own. Anything else is returned as it is."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def whole_number(what: str, value: Any, low: int, high: int | None = None) -> int:
    """The value as an `int` from `low` to `high`, or an `InputError` that names `what`."""
    number = plain_number(value)
    whole = isinstance(number, int) and not isinstance(number, bool)
    if not whole or number < low or (high is not None and number > high):
        span = f"from {low:,} up" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{what} is a whole number {span}, not {quoted(value)}")
    return int(number)
