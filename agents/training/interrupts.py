"""Letting Ctrl-C wait a moment, for a step that is nearly done."""

import _thread  # noqa: PLC2701 (documented, and the only home of interrupt_main)
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferring_interrupt(seconds: float) -> Iterator[None]:
    """Ctrl-C is raised after the block, or inside it if it lasts `seconds` longer or comes twice.

    A program that handles the signal itself is left to do so.
    """
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    timer = threading.Timer(seconds, _thread.interrupt_main)

    def defer(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer.start()

    signal.signal(signal.SIGINT, defer)
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if timer.ident is not None:
        raise KeyboardInterrupt
