"""Fixed-size records, declared as annotated classes.

    class Squad(Record):
        alert: int
        units: Annotated[Array[Unit], 4]
        walls: Annotated[Grid[Int8], 36, 36]

A class is never instantiated. It gives mypy the field names and NumPy a dtype, and the values
that rules handle are `Struct`s of that dtype.
"""

from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import (
    Annotated,
    Any,
    NamedTuple,
    Protocol,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.intrinsics import compiled_as
from ot_envs.compiler.intrinsics import records as intrinsics

T = TypeVar("T")
R = TypeVar("R", bound="Record")

# For large arrays only. Plain Python wraps their arithmetic: read them through `wide`.
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]

# An `int` is as wide as Numba's own, so that a rule is compiled for one signature only.
_SCALARS: dict[object, type] = {int: np.int64, bool: np.bool_, float: np.float32}


class Array(Protocol[T]):
    """A field of fixed length."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Grid(Protocol[T]):
    """A field with rows and columns."""

    @overload
    def __getitem__(self, row: int, /) -> Array[T]: ...
    @overload
    def __getitem__(self, cell: tuple[int, int], /) -> T: ...
    def __setitem__(self, cell: tuple[int, int], value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Field(NamedTuple):
    name: str
    element: Any  # a NumPy scalar type or a Record class
    shape: tuple[int, ...]
    notes: tuple[object, ...]  # the rest of its `Annotated` metadata


class Struct(np.void):  # type: ignore[misc]
    """A record's value, with its fields as attributes.

    `np.record` looks each one up in Python, which took most of the time of uncompiled rules.
    """

    __slots__ = ()
    __setattr__ = np.void.__setitem__


class RecordType(type):
    dtype: np.dtype[Any]

    def __init__(cls, *args: Any) -> None:
        super().__init__(*args)
        cls.dtype = _record_dtype(fields(cls))
        for field in fields(cls):
            setattr(Struct, field.name, property(itemgetter(field.name)))


intrinsics.type_by_dtype(RecordType)


def _record_dtype(members: list[Field]) -> np.dtype[Any]:
    # NumPy forgets a `Struct`'s alignment, so the offsets come from a plain twin.
    twin: Any = _plain_dtype(members)
    layout: Any = {
        "names": [f.name for f in members],
        "formats": [(_dtype_of(f.element), f.shape) for f in members],
        "offsets": [twin.fields[f.name][1] for f in members],
        "itemsize": twin.itemsize,
    }
    return np.dtype((Struct, np.dtype(layout)))


def _dtype_of(element: Any) -> Any:
    return element.dtype if isinstance(element, RecordType) else element


def _plain_dtype(members: list[Field]) -> np.dtype[Any]:
    def plain(element: Any) -> Any:
        return _plain_dtype(fields(element)) if isinstance(element, RecordType) else element

    return np.dtype([(f.name, plain(f.element), f.shape) for f in members], align=True)


@cache
def fields(record: type) -> list[Field]:
    """A record class's fields, inherited ones first."""
    found = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if hasattr(np.void, name):
            raise TypeError(f"{record.__name__}.{name} would be hidden by np.void.{name}")
        found.append(_field(name, hint))
    return found


def _field(name: str, hint: Any) -> Field:
    base, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if get_origin(base) in (Array, Grid):
        shape = tuple(note for note in notes if isinstance(note, int))
        if len(shape) != (1 if get_origin(base) is Array else 2):
            raise TypeError(f"{name} needs its size, as in Annotated[Array[int], 4]")
        return Field(name, _field(name, get_args(base)[0]).element, shape, tuple(notes))
    narrow = [note for note in notes if isinstance(note, type)]
    return Field(name, narrow[0] if narrow else _SCALARS.get(base, base), (), tuple(notes))


class Record(metaclass=RecordType):
    """The base of every record class."""


def make_record(name: str, **annotations: object) -> type[Any]:
    """A record class whose fields are known only at run time."""
    return RecordType(name, (Record,), {"__annotations__": annotations})


def offset(record: type[Record], field: str) -> int:
    """Where a field starts, in bytes."""
    return int(cast(Any, record.dtype.fields)[field][1])


def zeros(record: type[Record], count: int = 1) -> NDArray[Any]:
    return np.zeros(count, record.dtype)


def _bytes(record: Any) -> NDArray[np.uint8]:
    return np.asarray(record).reshape(1).view(np.uint8)


@compiled_as(intrinsics.SCRATCH)
def scratch(record: type[R]) -> R:
    """A zeroed record for working memory. Compiled, it is on the stack: never return it."""
    return cast(R, zeros(record)[0])


@compiled_as(intrinsics.CLEAR)
def clear(record: Record) -> None:
    """Zero every field."""
    _bytes(record)[:] = 0


@compiled_as(intrinsics.ASSIGN)
def assign(target: R, source: R) -> None:
    """Copy every field."""
    _bytes(target)[:] = _bytes(source)


@compiled_as(intrinsics.WIDE)
def wide(value: int) -> int:
    """A narrow integer or a boolean as a full `int`, the same compiled or not."""
    return int(value)
