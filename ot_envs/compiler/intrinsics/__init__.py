"""Compiled forms of functions whose Python is slow under Numba, or does not compile at all.

Each function is written in plain Python where it is used, and marked `@compiled_as` one of these.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from numba import extending

F = TypeVar("F", bound=Callable[..., Any])


class Intrinsic(NamedTuple):
    result_type: Callable[..., Any]  # from the arguments' types
    lower: Callable[..., Any]  # writes LLVM's instructions at the call site
    argument_kinds: tuple[Any, ...]


def compiled_as(intrinsic: Intrinsic) -> Callable[[F], F]:
    """Compiled code gets the intrinsic in place of the function, which Python still calls."""

    def register(function: F) -> F:
        extending.type_callable(function)(lambda _: intrinsic.result_type)
        extending.lower_builtin(function, *intrinsic.argument_kinds)(intrinsic.lower)
        return function

    return register
