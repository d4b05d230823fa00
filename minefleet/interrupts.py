"""Keeps Ctrl-C from cutting a change to the fleet in half."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A Ctrl-C inside the block takes effect at its end."""
    # Only the main thread is ever interrupted, and only by a handler that Python has set.
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or not callable(handler := signal.getsignal(signal.SIGINT)):
        yield
        return
    caught: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            handler(signal.SIGINT, None)
