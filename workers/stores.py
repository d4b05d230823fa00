"""One bot's view of the fleet's Redis."""

from minefleet.errors import BadInput
from minefleet.store.counters import Counters
from minefleet.store.database import Database
from minefleet.store.jobs import JobStore
from minefleet.store.knowledge import Knowledge
from minefleet.store.memory import MemoryStore
from minefleet.store.roster import Roster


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
