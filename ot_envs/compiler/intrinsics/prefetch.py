"""The hint that asks the processor for memory ahead of time."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from . import Intrinsic


def _lower_prefetch_line(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer, flag = cgutils.voidptr_t, cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    to_write, into_every_cache, as_data = flag(1), flag(3), flag(1)
    address = builder.inttoptr(args[0], pointer)
    builder.call(prefetch, [address, to_write, into_every_cache, as_data])
    return context.get_dummy_value()


PREFETCH_LINE = Intrinsic(lambda address: numba.void, _lower_prefetch_line, (numba.types.Integer,))
