"""Marking the functions that are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from ot_envs.compiler.pipeline import make_callable

F = TypeVar("F", bound=Callable[..., Any])


def rule(function: F) -> F:
    """Let compiled code call this function. Called from Python, it stays plain Python."""
    make_callable(function, inline=False)
    return function


def inlined(function: F) -> F:
    """A `rule` that is pasted into its callers: for hot code with few of them."""
    make_callable(function, inline=True)
    return function
