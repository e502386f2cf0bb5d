"""Sharing a batch's rows among threads. Kernels release the GIL, and rows share nothing."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from queue import SimpleQueue
from typing import TypeVar

from ot_envs.config.numbers import whole_number

Result = TypeVar("Result")

MAX_THREADS = 1024
# Waking a thread takes about as long as stepping this many bytes of slots, in any game.
_LEAST_SHARE = 1 << 18


def check_threads(threads: object) -> int:
    return whole_number("threads", threads, 1, MAX_THREADS)


def share(work: Callable[[slice], Result], count: int, size: int, threads: int) -> list[Result]:
    """Cut `count` rows of `size` bytes into parts. Each thread takes the next when it is free.

    The parts' results come in no particular order.
    """
    threads = min(threads, count * size // _LEAST_SHARE)
    if threads <= 1:
        return [work(slice(0, count))]
    parts: SimpleQueue[slice | None] = SimpleQueue()
    for part in (*_cut(count, _LEAST_SHARE // size + 1, threads), *[None] * threads):
        parts.put(part)

    def keep_working() -> list[Result]:
        return [work(part) for part in iter(parts.get, None)]

    others = [_pool().submit(keep_working) for _ in range(threads - 1)]
    try:
        return keep_working() + [result for other in others for result in other.result()]
    except BaseException:
        wait(others)  # nothing may still be writing once the caller is back
        raise


def _cut(count: int, least: int, threads: int) -> Iterator[slice]:
    """Ever smaller parts, so that the threads end together even if one's core is slower."""
    start = 0
    while start < count:
        stop = min(start + max((count - start) // (threads + 1), least), count)
        yield slice(start, stop)
        start = stop


@cache
def _pool() -> ThreadPoolExecutor:
    """It starts a thread only when none is idle."""
    return ThreadPoolExecutor(MAX_THREADS, "ot-envs")


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
