"""Kernels: the compiled entry points that Python calls, and that call the rules."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numba
from numba.core import event

from .cache import KernelCache
from .fingerprint import fingerprint
from .intrinsics import compiled_as
from .intrinsics.calls import CALL
from .pipeline import OPTIONS

COMPILING: set[str] = set()  # the kernels that some thread is compiling now


class Kernel:
    """A compiled function, cached on disk until any code or constant that it reaches changes.

    Its `function` is a clone with `names` added to its globals, which lets one generic loop call
    each game's rules directly.

    `run_again` skips Numba's look at the arguments' types, which takes longer than one move does.
    It is for callers that pass the same types every time, with every array contiguous.
    """

    def __init__(
        self, label: str, function: Callable[..., Any], names: Mapping[str, object] | None = None
    ) -> None:
        self._label = f"{label} ({function.__name__})"
        self.function = FunctionType(function.__code__, {**function.__globals__, **(names or {})})
        self.function.__qualname__ = re.sub(r"\W", "_", f"{function.__name__}_{label}")
        self._dispatcher = numba.njit(**OPTIONS, nogil=True)(self.function)
        self.run: Callable[..., Any] = self._run_first
        self.run_again: Callable[..., Any] = self._settle_types

    def address(self, *args: object) -> Any:
        """What `call` takes, to run this from another kernel on arguments of these types."""
        if numba.config.DISABLE_JIT:
            return self.function
        kinds = tuple(map(numba.typeof, args))
        with self._compiling():
            self._dispatcher.compile(kinds)
        compiled = self._dispatcher.overloads[kinds]
        return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)

    @contextmanager
    def _compiling(self) -> Iterator[None]:
        if not numba.config.DISABLE_JIT and not isinstance(self._dispatcher._cache, KernelCache):
            name = self.function.__qualname__
            self._dispatcher._cache = KernelCache(name, fingerprint(self.function))
        try:
            with event.install_listener("numba:compile", _Announcer(self._label)):
                yield
        finally:
            COMPILING.discard(self._label)

    def _run_first(self, *args: object) -> Any:
        with self._compiling():
            result = self._dispatcher(*args)
        self.run = self._dispatcher
        return result

    def _settle_types(self, *args: object) -> Any:
        result = self.run(*args)
        self.run_again = self.run
        if not numba.config.DISABLE_JIT:
            self.run_again = self._dispatcher.get_overload(tuple(map(numba.typeof, args)))
        return result


@compiled_as(CALL)
def call(address: Any, arguments: tuple[Any, ...]) -> Any:
    """Run the kernel at an `address`. It returns an int or nothing. No type is checked."""
    return address(*arguments)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait. Numba starts a compile event only when its cache misses."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._said = False

    def on_start(self, _: object) -> None:
        if not self._said:
            print(f"ot-envs: compiling {self._label} for first use", file=sys.stderr, flush=True)
            COMPILING.add(self._label)
        self._said = True

    def on_end(self, _: object) -> None:
        pass
