"""Sends the jobs of the schedules that are due. Any number of these may run at once.

Celery's beat would publish tasks by the wall clock. A job must first be recorded in Redis, and
intervals are game time, so only beat's cron expressions are used.
"""

import logging
import math
import threading
import time
from contextlib import suppress

from minefleet.errors import BadInput, FleetUnavailable
from minefleet.fleet import Fleet
from minefleet.models.periods import seconds_in
from minefleet.models.schedules import Schedule, next_by_cron
from minefleet.store.schedules import ScheduleStore

log = logging.getLogger("minefleet.scheduler")

_IDLE_SECONDS, _BUSY_SECONDS = 1.0, 0.1


class Scheduler:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._store = ScheduleStore(fleet.database)

    def run(self, stopping: threading.Event) -> None:
        has_any = True
        while not stopping.wait(_BUSY_SECONDS if has_any else _IDLE_SECONDS):
            with suppress(FleetUnavailable), self._fleet.database.explained():
                has_any = self.tick()

    def tick(self) -> bool:
        """Returns whether there are any schedules."""
        schedules, game_time = self._store.all(), self._fleet.stores.clock.now()
        for schedule in schedules:
            now = time.time() if schedule.cron else game_time
            if now >= schedule.due:
                done = self._fire(schedule)
                self._store.replace(schedule, done.but(due=_next(schedule, now)))
        return bool(schedules)

    def _fire(self, schedule: Schedule) -> Schedule:
        fleet = self._fleet
        last = filter(None, fleet.stores.jobs.settled(schedule.last_jobs))
        if any(not record.result.status.final for record in last):
            return schedule.but(skipped=schedule.skipped + 1)
        # Every scheduler gives this run the same ids, also after a crash, so it is queued once.
        key = f"{schedule.id} {schedule.created_at.timestamp()} {schedule.runs}"
        try:
            jobs = fleet.submit_team(schedule.bots, schedule.action, key=key)
        except BadInput as error:
            if str(error) != schedule.problem:
                log.warning("The schedule %s could not be sent: %s", schedule.id, error)
            return schedule.but(problem=str(error))
        ids = tuple(job.id for job in jobs)
        return schedule.but(runs=schedule.runs + 1, last_jobs=ids, problem=None)


def _next(schedule: Schedule, now: float) -> float:
    """After `now`, so that the runs that were missed do not pile up."""
    if schedule.cron:
        return next_by_cron(schedule.cron, now)
    interval, due = seconds_in(schedule.every or "") or math.inf, schedule.due or now
    return due + interval * (1 + (now - due) // interval)
