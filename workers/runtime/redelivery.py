"""The messages that a worker sends itself: those that a client left to it, and those it missed."""

import threading
from collections import deque
from contextlib import suppress
from typing import Any

from kombu.exceptions import KombuError
from redis import RedisError

from minefleet.store.broker import deliver
from minefleet.store.jobs import JobSpec

from ..stores import BotStores

UNKNOWN_ACTION = "unknown_action"
"""The task for a job whose action this worker lacks. Celery would drop its message."""
_AHEAD = 3


class Redelivery:
    def __init__(self, stores: BotStores, app: Any, action_types: set[str]) -> None:
        self._action_types = action_types
        self._stores = stores
        self._app = app
        self._wanted = threading.Event()
        self._handled: deque[str] = deque(maxlen=10 * _AHEAD)
        """The latest jobs whose messages have arrived or have been sent."""

    def arrived(self, job_id: str, *, others_wait: bool) -> None:
        self._handled.append(job_id)
        if others_wait:
            self._wanted.set()

    def send_ahead(self) -> None:
        """In a thread of its own, so that the next messages are there when the running job ends."""
        while self._wanted.wait():
            self._wanted.clear()
            with suppress(RedisError):
                for order in self._stores.jobs.unsent(self._stores.bot, _AHEAD):
                    if order.id not in self._handled:
                        self._send(order, ahead=False)

    def send_again(self, job_id: str) -> bool:
        """False when the job has no record."""
        if record := self._stores.jobs.get(job_id):
            self._send(record.order, ahead=True)
        return record is not None

    def _send(self, order: JobSpec, *, ahead: bool) -> None:
        self._handled.append(order.id)
        if order.action_type not in self._action_types:
            order = order.but(action_type=UNKNOWN_ACTION)
        # A failure leaves the job unattended, which `JobRunner.tidy` notices.
        with suppress(KombuError, OSError):
            deliver(self._app, [order], ahead=ahead)
