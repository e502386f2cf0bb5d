"""The keys from which every stream of chance is derived."""

import hashlib
import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.config.numbers import whole_number
from ot_envs.core.streams import stream

from .arrays import as_array, whole_numbers


def check_seed(seed: Any) -> int:
    """The seed as an int; None draws one from the operating system."""
    if type(seed) is int and seed >= 0:
        return seed
    if seed is None:
        return secrets.randbits(64)
    return whole_number("a seed", seed, 0)


def seed_keys(seed: int | None, count: int = 1) -> NDArray[np.uint64]:
    """The keys of environments seeded `seed`, `seed + 1` and so on."""
    seeds = np.arange(count, dtype=np.uint64) + np.uint64(check_seed(seed) % 2**64)
    return np.asarray(mix(seeds))


def row_keys(seed: Any, count: int) -> NDArray[np.uint64]:
    """`seed_keys` for one seed, or the first key of each of `count` seeds."""
    if seed is None or isinstance(seed, int) or as_array("seed", seed).ndim == 0:
        return seed_keys(seed, count)
    seeds = whole_numbers("seed", seed, count)
    check_seed(seeds.min(initial=0))
    return np.asarray(mix(seeds.astype(np.uint64)))


def seed_key(seed: int | None) -> int:
    """One seed's key. Compiled, since NumPy takes longer over it than a kernel over a deal."""
    return int(_MIX.run_again(np.uint64(check_seed(seed) % 2**64)))


def mix(seed: Any) -> Any:
    return stream(np.uint64(0), seed)


_MIX = Kernel("seeds", mix)


def purpose_keys(seed: int, purpose: str, start: int, count: int) -> NDArray[np.uint64]:
    """Keys `start` onwards of a job. Other seeds and other purposes share none of them."""
    digest = hashlib.blake2b(f"{purpose}:{check_seed(seed)}".encode(), digest_size=8).digest()
    indices = np.arange(start, start + count, dtype=np.uint64)
    return np.asarray(stream(np.uint64(int.from_bytes(digest, "little")), indices))
