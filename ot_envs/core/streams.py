"""SplitMix64: any number of a random stream, from its key and an index."""

from typing import Any

import numpy as np

from .jit import rule

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@rule
def stream(key: Any, index: Any) -> Any:
    """Number `index` of the stream named by `key`: 64 bits. Takes scalars or arrays."""
    # Unlike the operators, the ufuncs wrap silently in plain Python.
    z = np.add(key, np.multiply(np.uint64(index + 1), _GAMMA))
    z = np.multiply(z ^ (z >> np.uint64(30)), _FIRST)
    z = np.multiply(z ^ (z >> np.uint64(27)), _SECOND)
    return z ^ (z >> np.uint64(31))


@rule
def below(key: Any, index: int, limit: int) -> int:
    """That same number scaled into `range(limit)`. Each chance is within 2**-32 of exact."""
    high = stream(np.uint64(key), index) >> np.uint64(32)
    return np.int64(high * np.uint64(limit) >> np.uint64(32))  # type: ignore[return-value]


@rule
def uniform(key: Any, index: Any) -> Any:
    """That same number scaled into [0, 1). Takes scalars or arrays."""
    return (stream(key, index) >> np.uint64(11)) * 2.0**-53
