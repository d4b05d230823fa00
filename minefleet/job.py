"""A handle on one job."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, TypeVar

from minefleet.errors import BadInput, FleetUnavailable, StillRunning, WorkerDown
from minefleet.models.results import Result
from minefleet.models.validation import shorten
from minefleet.store.database import Database, explained
from minefleet.store.jobs import JobRecord, JobStore
from minefleet.store.logs import LogLine
from minefleet.store.memory import Entry
from minefleet.store.retry import Outage, outlast
from minefleet.store.roster import Roster

WORKER_SECONDS = 120
"""How long a wait without a timeout outlasts a bot that is out of the game."""

_Item = TypeVar("_Item", Entry, LogLine)


def endless(
    database: Database, read: Callable[[str], Sequence[_Item]], after: str
) -> Iterator[_Item]:
    """What `read` finds after an id, and then after the last that it found, forever."""

    def read_on() -> Sequence[_Item]:
        with database.explained():
            return read(after)

    while True:
        for item in outlast(read_on):
            after = item.id
            yield item


class Job:
    def __init__(self, job_id: str, bot: str, database: Database, jobs: JobStore) -> None:
        self.id = job_id
        self.bot = bot
        self._database = database
        self._jobs = jobs
        self._attended_at = 0.0

    @explained
    def result(self) -> Result:
        """The job as it is now: queued, running with its progress, or ended."""
        record = self._record()
        # Without a worker, nobody else would give the caller an answer.
        return (self._record() if self._jobs.settle(record) else record).result

    def wait(self, timeout: float | None = None) -> Result:
        """Blocks until the job has ended. After `timeout` seconds, raises StillRunning.

        Without a timeout, raises WorkerDown when the bot has been out of the game for 2 minutes.
        """
        self._attended_at = time.monotonic()
        give_up = time.monotonic() + (math.inf if timeout is None else timeout)

        def look() -> Result:
            with self._database.explained():
                record = self._jobs.get_when_ended(self.id, min(1, give_up - time.monotonic()))
            result = record.result if record and record.result.status.final else self.result()
            if timeout is None and not result.status.final:
                self._check_on_worker()
            return result

        while not (result := outlast(look, give_up)).status.final:
            if time.monotonic() >= give_up:
                raise StillRunning(f"Job {self.id} is still {result.status} after {timeout:g} s.")
        return result

    @explained
    def cancel(self) -> Result:
        """Ends a queued job at once. A running one stops in a moment: `wait` for it."""
        self._jobs.cancel(self._record().order)
        return self.result()

    def __await__(self) -> Generator[Any, None, Result]:
        return self._wait_without_blocking().__await__()

    async def _wait_without_blocking(self) -> Result:
        import asyncio

        # Polls, so that a thousand awaited jobs do not hold a thousand threads.
        pause, outage = 0.01, Outage()
        self._attended_at = time.monotonic()
        while True:
            try:
                if (result := await asyncio.to_thread(self.result)).status.final:
                    return result
                if pause > 0.2:
                    await asyncio.to_thread(self._check_on_worker)
                outage.end()
            except FleetUnavailable:
                if not outage.can_be_waited_out():
                    raise
            await asyncio.sleep(pause)
            pause = min(0.25, pause * 1.5)

    @explained
    def _check_on_worker(self) -> None:
        bot = Roster(self._database).status(self.bot)
        if bot.phase in ("online", "signing_in") and not bot.blocked:
            self._attended_at = time.monotonic()
        elif time.monotonic() - self._attended_at > WORKER_SECONDS:
            why = bot.reason or f"Start its worker with `minefleet worker {self.bot}`."
            absence = f"{self.bot} has been out of the game for {WORKER_SECONDS:g} s. {why}"
            raise WorkerDown(
                f"{bot.blocked or absence} Job {self.id} stays queued: wait again, or cancel it."
            )

    def _record(self) -> JobRecord:
        return find_record(self._jobs, self.id)

    def __repr__(self) -> str:
        return f"Job({self.id!r}, bot={self.bot!r})"


def find_record(jobs: JobStore, job_id: str) -> JobRecord:
    if record := jobs.get(job_id):
        return record
    raise no_such_job(job_id)


def no_such_job(job_id: str) -> BadInput:
    return BadInput(
        f"There is no job {shorten(job_id)}. Check the id; "
        "the records of finished jobs are kept for retention.job_days."
    )
