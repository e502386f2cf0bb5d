"""Sets of small numbers (0 to 62) held in one integer: decks, hands, seats."""

from collections.abc import Iterable, Iterator
from typing import Any

import numba
from llvmlite import ir
from numba import extending
from numba.core import cgutils, imputils

from .jit import builtin, rule

MAX_MEMBERS = 63

_SLOW_TO_DEPOSIT = ("bdver4", "znver1", "znver2")  # their `pdep` is a loop in microcode


def of(members: Iterable[int]) -> int:
    """For preparing a set-up: it does not compile."""
    return sum({1 << member for member in members})


def count(bits: int) -> int:
    return int(bits).bit_count()


def _lower_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(context.cast(builder, args[0], signature.args[0], numba.int64))


builtin(count, lambda bits: numba.int64, _lower_count, numba.types.Integer)


@rule
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


@rule
def first(size: int) -> int:
    """The set of 0 to `size` - 1."""
    return ~(-1 << size)


@rule
def lowest(bits: int) -> int:
    """The smallest member."""
    return count(~bits & (bits - 1))


def nth(bits: int, rank: int) -> int:
    """The member with `rank` smaller ones before it."""
    for _ in range(rank):
        bits &= bits - 1
    return lowest(bits)


def _lower_nth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Every draw comes here, and the loop's exit is a coin toss: x86 can do it without one."""
    _, processor, features = context.codegen().magic_tuple()
    if "+bmi2" not in features or processor in _SLOW_TO_DEPOSIT:
        return context.compile_internal(builder, nth, signature, args)
    bits, rank = (
        context.cast(builder, value, kind, numba.int64)
        for value, kind in zip(args, signature.args, strict=True)
    )
    kind = ir.FunctionType(bits.type, [bits.type] * 2)
    deposit = builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=kind)
    member = builder.call(deposit, [builder.shl(bits.type(1), rank), bits])
    return builder.cttz(member, cgutils.false_bit)


builtin(nth, lambda bits, rank: numba.int64, _lower_nth, numba.types.Integer, numba.types.Integer)


def members(bits: int) -> Iterator[int]:
    """Each member of the set, smallest first. It works in a compiled `for` too."""
    return (member for member in range(int(bits).bit_length()) if bits >> member & 1)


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
builtin(members, lambda bits: _Members("members", _INT), _lower_members, numba.types.Integer)
