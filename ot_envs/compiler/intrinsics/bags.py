"""A bag's running totals, changed and searched with a few vector instructions."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from . import Intrinsic
from .vectors import repeat

# LLVM may abort on a width that is no power of two.
_VECTORS = {0: 64, 64: 16}  # where each starts, and its width


def _lower_put(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bag, kind, count = args
    for start, width in _VECTORS.items():
        pointer = _totals(builder, bag, start, width)
        totals = builder.load(pointer, align=1)
        kinds = totals.type(list(range(start, start + width)))
        later = builder.icmp_signed(">=", kinds, repeat(builder, kind, totals.type))
        added = builder.select(later, repeat(builder, count, totals.type), totals.type(None))
        builder.store(builder.add(totals, added), pointer, align=1)
    return context.get_dummy_value()


def _lower_nth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (bag, rank), kind = args, _WORD(0)
    for start, width in _VECTORS.items():
        totals = builder.load(_totals(builder, bag, start, width), align=1)
        passed = builder.icmp_signed("<=", totals, repeat(builder, rank, totals.type))
        kinds = builder.zext(builder.bitcast(passed, ir.IntType(width)), _WORD)
        kind = builder.add(kind, builder.ctpop(kinds))
    return kind


def _totals(builder: Any, bag: Any, start: int, width: int) -> Any:
    first = builder.gep(builder.bitcast(bag, cgutils.voidptr_t), [_WORD(start)])
    return builder.bitcast(first, ir.VectorType(cgutils.int8_t, width).as_pointer())


_WORD, _BAG, _INT = ir.IntType(64), numba.types.Record, numba.int64
PUT = Intrinsic(
    lambda bag, kind, count: numba.void(bag, _INT, _INT), _lower_put, (_BAG, _INT, _INT)
)
NTH = Intrinsic(lambda bag, rank: _INT(bag, _INT), _lower_nth, (_BAG, _INT))
