"""The right to be a bot's one worker, and what the worker says of itself meanwhile."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from redis import RedisError

from minefleet.models.state import Presence
from minefleet.store.retry import retry_redis
from minefleet.store.roster import LEASE_SECONDS

from ..stores import BotStores

log = logging.getLogger("minefleet.worker")

RENEW_SECONDS = 1.0
_FRESH_SECONDS = LEASE_SECONDS - 8.5
"""The bridge leaves 8 s after a heartbeat, which must be before the lease can lapse."""


class Lease:
    def __init__(self, stores: BotStores, token: str) -> None:
        self.token = token
        self.presence = Presence(phase="joining", host=socket.gethostname(), worker_pid=os.getpid())
        self._stores = stores
        self._announced: Presence | None = None
        self._renewed_at = -float("inf")
        self._released = False
        self._lock = threading.RLock()

    @property
    def is_fresh(self) -> bool:
        """Whether a bridge may be started or kept alive now."""
        return time.monotonic() - self._renewed_at < _FRESH_SECONDS

    def acquire(self) -> None:
        """Stands by for as long as another worker holds the bot."""
        if not retry_redis(self._renew):
            log.info("Another worker holds %s. Standing by to take over.", self._stores.bot)
            while not retry_redis(self._renew):
                time.sleep(RENEW_SECONDS / 2)

    def keep(self, on_renewal: Callable[[], None]) -> bool:
        """Renews until the lease is given back. False when another worker has taken it."""
        while True:
            with self._lock, suppress(RedisError):
                if self._released:
                    return True
                if not self._renew():
                    return False
                on_renewal()
            time.sleep(RENEW_SECONDS)

    def announce(self, **changes: Any) -> None:
        """When Redis does not answer, the next renewal makes up for it."""
        with self._lock, suppress(RedisError):
            self.presence = self.presence.but(**changes)
            if self.is_fresh:
                self._publish()

    def release(self) -> None:
        with self._lock, suppress(RedisError):
            self._released, self._renewed_at = True, -float("inf")
            self._stores.roster.release_lease(self._stores.bot, self.token)

    def _renew(self) -> bool:
        asked_at, roster, bot = time.monotonic(), self._stores.roster, self._stores.bot
        is_extended = self.is_fresh and roster.extend_lease(bot, self.token)
        if not (is_extended or roster.hold_lease(bot, self.token)):
            self._renewed_at = -float("inf")
            return False
        if asked_at - self._renewed_at > LEASE_SECONDS:
            # Another worker may have come and gone meanwhile.
            self._announced = None
        self._renewed_at = asked_at
        self._publish()
        return True

    def _publish(self) -> None:
        if self.presence != self._announced:
            self._stores.roster.announce(self._stores.bot, self.presence)
            self._announced = self.presence
