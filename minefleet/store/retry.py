"""Waits out a Redis that does not answer."""

import logging
import math
import time
from collections.abc import Callable
from typing import TypeVar

import redis

from minefleet.errors import FleetUnavailable

log = logging.getLogger("minefleet.worker")

OUTAGE_SECONDS = 60
"""How long a client's wait outlasts a Redis that does not answer."""
_PAUSE_SECONDS = 0.25

_T = TypeVar("_T")


class Outage:
    """Times an outage, for a loop that has other things to do while it lasts."""

    def __init__(self, seconds: float = OUTAGE_SECONDS) -> None:
        self._seconds = seconds
        self.began: float | None = None

    def can_be_waited_out(self) -> bool:
        """Call when Redis has not answered."""
        self.began = self.began or time.monotonic()
        return time.monotonic() - self.began < self._seconds

    def end(self) -> None:
        self.began = None


def retry_redis(
    call: Callable[[], _T],
    give_up: Callable[[], object] = bool,
    *,
    seconds: float = math.inf,
    errors: type[Exception] | tuple[type[Exception], ...] = redis.RedisError,
) -> _T:
    """Repeats a call that is safe to repeat, for `seconds` or until `give_up` holds or raises."""
    outage = Outage(seconds)
    while True:
        try:
            return call()
        except errors as error:
            if seconds == math.inf and not outage.began:
                log.warning("Waiting for Redis: %s", error)
            if not outage.can_be_waited_out() or give_up():
                raise
        time.sleep(_PAUSE_SECONDS)


def until_answered(write: Callable[[], _T]) -> _T:
    """For a write that is safe to repeat. After a lost reply, only a repeat tells its fate."""
    return retry_redis(write, seconds=30, errors=(redis.ConnectionError, redis.TimeoutError))


def outlast(read: Callable[[], _T], deadline: float = math.inf) -> _T:
    """For a client's wait, which outlasts a restart of Redis but not its own `deadline`."""
    return retry_redis(
        read, lambda: time.monotonic() > deadline, seconds=OUTAGE_SECONDS, errors=FleetUnavailable
    )
