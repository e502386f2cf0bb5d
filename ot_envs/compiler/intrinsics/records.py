"""Making, clearing and copying whole records, with no allocation."""

from typing import Any

import numba
from numba import extending
from numba.core import cgutils

from . import Intrinsic


def type_by_dtype(metaclass: type) -> None:
    """Let compiled code name the classes of this metaclass, each standing for its `dtype`."""
    extending.typeof_impl.register(metaclass)(_typeof_record_class)


def _typeof_record_class(cls: Any, _: object) -> Any:
    return numba.types.DType(numba.from_dtype(cls.dtype))


def _lower_scratch(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    # `cgutils.alloca_once` would also zero it with a store that LLVM expands byte by byte.
    with builder.goto_entry_block():
        pointer = builder.alloca(context.get_data_type(signature.return_type))
    pointer.align = 64
    _lower_clear(context, builder, numba.void(signature.return_type), [pointer])
    return pointer


def _lower_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


def _lower_assign(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


def _lower_wide(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.cast(builder, args[0], signature.args[0], numba.int64)


_RECORD, _ANY = numba.types.Record, numba.types.Any
SCRATCH = Intrinsic(lambda record: record.dtype, _lower_scratch, (numba.types.DType,))
CLEAR = Intrinsic(lambda record: numba.void, _lower_clear, (_RECORD,))
ASSIGN = Intrinsic(lambda a, b: numba.void if a == b else None, _lower_assign, (_RECORD, _RECORD))
WIDE = Intrinsic(lambda value: numba.int64, _lower_wide, (_ANY,))
