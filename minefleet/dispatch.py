"""Puts jobs into the queues and takes them out, in steps that Ctrl-C cannot cut in half."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any

from minefleet.interrupts import uninterrupted
from minefleet.job import Job
from minefleet.store.cancellation import BulkCancellation
from minefleet.store.database import Database
from minefleet.store.jobs import JobSpec, JobStore


class Dispatcher:
    def __init__(self, database: Database, jobs: JobStore) -> None:
        self.withdrawals = BulkCancellation(database, jobs)
        self._database = database
        self._jobs = jobs
        self._closing = ExitStack()

    def queue(
        self, orders: Sequence[JobSpec], *, retry_once: bool = False, ids_are_known: bool = False
    ) -> list[Job]:
        """After Ctrl-C the jobs are cancelled, unless the caller knows their ids."""
        from minefleet.store.broker import deliver, first_messages

        if not orders:
            return []
        app, sent = self._celery, first_messages(orders)
        jobs = [self.handle(order.id, order.bot) for order in orders]
        unsent = {order.id for order in orders} - {order.id for order in sent}
        try:
            with uninterrupted():
                self._jobs.record(orders, unsent, retry_once=retry_once)
                # The jobs are recorded, so they will run: a worker sends itself what it misses.
                with suppress(Exception):
                    deliver(app, sent)
        except KeyboardInterrupt:
            if not ids_are_known:
                self.cancel(jobs)
            raise
        return jobs

    def cancel(self, jobs: Collection[Job]) -> None:
        with uninterrupted():
            self.withdrawals.withdraw(list({job.bot for job in jobs}), [job.id for job in jobs])
            self.withdrawals.complete()

    def handle(self, job_id: str, bot: str) -> Job:
        return Job(job_id, bot, self._database, self._jobs)

    def close(self) -> None:
        self._closing.close()

    @cached_property
    def _celery(self) -> Any:
        from minefleet.store.broker import celery_app

        app = celery_app(self._database.url, self._database.keys.fleet)
        self._closing.callback(app.close)
        return app
