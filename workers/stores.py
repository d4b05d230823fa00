"""One bot's view of the fleet's Redis."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from redis import RedisError

from minefleet.errors import BadInput
from minefleet.store.counters import Counters
from minefleet.store.database import Database
from minefleet.store.jobs import JobStore
from minefleet.store.knowledge import Knowledge
from minefleet.store.memory import MemoryStore
from minefleet.store.roster import Roster

log = logging.getLogger("minefleet.worker")

_T = TypeVar("_T")
_RETRY_SECONDS = 0.25


class BotStores:
    def __init__(self, database: Database, bot: str) -> None:
        self.database = database
        self.roster = Roster(database)
        self.own = self.roster.find(bot)
        self.bot = self.own.name
        self.refresh()

    def refresh(self) -> None:
        """Reads the settings again, since a worker elsewhere outlives a restart of its fleet."""
        self.settings = self.roster.settings()
        try:
            self.own, self.is_enrolled = self.roster.find(self.bot), True
        except BadInput:
            self.is_enrolled = False
        self.jobs = JobStore(self.database, self.settings.retention)
        self.memory = MemoryStore(self.database, self.settings.retention)
        self.knowledge = Knowledge(self.database, self.settings.world_key)

    def count_restart(self, part: str) -> None:
        Counters(self.database).count_restart(part, self.bot)


def retry_redis(call: Callable[[], _T], check: Callable[[], object] = lambda: None) -> _T:
    """Repeats a call that is safe to repeat until Redis answers, or until `check` raises."""
    told = False
    while True:
        try:
            return call()
        except RedisError as error:
            if not told:
                log.warning("Waiting for Redis: %s", error)
                told = True
        check()
        time.sleep(_RETRY_SECONDS)
