"""Makes Celery's consumer survive what a night of running brings."""

import logging
import time
from typing import Any

from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu.transport import redis

log = logging.getLogger("minefleet.worker")

_EVENT_SECONDS = 0.1


class PromptConsumer(Consumer):  # type: ignore[misc]
    _events_due = 0.0

    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own pauses between tries grow to 30 s."""
        pauses = {"interval_start": 0.5, "interval_step": 0.5, "interval_max": 1}
        conn = conn.ensure_connection(callback=maybe_shutdown, **pauses)
        self.first_connection_attempt = False
        return conn

    def shutdown(self) -> None:
        super()._flush_events()
        super().shutdown()

    def _flush_events(self) -> None:
        """Sent one by one, Flower's events would take a sixth of a short job's time."""
        if (now := time.monotonic()) >= self._events_due:
            self._events_due = now + _EVENT_SECONDS
            self.hub.call_later(_EVENT_SECONDS, super()._flush_events)


class _TolerantChannel(redis.Channel):
    def _brpop_read(self, **options: Any) -> Any:
        """kombu lets a message that it cannot unpack end the whole worker."""
        try:
            return super()._brpop_read(**options)  # type: ignore[no-untyped-call]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            log.warning("Dropped a malformed message: %r", error)
            return True


def tolerate_malformed_messages() -> None:
    redis.Transport.Channel = _TolerantChannel
