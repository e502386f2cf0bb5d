"""Where a job's pieces run: in this thread, on a pool of threads, or on a Ray cluster."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, redirect_stdout
from typing import Protocol, TypeVar

from threadpoolctl import threadpool_limits

from ot_envs import InputError
from ot_envs.engine.threads import check_threads

from ..ecosystem.extras import explaining_extras
from .threads import ThreadPool

Piece = TypeVar("Piece")
Result = TypeVar("Result")
Ticket = TypeVar("Ticket")

AHEAD = 4  # pieces under way for each worker: enough to keep it busy behind a slow one


class Workers(Protocol):
    def __call__(
        self, work: Callable[[Piece], Result], pieces: Iterable[Piece], /
    ) -> Iterator[Result]:
        """Like the built-in `map`: each piece's result once, in order, with few held at a time."""


@contextmanager
def open_workers(threads: int | None = None, ray: str | None = None) -> Iterator[Workers]:
    if ray is not None:
        if threads is not None:
            raise InputError("give threads or ray, not both: Ray uses every CPU of its cluster")
        with explaining_extras():
            from .cluster import map_on_ray, ray_cluster
        with redirect_stdout(sys.stderr), ray_cluster(ray):  # where Ray tells of lost workers
            yield map_on_ray
    elif threads is None:
        yield map
    else:
        with _thread_pool(check_threads(threads)) as workers:
            yield workers


@contextmanager
def _thread_pool(threads: int) -> Iterator[Workers]:
    pool = ThreadPool(threads)

    def map_on_pool(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        futures = (pool.submit(work, piece) for piece in pieces)
        return map(Future.result, running_ahead(futures, lambda: threads))

    # Otherwise each network's matrix product would ask for every core again.
    with threadpool_limits(1, "blas"):
        try:
            yield map if threads == 1 else map_on_pool
        finally:
            pool.stop()


def running_ahead(tickets: Iterable[Ticket], workers: Callable[[], int]) -> Iterator[Ticket]:
    """The same tickets, drawn early. Drawing one starts its piece of work."""
    waiting: deque[Ticket] = deque()
    for ticket in tickets:
        waiting.append(ticket)
        while len(waiting) >= AHEAD * workers():
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


def usable_cores() -> int:
    """The cores that this process may use, which a batch scheduler may have narrowed."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
