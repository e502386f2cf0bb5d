"""Checking the arrays that users pass. Kernels check no bounds, so none gets one unchecked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.errors import InputError

from .kernels import Ints


def as_array(what: str, given: Any) -> NDArray[Any]:
    """From a list, or from a NumPy array or torch tensor on any device."""
    try:
        return np.asarray(given.numpy(force=True) if hasattr(given, "detach") else given)
    except (TypeError, ValueError):
        raise InputError(f"{what}s must form an array of numbers, with no ragged rows") from None


def whole_numbers(what: str, given: Any, count: int) -> NDArray[np.integer[Any]]:
    """One for each of `count` games."""
    array = as_array(what, given)
    if array.size != count or (count and array.dtype.kind not in "iu"):
        raise InputError(
            f"expected one whole-number {what} for each of {count} games, "
            f"not {array.dtype} values of shape {array.shape}"
        )
    return array.reshape(count)


def check_actions(actions: Any, count: int, size: int) -> Ints:
    """`count` actions from a table of `size`, as a fresh array that a kernel can trust."""
    checked = whole_numbers("action", actions, count).astype(np.int64)
    # A negative number wraps around to a huge one.
    if count and not 0 <= (worst := checked.item(checked.view(np.uint64).argmax())) < size:
        raise InputError(f"action {worst} is not from 0 to {size - 1}")
    return checked


def check_rows(rows: Any, count: int) -> Ints:
    """Row numbers among `count`, from numbers or from a boolean for each row."""
    given = as_array("row", rows)
    if given.dtype == np.bool_ and given.shape == (count,):
        return np.flatnonzero(given)
    if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
        raise InputError(
            f"rows are a list of whole numbers, or {count} booleans, "
            f"not {given.dtype} values of shape {given.shape}"
        )
    for row in (given.min(), given.max()) if given.size else ():
        if not -count <= int(row) < count:
            raise InputError(f"there is no row {row} among {count} games")
    checked = given.astype(np.int64)
    checked[checked < 0] += count
    return checked
