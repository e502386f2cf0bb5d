"""A hash of all that compiling a function reads: its code, and what that code names, and so on.

Comments, line numbers and whatever the function does not reach are no part of it.
"""

import hashlib
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from .pipeline import IS_INLINED


def fingerprint(function: Callable[..., Any]) -> str:
    walk = _Walk()
    walk.note(_compiler_source())
    walk.value(function, ())
    return walk.digest.hexdigest()


@cache
def _compiler_source() -> str:
    """The intrinsics and passes shape all code, though no rule names them."""
    folder = Path(__file__).parent
    sources = [folder / "pipeline.py", *sorted(folder.glob("intrinsics/*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


class _Walk:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self._order: dict[object, int] = {}

    def note(self, *facts: object) -> None:
        self.digest.update(repr(facts).encode())

    def value(self, value: Any, names: tuple[str, ...]) -> None:
        """`names` are those that the code at hand uses: any may be an attribute of the value."""
        if isinstance(value, FunctionType):
            self._function(value)
        elif isinstance(value, numba.core.dispatcher.Dispatcher):
            self.note(value.targetoptions)
            self._function(value.py_func)
        elif isinstance(value, ModuleType | type):
            self._namespace(value, names)
        elif isinstance(value, np.ndarray | np.void):
            self.note(value.dtype, value.shape)
            self.digest.update(value.tobytes())
        elif isinstance(value, tuple | frozenset):
            self.note(type(value).__name__, getattr(value, "_fields", None), len(value))
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self.value(item, names)
        elif isinstance(value, CodeType):
            self._code(value, None)
        elif hasattr(value, "__wrapped__"):
            self.value(value.__wrapped__, names)
        elif repr(value) == object.__repr__(value) and hasattr(value, "__dict__"):
            self.note(type(value).__qualname__, vars(value))
        else:
            self.note(value)  # an address in its `repr` only makes the cache miss

    def _first_visit(self, key: object) -> bool:
        first = key not in self._order
        self.note(self._order.setdefault(key, len(self._order)))
        return first

    def _function(self, function: FunctionType) -> None:
        if not self._first_visit(function):
            return
        self.note(function.__module__, function.__qualname__, IS_INLINED.get(function))
        if str(function.__module__).partition(".")[0] in ("numba", "numpy"):
            return  # their versions stand for them
        names = tuple(dict.fromkeys(_names_in(function.__code__)))
        self._code(function.__code__, function.__doc__)
        self.value(function.__defaults__, names)
        self.value(tuple(cell.cell_contents for cell in function.__closure__ or ()), names)
        for name in names:
            if name in function.__globals__:
                self.note(name)
                self.value(function.__globals__[name], names)

    def _code(self, code: CodeType, docstring: str | None) -> None:
        self.note(code.co_code, code.co_names, code.co_varnames, code.co_argcount)
        self.value(tuple("" if docstring and c is docstring else c for c in code.co_consts), ())

    def _namespace(self, namespace: ModuleType | type, names: tuple[str, ...]) -> None:
        if not self._first_visit((namespace, names)):
            return
        self.note(namespace.__name__)
        if isinstance(namespace, EnumType):
            self.note(dict(namespace.__members__))
        elif isinstance(namespace, type):  # compiled code knows a record or a named tuple by these
            self.note(getattr(namespace, "dtype", None), getattr(namespace, "_fields", None))
        elif namespace is not np:
            for name in names:
                if name in vars(namespace):
                    self.value(vars(namespace)[name], names)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
