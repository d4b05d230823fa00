"""A job's deadline, and the other reasons for which it is stopped from outside."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from minefleet.models.results import Code, Outcome, Status

from .timer import SharedTimer

MOST_SUSPENDED = 300
"""Seconds that reflexes may add to one job's deadline, so that an endless siege ends it too."""

CANCELLED = Outcome(status=Status.CANCELLED, code=Code.CANCELLED, message="Cancelled.")
SHUTTING_DOWN = Outcome(
    status=Status.INTERRUPTED,
    code=Code.WORKER_STOPPED,
    message="The worker was stopped during this job.",
    suggestion="`data` says what was done. Send what is left.",
)


class JobClock:
    def __init__(self, timer: SharedTimer, abort: Callable[[], None]) -> None:
        self.stopped: Outcome | None = None
        self._abort = abort
        self._began = time.monotonic()
        self._allowed = 0.0
        self._is_fixed = False
        self._suspended = 0.0
        self._timer = timer

    @property
    def elapsed(self) -> float:
        """Seconds of work, without those spent in reflexes."""
        return time.monotonic() - self._began - self._suspended

    @property
    def remaining(self) -> float:
        return self._allowed - self.elapsed

    def start(self, seconds: float, *, fixed: bool = False) -> None:
        """A `fixed` deadline is the user's own, and stays."""
        self._began, self._allowed, self._is_fixed = time.monotonic(), seconds, fixed
        self._arm(seconds)

    def allow(self, seconds: float) -> None:
        """Makes sure of this much more time, for work whose size shows only once it has begun."""
        if not self._is_fixed and self.elapsed + seconds > self._allowed:
            self._allowed = self.elapsed + seconds
            self._arm(seconds)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        began = time.monotonic()
        self._arm(self._allowed - self.elapsed + MOST_SUSPENDED - self._suspended)
        try:
            yield
        finally:
            self._suspended = min(MOST_SUSPENDED, self._suspended + time.monotonic() - began)
            self._arm(self._allowed - self.elapsed)

    def stop(self, reason: Outcome) -> None:
        """The first reason counts."""
        if self.stopped is None:
            self.stopped = reason
            self._abort()

    def disarm(self) -> None:
        self._timer.clear()

    def _arm(self, seconds: float) -> None:
        self._timer.set(seconds, self._expire)

    def _expire(self) -> None:
        self.stop(
            Outcome(
                status=Status.TIMED_OUT,
                code=Code.DEADLINE,
                message=f"Not done within {round(self._allowed, 1):g} s.",
                suggestion="`data` says what was done. Send what is left, or allow more time.",
            )
        )
