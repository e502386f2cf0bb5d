"""A network's inner loops, for any processor: LLVM splits each vector into the machine's own."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from . import Intrinsic

_FLOAT, _WORD = ir.FloatType(), ir.IntType(64)
_ARRAY, _INT = numba.types.Array, numba.types.Integer
_LANES = 16  # of a dot product


def _lower_nonzeros(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    floats, start = _unpack(context, builder, signature, args)
    some = _load(builder, floats, start, 64)
    return builder.bitcast(builder.fcmp_unordered("!=", some, some.type(None)), _WORD)


def add_rows(width: int) -> Intrinsic:
    """The sum stays in registers: 64 floats fill half of AVX2's."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        weights, first, rows, factors, count, floor, out, to = _unpack(
            context, builder, signature, args
        )
        total = cgutils.alloca_once_value(builder, _load(builder, weights, first, width))
        after_biases = builder.gep(weights, [builder.add(first, _WORD(width))])
        with cgutils.for_range(builder, count) as loop:
            row, factor = (
                builder.load(builder.gep(each, [loop.index])) for each in (rows, factors)
            )
            term = _load(builder, after_biases, builder.mul(row, _WORD(width)), width)
            _multiply_add(builder, term, _repeat(builder, factor, width), total)
        result, floor = builder.load(total), _repeat(builder, floor, width)
        result = builder.select(builder.fcmp_ordered(">", result, floor), result, floor)
        builder.store(result, _pointer(builder, out, to, width), align=4)
        return context.get_dummy_value()

    kinds = _ARRAY, _INT, _ARRAY, _ARRAY, _INT, numba.float32, _ARRAY, _INT
    return Intrinsic(lambda a, b, c, d, e, f, g, h: numba.void, lower, kinds)


def _lower_dot(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    left, i, right, j, size = _unpack(context, builder, signature, args)
    total = cgutils.alloca_once_value(builder, ir.VectorType(_FLOAT, _LANES)(None))
    with cgutils.for_range_slice(builder, _WORD(0), size, _WORD(_LANES)) as (at, _):
        a, b = (_load(builder, f, builder.add(at, k), _LANES) for f, k in ((left, i), (right, j)))
        _multiply_add(builder, a, b, total)
    sums = builder.load(total)
    while half := sums.type.count // 2:
        lanes = (ir.VectorType(cgutils.int32_t, half)([*range(k, k + half)]) for k in (0, half))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, each) for each in lanes))
    return builder.extract_element(sums, cgutils.int32_t(0))


def _unpack(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Each array as a pointer, and each integer as 64 bits."""

    def unpack(kind: Any, value: Any) -> Any:
        if isinstance(kind, _ARRAY):
            return context.make_array(kind)(context, builder, value).data
        return context.cast(builder, value, kind, numba.int64) if isinstance(kind, _INT) else value

    return list(map(unpack, signature.args, args))


def _pointer(builder: Any, floats: Any, start: Any, width: int) -> Any:
    return builder.bitcast(builder.gep(floats, [start]), ir.VectorType(_FLOAT, width).as_pointer())


def _load(builder: Any, floats: Any, start: Any, width: int) -> Any:
    return builder.load(_pointer(builder, floats, start, width), align=4)


def _repeat(builder: Any, number: Any, width: int) -> Any:
    first = builder.insert_element(ir.VectorType(_FLOAT, width)(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, width)(None))


def _multiply_add(builder: Any, a: Any, b: Any, total: Any) -> None:
    """Fused where the processor can."""
    name, kind = f"llvm.fmuladd.v{a.type.count}f32", ir.FunctionType(a.type, [a.type] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    builder.store(builder.call(function, [a, b, builder.load(total)]), total)


NONZEROS = Intrinsic(lambda floats, start: numba.int64, _lower_nonzeros, (_ARRAY, _INT))
DOT = Intrinsic(lambda a, i, b, j, n: numba.float32, _lower_dot, (_ARRAY, _INT, _ARRAY, _INT, _INT))
