"""Sharing a batch's rows among threads. Kernels release the GIL, and rows share nothing."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import TypeVar

from ..errors import InputError

Result = TypeVar("Result")

MAX_THREADS = 1024
# Waking a thread takes about as long as stepping this many bytes of slots, in any game.
_LEAST_SHARE = 1 << 18


def check_threads(threads: object) -> int:
    if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
        raise InputError(f"threads is a whole number from 1 to {MAX_THREADS:,}, not {threads!r}")
    return threads


def share(work: Callable[[slice], Result], count: int, size: int, threads: int) -> list[Result]:
    """Cut `count` rows of `size` bytes into even parts, and work on all of them at once."""
    parts = min(threads, count * size // _LEAST_SHARE)
    if parts <= 1:
        return [work(slice(0, count))]
    first, *rest = (slice(*ends) for ends in pairwise(count * i // parts for i in range(parts + 1)))
    others = [_pool().submit(work, part) for part in rest]
    try:
        return [work(first), *(other.result() for other in others)]
    except BaseException:
        wait(others)  # nothing may still be writing once the caller is back
        raise


@cache
def _pool() -> ThreadPoolExecutor:
    """It starts a thread only when none is idle."""
    return ThreadPoolExecutor(MAX_THREADS, "ot-envs")


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
