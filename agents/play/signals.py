"""The signals that end a sitting: Ctrl-C, a kill, and a closed terminal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_ENDINGS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_WAKE_EVERY = 0.2  # seconds


@contextmanager
def handling_endings(handler: Any) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in _ENDINGS}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def wakeful_input(prompt: str) -> str:
    """`input`, but no signal has to wait for the next line.

    `input` runs handlers only when its wait is interrupted, so it sleeps through a signal that
    lands just before the wait or on another thread (CPython issue 112585). A timer wakes it.
    """
    if sys.platform == "win32":  # has no such timer
        return input(prompt)
    before = signal.signal(signal.SIGALRM, lambda *_: None)
    try:
        signal.setitimer(signal.ITIMER_REAL, _WAKE_EVERY, _WAKE_EVERY)
        return input(prompt)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
