"""How Python becomes machine code: `@rule` functions, and the cached kernels that call them."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba import extending
from numba.core import event
from numba.extending import register_jitable

from .indexing import Compiler

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime nothing is allocated and no reference is counted. Rules never divide
# by zero, so NumPy's error model only drops the test for it.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "pipeline_class": Compiler}


def rule(function: F) -> F:
    """Let kernels call this function. Called from Python, it stays plain Python."""
    return cast(F, register_jitable(**_OPTIONS, no_cfunc_wrapper=True)(function))


def inlined(function: F) -> F:
    """A `rule` that is pasted into its callers: for hot code with few of them."""
    return cast(F, register_jitable(**_OPTIONS, no_cfunc_wrapper=True, forceinline=True)(function))


def builtin(function: Any, result_type: Any, lower: Any, *argument_kinds: Any) -> None:
    """Teach Numba a function that has no Python it could compile."""
    extending.type_callable(function)(lambda _: result_type)
    extending.lower_builtin(function, *argument_kinds)(lower)


class Kernel:
    """A compiled entry point, cached on disk until any source that it may reach changes.

    `function` is cloned with `names` added to its globals, which lets one generic loop call each
    game's rules directly. Numba's cache notices neither a change in a callee nor the bounds-check
    flag, so both go into the clone's name: the callees must live in the folders of `function`,
    of this module, or of `reaches`.

    `run_again` skips Numba's look at the arguments' types, which takes longer than one move does.
    It is for callers that pass the same types every time, with every array contiguous.
    """

    def __init__(
        self,
        label: str,
        function: Callable[..., Any],
        names: Mapping[str, object] | None = None,
        reaches: Iterable[Callable[..., Any]] = (),
    ) -> None:
        self._label = f"{label} ({function.__name__})"
        folders = {Path(f.__code__.co_filename).parent for f in (rule, function, *reaches)}
        stamp = _digest(tuple(sorted(folders))) + "_checked" * bool(numba.config.BOUNDSCHECK)
        clone = FunctionType(function.__code__, {**function.__globals__, **(names or {})})
        clone.__qualname__ = f"{function.__name__}_{label.replace('-', '_')}_{stamp}"
        self._dispatcher = numba.njit(**_OPTIONS, nogil=True)(clone)
        self.run: Callable[..., Any] = self._run_first
        self.run_again: Callable[..., Any] = self._settle_types

    def _run_first(self, *args: object) -> Any:
        if not numba.config.DISABLE_JIT:
            with suppress(RuntimeError):  # no folder is writable: compile in every process
                self._dispatcher.enable_caching()
        with event.install_listener("numba:compile", _Announcer(self._label)):
            result = self._dispatcher(*args)
        self.run = self._dispatcher
        return result

    def _settle_types(self, *args: object) -> Any:
        result = self.run(*args)
        self.run_again = self.run
        if not numba.config.DISABLE_JIT:
            self.run_again = self._dispatcher.get_overload(tuple(map(numba.typeof, args)))
        return result


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait. Numba starts a compile event only when its cache misses."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._said = False

    def on_start(self, _: object) -> None:
        if not self._said:
            print(f"ot-envs: compiling {self._label} for first use", file=sys.stderr, flush=True)
        self._said = True

    def on_end(self, _: object) -> None:
        pass


@cache
def _digest(folders: tuple[Path, ...]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
