"""A counter's symbols and combat strength as one integer, a byte each, so that counters add up.

The pack's limits keep every total below 256.
"""

from collections.abc import Sequence

from ot_envs.core.jit import rule

from .vocabulary import STRENGTH, SYMBOLS, VALUES

VALUE_COUNT = len(VALUES)


def packed(symbols: Sequence[str], combat: int = 0) -> int:
    counts = (worth(i, symbols.count(symbol)) for i, symbol in enumerate(SYMBOLS))
    return sum(counts) + worth(STRENGTH, combat)


@rule
def worth(value: int, amount: int) -> int:
    """The values that hold `amount` of this one and nothing else."""
    return amount << 8 * value


@rule
def value_of(values: int, value: int) -> int:
    return values >> 8 * value & 255


@rule
def total(values: int, wanted: int) -> int:
    """The sum of a set of values."""
    dice = 0
    for value in range(VALUE_COUNT):
        dice += value_of(values, value) * (wanted >> value & 1)
    return dice


@rule
def covers(values: int, wanted: int) -> bool:
    """Whether there is at least one of each."""
    present = 0
    for value in range(VALUE_COUNT):
        present |= min(value_of(values, value), 1) << value
    return wanted & ~present == 0
