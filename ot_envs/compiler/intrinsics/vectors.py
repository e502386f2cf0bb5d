"""Whole rows at once, for any processor: LLVM splits a vector that is wider than the machine's."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from . import Intrinsic

_WORD_BITS = 64
_LANES = 16  # in any other vector


def _lower_where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    casts = zip(args, signature.args, [numba.boolean, numba.int64, numba.int64], strict=True)
    chosen = builder.select(*(context.cast(builder, *cast) for cast in casts))
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _lower_to_flags(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bits = context.cast(builder, args[0], signature.args[0], numba.int64)
    for at, width in _stretches(min(signature.args[1].nitems, _WORD_BITS), _WORD_BITS):
        some = builder.trunc(builder.lshr(bits, bits.type(at.constant)), ir.IntType(width))
        flags = _vector(context, builder, signature.args[1], args[1], at, width)
        lanes = builder.bitcast(some, ir.VectorType(cgutils.bool_t, width))
        builder.store(builder.zext(lanes, flags.type.pointee), flags, align=1)
    return context.get_dummy_value()


def _lower_from_flags(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, start = args
    flags = builder.load(
        _vector(context, builder, signature.args[0], array, start, _WORD_BITS), align=1
    )
    return builder.bitcast(
        builder.icmp_unsigned("!=", flags, flags.type(None)), ir.IntType(_WORD_BITS)
    )


def _lower_copy_flags(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    arrays = zip(signature.args, args, strict=True)
    flags, out = (context.make_array(kind)(context, builder, array).data for kind, array in arrays)
    cgutils.raw_memcpy(builder, out, flags, cgutils.intp_t(signature.args[0].nitems), 1)
    return context.get_dummy_value()


def _lower_multiply(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    for at, width in _stretches(signature.args[0].nitems):
        numbers, out = (
            _vector(context, builder, signature.args[i], args[i], at, width) for i in (0, 2)
        )
        lanes = out.type.pointee
        factor = repeat(builder, args[1], lanes)
        product = builder.mul(builder.sext(builder.load(numbers, align=1), lanes), factor)
        builder.store(product, out, align=1)
    return context.get_dummy_value()


def _lower_normalise(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    for at, width in _stretches(signature.args[0].nitems):
        arrays = zip(signature.args, args, strict=True)
        *inputs, out = (_vector(context, builder, kind, array, at, width) for kind, array in arrays)
        value, factor, low = (builder.load(pointer, align=1) for pointer in inputs)
        if value.type != factor.type:
            value = builder.sitofp(value, factor.type)
        value, one = builder.fmul(value, factor), factor.type([1.0] * width)
        value = builder.select(builder.fcmp_ordered(">", value, low), value, low)
        value = builder.select(builder.fcmp_ordered("<", value, one), value, one)
        builder.store(value, out, align=1)
    return context.get_dummy_value()


def repeat(builder: Any, number: Any, vector: Any) -> Any:
    """A vector with the number's low bits in every lane."""
    low = builder.trunc(number, vector.element)
    first = builder.insert_element(vector(None), low, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))


def _stretches(size: int, widest: int = _LANES) -> list[tuple[Any, int]]:
    """Where each vector of a row starts, and its width: a power of two, or LLVM may abort.

    The last overlaps the one before it, which leaves no tail to do one by one.
    """
    width = min(1 << size.bit_length() - 1, widest)
    return [(cgutils.intp_t(min(start, size - width)), width) for start in range(0, size, width)]


def _vector(context: Any, builder: Any, kind: Any, array: Any, start: Any, size: int) -> Any:
    """A pointer to `size` elements of a contiguous array."""
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    vector = ir.VectorType(context.get_data_type(kind.dtype), size)
    return builder.bitcast(first, vector.as_pointer())


_ANY, _ROW, _FIELD = numba.types.Any, numba.types.Array, numba.types.NestedArray
WHERE = Intrinsic(lambda condition, a, b: numba.int64, _lower_where, (_ANY, _ANY, _ANY))
TO_FLAGS = Intrinsic(lambda bits, flags: numba.void, _lower_to_flags, (numba.types.Integer, _FIELD))
FROM_FLAGS = Intrinsic(lambda flags, start: numba.int64, _lower_from_flags, (_ROW, numba.int64))
COPY_FLAGS = Intrinsic(lambda flags, out: numba.void, _lower_copy_flags, (_FIELD, _ROW))
MULTIPLY = Intrinsic(lambda a, b, c: numba.void, _lower_multiply, (_FIELD, numba.int64, _FIELD))
NORMALISE = Intrinsic(lambda a, b, c, d: numba.void, _lower_normalise, (_FIELD, _ROW, _ROW, _ROW))
