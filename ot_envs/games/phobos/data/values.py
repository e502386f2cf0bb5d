"""A counter's symbols and combat strength as one integer, a byte each, so that counters add up.

The pack's limits keep every total below 256.
"""

from collections.abc import Sequence

from ot_envs.core import bits
from ot_envs.core.jit import rule

from .vocabulary import STRENGTH, SYMBOLS


def packed(symbols: Sequence[str], combat: int = 0) -> int:
    counts = (values_with(i, symbols.count(symbol)) for i, symbol in enumerate(SYMBOLS))
    return sum(counts) + values_with(STRENGTH, combat)


@rule
def values_with(value: int, amount: int) -> int:
    """The values that hold `amount` of this one and nothing else."""
    return amount << 8 * value


@rule
def value_of(values: int, value: int) -> int:
    return values >> 8 * value & 255


@rule
def total(values: int, wanted: int) -> int:
    """The sum of a set of values."""
    dice = 0
    for value in bits.members(wanted):
        dice += value_of(values, value)
    return dice


@rule
def has_each(values: int, wanted: int) -> bool:
    """Whether there is at least one of each of a set of values."""
    fewest = 1
    for value in bits.members(wanted):
        fewest = min(fewest, value_of(values, value))
    return fewest == 1
