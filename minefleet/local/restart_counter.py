"""Counts a supervisor's restarts in Redis, which may be the very part that is restarting."""

import threading
import time
from queue import SimpleQueue

from minefleet.store.counters import Counters


class RestartCounter:
    def __init__(self) -> None:
        self._restarted: SimpleQueue[str] = SimpleQueue()

    def add(self, name: str) -> None:
        self._restarted.put(name)

    def report_to(self, counters: Counters) -> None:
        threading.Thread(target=self._report_forever, args=(counters,), daemon=True).start()

    def _report_forever(self, counters: Counters) -> None:
        while True:
            part, _, bot = self._restarted.get().partition("-")
            while not counters.count_restart(part, bot):
                time.sleep(1)
