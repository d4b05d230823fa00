"""One timer for all of a worker's deadlines. A thread for each would slow every short job."""

import math
import threading
import time
from collections.abc import Callable

Ring = Callable[[], float]
"""Returns the seconds until it should ring again, or infinity."""


class SharedTimer:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._due = math.inf
        self._wakes_at = math.inf
        self._ring: Ring | None = None

    def set(self, seconds: float, ring: Ring) -> None:
        """Replaces what was set before."""
        with self._changed:
            self._due, self._ring = time.monotonic() + seconds, ring
            if self._due < self._wakes_at:
                self._changed.notify()

    def clear(self) -> None:
        with self._changed:
            self._due, self._ring = math.inf, None

    def watch(self) -> None:
        while True:
            with self._changed:
                while (now := time.monotonic()) < self._due:
                    self._wakes_at = min(self._due, now + 10)
                    self._changed.wait(self._wakes_at - now)
                ring, self._due = self._ring, math.inf
            again = ring() if ring else math.inf
            with self._changed:
                if self._ring is ring:
                    self._due = min(self._due, time.monotonic() + again)
