"""The fleet's schedules."""

import hashlib
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from minefleet.errors import BadInput, hint
from minefleet.models.schedules import MAX_SCHEDULES, Schedule, ScheduleSettings, next_by_cron
from minefleet.models.validation import plain_id, shorten
from minefleet.store.database import Store


class ScheduleStore(Store):
    def all(self) -> list[Schedule]:
        found = map(Schedule.model_validate_json, self._redis.hvals(self._keys.schedules))
        return sorted(found, key=lambda schedule: (schedule.created_at, schedule.id))

    def get(self, schedule_id: str) -> Schedule:
        if not (text := self._redis.hget(self._keys.schedules, plain_id(schedule_id))):
            known = [schedule.id for schedule in self.all()]
            advice = hint(plain_id(schedule_id), known) if known else "The fleet has none."
            raise BadInput(f"There is no schedule {shorten(schedule_id)}. {advice}")
        return Schedule.model_validate_json(text)

    def add(self, settings: ScheduleSettings, *, from_file: bool = False) -> Schedule:
        """The id follows from the settings, so the same schedule is never there twice."""
        key = self._keys.schedules
        schedule = Schedule(
            **dict(settings),
            id=hashlib.sha256(settings.model_dump_json().encode()).hexdigest()[:8],
            from_file=from_file,
            created_at=datetime.now(UTC),
            due=next_by_cron(settings.cron, time.time()) if settings.cron else 0,
        )
        if self._redis.hlen(key) >= MAX_SCHEDULES and not self._redis.hexists(key, schedule.id):
            raise BadInput(f"The fleet has its limit of {MAX_SCHEDULES} schedules. Remove one.")
        self._redis.hsetnx(key, schedule.id, schedule.model_dump_json())
        return self.get(schedule.id)

    def follow_file(self, listed: Sequence[ScheduleSettings]) -> None:
        """Those that the fleet file no longer lists go. Those that were added by hand stay."""
        kept = {self.add(settings, from_file=True).id for settings in listed}
        for schedule in self.all():
            if schedule.from_file and schedule.id not in kept:
                self.remove(schedule.id)

    def remove(self, schedule_id: str) -> None:
        self._redis.hdel(self._keys.schedules, schedule_id)

    def replace(self, old: Schedule, new: Schedule) -> None:
        """Unless someone has changed or removed it meanwhile."""
        key = self._keys.schedules

        def attempt(writes: Any) -> None:
            if (text := writes.hget(key, old.id)) and Schedule.model_validate_json(text) == old:
                writes.multi()
                writes.hset(key, old.id, new.model_dump_json())

        self._redis.transaction(attempt, key)
