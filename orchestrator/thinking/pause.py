"""Stops a goal's clock, and the world if asked, while any of its bots thinks."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class ThinkingPause:
    """`freeze` is called when the first bot begins to think, `thaw` when the last has done."""

    def __init__(
        self, freeze: Callable[[], object] = lambda: None, thaw: Callable[[], object] = lambda: None
    ) -> None:
        self.now: Callable[[], float] = time.monotonic
        """An orchestrator puts the fleet's game clock here."""
        self._freeze = freeze
        self._thaw = thaw
        self._lock = threading.Lock()
        self._thinkers = 0
        self._since = 0.0
        self._total = 0.0

    @property
    def seconds(self) -> float:
        """How long the clock has stood still, up to this moment."""
        with self._lock:
            return self._total + (self.now() - self._since if self._thinkers else 0)

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._thinkers:
                self._since = self.now()
                self._freeze()
            self._thinkers += 1
        try:
            yield
        finally:
            with self._lock:
                self._thinkers -= 1
                if not self._thinkers:
                    self._total += self.now() - self._since
                    self._thaw()
