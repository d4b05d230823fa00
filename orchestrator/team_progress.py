"""How far a team has come with work that its jobs share."""

import time
from collections.abc import Sequence
from datetime import timedelta

from minefleet.models.results import Result

_LEAST_SECONDS = 2


class TeamProgress:
    def __init__(self) -> None:
        self.total = self.done = 0
        self._began = 0.0

    def update(self, running: Sequence[Result]) -> None:
        """Each bot reports what it last saw remain, and the one that looked last sees least."""
        counts = [count for one in running if type(count := one.data.get("remaining")) is int]
        is_shared = all(_work(one) == _work(running[0]) for one in running)
        if not (counts and is_shared):
            self.total = self.done = 0
            return
        if max(counts) > self.total:
            self.total, self._began = max(counts), time.monotonic()
        self.done = self.total - min(counts)

    def __str__(self) -> str:
        text, seconds = f"{self.done:,} of {self.total:,} blocks", time.monotonic() - self._began
        if not self.done or seconds < _LEAST_SECONDS:
            return text
        rate = self.done / seconds
        left = timedelta(seconds=round((self.total - self.done) / rate))
        return f"{text}, {rate:.1f} a second, {left} left"


def _work(result: Result) -> object:
    return result.action, result.parameters
