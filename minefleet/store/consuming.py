"""Makes Celery's consumer survive what a night of running brings."""

import logging
from typing import Any

from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu.transport import redis

log = logging.getLogger("minefleet.worker")


class PromptConsumer(Consumer):  # type: ignore[misc]
    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own pauses between tries grow to 30 s."""
        pauses = {"interval_start": 0.5, "interval_step": 0.5, "interval_max": 1}
        conn = conn.ensure_connection(callback=maybe_shutdown, **pauses)
        self.first_connection_attempt = False
        return conn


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
