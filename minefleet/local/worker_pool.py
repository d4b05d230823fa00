"""Keeps a supervisor's workers in step with the fleet's roster."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

from redis import RedisError

from minefleet.local.forkserver import ForkedWorker
from minefleet.local.process_group import ProcessGroup
from minefleet.store.roster import Roster

log = logging.getLogger("minefleet.supervisor")

_LOOK_SECONDS = 1
_FROZEN_LOOKS = 20
"""A worker that has not taken its free lease back after this many looks is frozen."""


@dataclass(frozen=True)
class _RosterCheck:
    is_held: dict[str, bool]
    """For each bot of the fleet, whether a worker has its lease."""
    newcomers: list[str]


class WorkerPool:
    def __init__(
        self, roster: Roster, parts: ProcessGroup, start: Callable[[str], ForkedWorker]
    ) -> None:
        self.bots: list[str] = []
        self._roster = roster
        self._processes = parts
        self._start = start
        self._looks: SimpleQueue[_RosterCheck] = SimpleQueue()
        self._requested: list[str] = []
        """Taken from Redis, and not yet started."""
        self._receipt = secrets.token_hex(8)
        self._lapsed: dict[tuple[str, int], int] = {}
        """For each worker that has once had its lease, the looks since."""

    def add_worker(self, bot: str) -> None:
        if bot not in self.bots:
            self._processes.add(f"worker-{bot}", partial(self._start, bot))
            self.bots.append(bot)

    def watch(self) -> None:
        """In a thread, because a Redis that hangs must not hold up the restarts."""
        threading.Thread(target=self._look_forever, daemon=True).start()

    def tend(self) -> None:
        while not self._looks.empty():
            look = self._looks.get()
            for bot in [bot for bot in self.bots if bot not in look.is_held]:
                self._processes.remove(f"worker-{bot}")
                self.bots.remove(bot)
            self._kill_the_frozen(look)
            for bot in look.newcomers:
                self.add_worker(bot)
                self._requested.remove(bot)

    def final_bots(self) -> list[str]:
        """With what `add` and `remove` have done since the last look."""
        with suppress(RedisError):
            wanted = [*self.bots, *self._requested, *self._take_requests()]
            enrolled = self._roster.leases()
            return [bot for bot in dict.fromkeys(wanted) if bot in enrolled]
        return self.bots

    def _take_requests(self) -> list[str]:
        """A frozen Redis carries out a call when it thaws, though its caller has given up."""
        if requests := self._roster.take_worker_requests(self._receipt):
            self._receipt = secrets.token_hex(8)
        return requests

    def _kill_the_frozen(self, look: _RosterCheck) -> None:
        before, self._lapsed = self._lapsed, {}
        processes = self._processes.ids()
        for bot in self.bots:
            worker = bot, processes[f"worker-{bot}"].pid
            if look.is_held[bot]:
                self._lapsed[worker] = 0
            elif before.get(worker, 0) >= _FROZEN_LOOKS:
                log.warning("worker-%s is frozen, and is killed", bot)
                self._processes.kill(f"worker-{bot}")
            elif worker in before:
                self._lapsed[worker] = before[worker] + 1

    def _look_forever(self) -> None:
        newcomers: list[str] = []
        while True:
            time.sleep(_LOOK_SECONDS)
            try:
                newcomers += self._take_requests()
                is_held = self._roster.leases()
            except RedisError:
                continue
            newcomers = [bot for bot in newcomers if bot in is_held]
            self._requested.extend(newcomers)
            self._looks.put(_RosterCheck(is_held, newcomers))
            newcomers = []
