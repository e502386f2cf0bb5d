"""The solver's memory, bounded in bytes and shared by all of a process's threads."""

import math
import mmap
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

MB = 1 << 20
_ENTRY_BYTES = 2048  # the Python objects around an entry's arrays
_RECHECK_SECONDS = 0.1

Function = TypeVar("Function", bound=Callable[..., Any])


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Sized)


class _Entry:
    def __init__(self) -> None:
        self.making = threading.Lock()
        self.value: Any = None
        self.nbytes = 0


class Cache:
    """Keeps the most recently used values, up to `limit` bytes.

    Threads that ask for the same value wait for the one that is making it.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.nbytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._entries.get(key) or self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
        with entry.making:
            if entry.value is None:
                entry.value = make()
                self._count(key, entry)
        return cast(Value, entry.value)

    def _count(self, key: Hashable, entry: _Entry) -> None:
        with self._lock:
            if self._entries.get(key) is entry:  # or it was dropped while it was being made
                entry.nbytes = entry.value.nbytes + _ENTRY_BYTES
                self.nbytes += entry.nbytes
            while self.nbytes > self.limit and self._entries:
                self.nbytes -= self._entries.popitem(last=False)[1].nbytes


class Budget:
    """Lets threads work side by side while their needs add up to at most `limit` bytes.

    A larger need is let in alone.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        # By thread, not as a total: one that Ctrl-C ends at the wrong line then holds nothing.
        self._held: dict[threading.Thread, int] = {}
        self._released = threading.Condition(threading.Lock())

    @contextmanager
    def reserve(self, nbytes: int) -> Iterator[None]:
        thread = threading.current_thread()
        try:
            with self._released:
                while (held := self._held_by_others(thread)) and held + nbytes > self.limit:
                    self._released.wait(_RECHECK_SECONDS)
                self._held[thread] = nbytes
            yield
        finally:
            with self._released:
                self._held.pop(thread, None)
                self._released.notify()

    def _held_by_others(self, thread: threading.Thread) -> int:
        return sum(n for other, n in self._held.items() if other is not thread and other.is_alive())


KEPT = Cache(384 * MB)  # all of Easy fits, from any pool of the built-in pack
VALUED = Cache(512 * MB)  # what only the values of actions need, and not best play
WORKING = Budget(256 * MB)


def working_array(*shape: int) -> NDArray[np.float64]:
    """Zeros. A large array's memory goes back to the system as soon as the array is dropped.

    malloc would hold on to it for the thread, so that memory would grow with the threads.
    """
    nbytes = 8 * math.prod(shape)
    if nbytes < MB:
        return np.zeros(shape)
    return np.frombuffer(mmap.mmap(-1, nbytes, access=mmap.ACCESS_COPY)).reshape(shape)


def cache_once(function: Function) -> Function:
    """`functools.cache`, but threads that call together do not each work the result out."""
    cached, lock = cache(function), threading.Lock()

    def call(*arguments: Hashable) -> Any:
        with lock:
            return cached(*arguments)

    return cast(Function, call)
