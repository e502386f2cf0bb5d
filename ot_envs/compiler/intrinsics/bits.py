"""Sets held in one integer: counting, picking and walking their members."""

from typing import Any

import numba
from llvmlite import ir
from numba import extending
from numba.core import cgutils, imputils

from . import Intrinsic

_SLOW_TO_DEPOSIT = ("bdver4", "znver1", "znver2")  # their `pdep` is a loop in microcode


def _lower_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(context.cast(builder, args[0], signature.args[0], numba.int64))


COUNT = Intrinsic(lambda bits: numba.int64, _lower_count, (numba.types.Integer,))


def _drop_lowest(bits: int, count: int) -> int:
    for _ in range(count):
        bits &= bits - 1
    return bits


def _lower_nth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Every draw comes here, and the loop's exit is a coin toss: x86 can do it without one."""
    _, processor, features = context.codegen().magic_tuple()
    if "+bmi2" not in features or processor in _SLOW_TO_DEPOSIT:
        rest = context.compile_internal(builder, _drop_lowest, signature, args)
        return builder.cttz(rest, cgutils.false_bit)
    bits, rank = (
        context.cast(builder, value, kind, numba.int64)
        for value, kind in zip(args, signature.args, strict=True)
    )
    kind = ir.FunctionType(bits.type, [bits.type] * 2)
    deposit = builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=kind)
    member = builder.call(deposit, [builder.shl(bits.type(1), rank), bits])
    return builder.cttz(member, cgutils.false_bit)


NTH = Intrinsic(
    lambda bits, rank: numba.int64, _lower_nth, (numba.types.Integer, numba.types.Integer)
)


# Compiled, the iterator is a pointer to the members that are still to come.

_INT = numba.int64


class _Members(numba.types.SimpleIteratorType):  # type: ignore[misc]
    pass


def _lower_members(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bits = context.cast(builder, args[0], signature.args[0], _INT)
    return builder.bitcast(cgutils.alloca_once_value(builder, bits), cgutils.voidptr_t)


def _lower_next(context: Any, builder: Any, _: Any, args: Any, result: Any) -> None:
    pointer = builder.bitcast(args[0], context.get_value_type(_INT).as_pointer())
    bits = builder.load(pointer)
    result.set_valid(cgutils.is_not_null(builder, bits))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), pointer)


extending.register_model(_Members)(extending.models.OpaqueModel)
extending.lower_builtin("iternext", _Members)(
    imputils.iternext_impl(imputils.RefType.UNTRACKED)(_lower_next)
)
MEMBERS = Intrinsic(lambda bits: _Members("members", _INT), _lower_members, (numba.types.Integer,))
