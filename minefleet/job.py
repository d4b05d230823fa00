"""A handle on one job."""

import math
import time
from collections.abc import Generator
from typing import Any

from minefleet.errors import BadInput, FleetUnavailable, StillRunning
from minefleet.results import Result
from minefleet.store.database import Database
from minefleet.store.jobs import JobRecord, Jobs
from minefleet.validation import shorten

OUTAGE_SECONDS = 60
"""How long a wait outlasts a Redis that does not answer."""


class Job:
    def __init__(self, job_id: str, database: Database, jobs: Jobs) -> None:
        self.id = job_id
        self._database = database
        self._jobs = jobs

    def result(self) -> Result:
        """The job as it is now: queued, running with its progress, or ended."""
        with self._database.explained():
            record = self._record()
            # Without a worker, nobody else would give the caller an answer.
            return (self._record() if self._jobs.settle(record) else record).result

    def wait(self, timeout: float | None = None) -> Result:
        """Blocks until the job has ended. After `timeout` seconds, raises StillRunning."""
        give_up = time.monotonic() + (math.inf if timeout is None else timeout)
        answered = time.monotonic()
        while True:
            try:
                with self._database.explained():
                    self._jobs.await_end(self.id, min(1, give_up - time.monotonic()))
                if (result := self.result()).status.final:
                    return result
            except FleetUnavailable:
                if time.monotonic() > min(give_up, answered + OUTAGE_SECONDS):
                    raise
                time.sleep(0.25)
                continue
            answered = time.monotonic()
            if answered >= give_up:
                raise StillRunning(f"Job {self.id} is still {result.status} after {timeout:g} s.")

    def cancel(self) -> Result:
        """Ends a queued job at once. A running one stops in a moment: `wait` for it."""
        with self._database.explained():
            self._jobs.cancel(self._record().order)
        return self.result()

    def __await__(self) -> Generator[Any, None, Result]:
        return self._wait_without_blocking().__await__()

    async def _wait_without_blocking(self) -> Result:
        import asyncio

        # Polls, so that a thousand awaited jobs do not hold a thousand threads.
        pause, answered = 0.01, time.monotonic()
        while True:
            try:
                if (result := await asyncio.to_thread(self.result)).status.final:
                    return result
                answered = time.monotonic()
            except FleetUnavailable:
                if time.monotonic() > answered + OUTAGE_SECONDS:
                    raise
            await asyncio.sleep(pause)
            pause = min(0.25, pause * 1.5)

    def _record(self) -> JobRecord:
        if record := self._jobs.get(self.id):
            return record
        raise BadInput(
            f"There is no job {shorten(self.id)}. Check the id; "
            "the records of finished jobs are kept for retention.job_days."
        )

    def __repr__(self) -> str:
        return f"Job({self.id!r})"
