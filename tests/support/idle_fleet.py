"""A fleet without workers, in which the test says how each job ends."""

from contextlib import closing

from minefleet.models.results import Outcome, Status
from minefleet.models.settings import DEFAULT_FLEET, BotSettings, Retention
from minefleet.store.database import Database
from minefleet.store.jobs import JobStore
from minefleet.store.roster import Roster
from support.shell import Shell

OBSERVE = {"action_type": "observe"}


class IdleFleet:
    def __init__(self, url, folder, stack):
        """Empties the Redis, and enrols alice and bob."""
        self.database = stack.enter_context(closing(Database(url, DEFAULT_FLEET)))
        self.redis, self.keys = self.database.redis, self.database.keys
        self.redis.flushall()
        self.database.create()
        self.roster = Roster(self.database)
        for name in ("alice", "bob"):
            self.roster.enrol(BotSettings(name=name))
            self.roster.hold_lease(name, "test", 600)
        self.store = JobStore(self.database, Retention())
        self.shell = stack.enter_context(Shell(folder, MINEFLEET_REDIS_URL=url))
        self.fleet = stack.enter_context(self.shell.connect())

    def start(self, job):
        return self.store.claim(self.store.get(job.id).order, "test", "attempt")

    def end(self, job, status="succeeded", code=None):
        order, outcome = self.store.get(job.id).order, Outcome(status=status, code=code)
        if code != "SKIPPED":
            assert self.start(job) == "started"
        expected = Status.QUEUED if code == "SKIPPED" else Status.RUNNING
        assert self.store.finish(order, outcome, expected=expected, token="test")
        return job

    def ended(self, status="succeeded", bot="alice", action=OBSERVE, **options):
        return self.end(self.fleet.submit(bot, action, **options), status)
