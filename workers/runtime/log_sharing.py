"""Copies the worker's log into Redis, for `minefleet logs`."""

import logging
import threading
import time
from collections import deque
from contextlib import suppress

from redis import RedisError

from minefleet.store.database import Database
from minefleet.store.logs import MAX_LINES, LogStore

_GATHERING_SECONDS = 0.1
"""Lines are written in batches, since each write waits for Redis's disk."""


class SharedLog(logging.Handler):
    """Logging never waits for Redis. Lines of an outage are written when it is back."""

    def __init__(self, database: Database, bot: str) -> None:
        super().__init__()
        self._logs = LogStore(database)
        self._bot = bot
        self._lines: deque[tuple[float, str, str]] = deque(maxlen=MAX_LINES)
        self._has_lines = threading.Event()
        self._writing = threading.Lock()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._lines.append((record.created, record.levelname, self.format(record)))
            self._has_lines.set()
        except Exception:
            self.handleError(record)

    def run(self) -> None:
        while self._has_lines.wait():
            time.sleep(_GATHERING_SECONDS)
            self._has_lines.clear()
            self.write()

    def write(self) -> None:
        with self._writing:
            batch = [self._lines.popleft() for _ in range(len(self._lines))]
            with suppress(RedisError):
                self._logs.add(self._bot, batch)
                return
            self._lines.extendleft(reversed(batch))
            self._has_lines.set()
