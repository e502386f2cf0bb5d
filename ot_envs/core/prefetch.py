"""Asking the processor for memory ahead of time."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from .jit import builtin, inlined

CACHE_LINE, _MOST_PREFETCHED = 64, 6656  # bytes; a move leaves most of a larger state alone


@inlined
def prefetch(array: NDArray[Any], row: int, size: int) -> None:
    """A large batch does not fit the nearest caches: send for a row before it is needed.

    Given as a constant, a row's `size` in bytes lets the loop be unrolled.
    """
    for offset in range(0, min(size, _MOST_PREFETCHED), CACHE_LINE):
        _prefetch_line(array.ctypes.data + row * size + offset)


def _prefetch_line(address: int) -> None:
    """Only a hint to the processor, and so nothing in plain Python."""


def _lower_prefetch_line(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer, flag = cgutils.voidptr_t, cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    to_write, into_every_cache, as_data = flag(1), flag(3), flag(1)
    address = builder.inttoptr(args[0], pointer)
    builder.call(prefetch, [address, to_write, into_every_cache, as_data])
    return context.get_dummy_value()


builtin(_prefetch_line, lambda address: numba.void, _lower_prefetch_line, numba.types.Integer)
