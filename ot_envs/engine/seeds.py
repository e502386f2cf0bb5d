"""The keys from which every stream of chance is derived."""

import hashlib
import operator
import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.streams import stream
from ot_envs.errors import InputError


def check_seed(seed: Any) -> int:
    """The seed as an int; None draws one from the operating system."""
    if type(seed) is int and seed >= 0:
        return seed
    if seed is None:
        return secrets.randbits(64)
    if not hasattr(seed, "__index__") or operator.index(seed) < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed!r}")
    return operator.index(seed)


def seed_keys(seed: int | None, count: int = 1) -> NDArray[np.uint64]:
    """The keys of environments seeded `seed`, `seed + 1` and so on."""
    seeds = np.arange(count, dtype=np.uint64) + np.uint64(check_seed(seed) % 2**64)
    return np.asarray(mix(seeds))


def seed_key(seed: int | None) -> int:
    """The first of those. Compiled, since NumPy takes longer over it than a kernel over a deal."""
    return int(_MIX.run_again(np.uint64(check_seed(seed) % 2**64)))


def mix(seed: Any) -> Any:
    return stream(np.uint64(0), seed)


_MIX = Kernel("seeds", mix)


def purpose_keys(seed: int, purpose: str, start: int, count: int) -> NDArray[np.uint64]:
    """Keys `start` onwards of a job. Other seeds and other purposes share none of them."""
    digest = hashlib.blake2b(f"{purpose}:{check_seed(seed)}".encode(), digest_size=8).digest()
    indices = np.arange(start, start + count, dtype=np.uint64)
    return np.asarray(stream(np.uint64(int.from_bytes(digest, "little")), indices))
