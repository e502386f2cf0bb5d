"""Calling a kernel by its address. Named directly, it would be compiled again into its caller."""

from typing import Any

import numba
from numba.core import cgutils

from . import Intrinsic


def _lower_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kinds, convention = [numba.types.unliteral(t) for t in signature.args[1]], context.call_conv
    callee = builder.inttoptr(
        args[0], convention.get_function_type(numba.int64, kinds).as_pointer()
    )
    values = cgutils.unpack_tuple(builder, args[1])
    status, result = convention.call_function(builder, callee, numba.int64, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


CALL = Intrinsic(
    lambda address, arguments: numba.int64, _lower_call, (numba.int64, numba.types.BaseTuple)
)
