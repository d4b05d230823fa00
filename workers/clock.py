"""A job's deadline, and the other reasons for which it is stopped from outside."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from minefleet.models.results import Code, Outcome, Status

from .bot.client import BotClient
from .timer import SharedTimer

MOST_SUSPENDED = 300
"""Seconds that reflexes may add to one job's deadline, so that an endless siege ends it too.
A longer job, which may have to sit out nights, can be doubled, unless the user set its deadline."""
_CHECK_SECONDS = 1
"""The server's rate can change during a job."""
_PRECISION = 0.001

CANCELLED = Outcome(status=Status.CANCELLED, code=Code.CANCELLED, message="Cancelled.")
SHUTTING_DOWN = Outcome(
    status=Status.INTERRUPTED,
    code=Code.WORKER_STOPPED,
    message="The worker was stopped during this job.",
    suggestion="`data` says what was done. Send what is left.",
)


class JobClock:
    """Counts game seconds."""

    def __init__(self, timer: SharedTimer, client: BotClient) -> None:
        self.stopped: Outcome | None = None
        self._client = client
        self._began = 0.0
        self._allowed = 0.0
        self._is_fixed = False
        self._suspended = 0.0
        self._suspended_at: float | None = None
        self._timer = timer

    @property
    def elapsed(self) -> float:
        """Seconds of work, without those spent in reflexes."""
        return self._client.now() - self._began - self._suspended

    @property
    def remaining(self) -> float:
        return self._allowed - self.elapsed

    def start(self, seconds: float, *, fixed: bool = False) -> None:
        """A `fixed` deadline is the user's own, and stays."""
        self._began, self._allowed, self._is_fixed = self._client.now(), seconds, fixed
        self._suspended = 0.0
        self._arm(seconds)

    def allow(self, seconds: float) -> None:
        """Makes sure of this much more time, for work whose size shows only once it has begun."""
        if not self._is_fixed and self.elapsed + seconds > self._allowed:
            self._allowed = self.elapsed + seconds
            self._arm(seconds)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        if self._suspended_at is not None:
            # One reflex has interrupted another.
            yield
            return
        began = self._suspended_at = self._client.now()
        most = MOST_SUSPENDED if self._is_fixed else max(MOST_SUSPENDED, self._allowed)
        self._arm(self.remaining + most - self._suspended)
        try:
            yield
        finally:
            self._suspended_at = None
            self._suspended = min(most, self._suspended + self._client.now() - began)
            self._arm(self.remaining)

    def stop(self, reason: Outcome) -> None:
        """The first reason counts."""
        if self.stopped is None:
            self.stopped = reason
            self._client.abort()

    def check_deadline(self) -> float:
        """Stops a job that is overdue. Returns the wall seconds until the next check."""
        if self._client.deadline is None:
            return math.inf
        if (left := self._client.deadline - self._client.now()) > _PRECISION:
            return self._wall_seconds(left)
        self.stop(
            Outcome(
                status=Status.TIMED_OUT,
                code=Code.DEADLINE,
                message=f"Not done within {round(self._allowed, 1):g} s.",
                suggestion="`data` says what was done. Send what is left, or allow more time.",
            )
        )
        return math.inf

    def disarm(self) -> None:
        self._client.deadline = None
        self._timer.clear()

    def _arm(self, seconds: float) -> None:
        self._client.deadline = self._client.now() + seconds
        self._timer.set(self._wall_seconds(seconds), self.check_deadline)

    def _wall_seconds(self, seconds: float) -> float:
        speed = self._client.speed
        return min(_CHECK_SECONDS, seconds / speed) if speed else _CHECK_SECONDS
