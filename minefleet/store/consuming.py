"""Starts a Celery worker, with a consumer that survives what a night of running brings."""

import logging
import time
import warnings
from collections.abc import Callable
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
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


def consume(app: Any, hostname: str, queue: str, on_shutdown: Callable[[], object]) -> None:
    """Runs the app's tasks, one at a time, until the process is told to stop."""
    signals.worker_shutting_down.connect(lambda **_: on_shutdown(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)
    logging.getLogger("celery").setLevel(logging.WARNING)
    # The warning about running as root concerns pickled messages, which are refused.
    warnings.simplefilter("ignore", SecurityWarning)
    redis.Transport.Channel = _TolerantChannel
    # Solo sends no heartbeat during a task, and prefork cannot share the bridge.
    app.Worker(
        hostname=hostname,
        queues=[queue],
        pool="threads",
        concurrency=1,
        without_mingle=True,
        without_gossip=True,
        quiet=True,
        consumer_cls=PromptConsumer,
    ).start()
