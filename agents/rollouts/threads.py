"""A pool of threads that Ctrl-C stops."""

import ctypes
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from types import FrameType
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_PATIENCE = 0.05  # seconds between two tries to interrupt a thread
# An exception inside these could leave one of their locks held for the rest of the process.
_DELICATE = {"importlib", "llvmlite", "logging", "numba", "queue", "threading"}


class ThreadPool:
    """Python interrupts only its main thread, and one move of a search can take minutes.

    So `stop` raises an exception inside each piece that is still running, as Ctrl-C would have.
    """

    def __init__(self, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads, "ot-envs")
        self._running: set[threading.Thread] = set()
        self._stopping = False

    def submit(self, work: Callable[[Piece], Result], piece: Piece) -> Future[Result]:
        return self._executor.submit(self._run, work, piece)

    def stop(self) -> None:
        """Drop the pieces that wait, end those that run, and return once none does."""
        self._stopping = True
        self._executor.shutdown(wait=False, cancel_futures=True)
        while running := [thread for thread in self._running.copy() if thread.is_alive()]:
            for thread in running:
                _interrupt(thread)
            running[0].join(_PATIENCE)
        self._executor.shutdown()

    def _run(self, work: Callable[[Piece], Result], piece: Piece) -> Result:
        self._running.add(thread := threading.current_thread())
        try:
            if self._stopping:
                raise KeyboardInterrupt
            return work(piece)
        finally:
            self._running.discard(thread)


def _interrupt(thread: threading.Thread) -> None:
    """If this is a safe moment. It takes effect at the next line of Python, so not in a kernel."""
    identity = thread.ident or 0
    if _is_interruptible(sys._current_frames().get(identity)):  # noqa: SLF001 (documented)
        stop = ctypes.py_object(KeyboardInterrupt)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(identity), stop)


def _is_interruptible(frame: FrameType | None) -> bool:
    """Whether the thread is inside a piece of work, and in none of the delicate packages."""
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] not in _DELICATE:
        frame = frame.f_back
        if frame and frame.f_globals is globals():
            return True
    return False
