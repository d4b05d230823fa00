"""The part of `Fleet` that keeps standing orders."""

from collections.abc import Mapping, Sequence
from typing import Any

from minefleet.actions.base import Action
from minefleet.actions.registry import parse_action
from minefleet.errors import BadInput
from minefleet.models.results import Result
from minefleet.models.schedules import Schedule, ScheduleSettings
from minefleet.store.database import Database, explained
from minefleet.store.jobs import JobStore
from minefleet.store.plugins import PluginStore
from minefleet.store.roster import Roster
from minefleet.store.schedules import ScheduleStore


class ScheduleClient:
    _database: Database
    _jobs: JobStore

    @explained
    def add_schedule(
        self,
        bots: Sequence[str] | str,
        action: Action | Mapping[str, Any],
        *,
        every: str | None = None,
        cron: str | None = None,
    ) -> Schedule:
        """Has the fleet's orchestrator send the action again and again. Give `every` or `cron`."""
        timing = {"every": every, "cron": cron}
        settings = ScheduleSettings.read({"bots": bots, "action": {}, **timing}, "The schedule")
        roster, plugins = Roster(self._database), PluginStore(self._database)
        parsed = parse_action(action, lambda: plugins.report(None).stand_ins())
        if not parsed.listed:
            raise BadInput(f"{parsed.action_type} cannot be scheduled. See `minefleet actions`.")
        names = ("all",) if roster.means_all(settings.bots) else roster.team(settings.bots)
        plain = {"action_type": parsed.action_type, **parsed.parameters()}
        return ScheduleStore(self._database).add(settings.but(bots=tuple(names), action=plain))

    @explained
    def schedules(self) -> list[Schedule]:
        return ScheduleStore(self._database).all()

    @explained
    def last_run(self, schedule: Schedule) -> list[Result]:
        """The results so far of the jobs that it queued last."""
        return [record.result for record in self._jobs.get_many(schedule.last_jobs) if record]

    @explained
    def remove_schedule(self, schedule_id: str) -> Schedule:
        """Jobs that it has queued go on. One of the fleet file comes back at the next start."""
        store = ScheduleStore(self._database)
        store.remove((schedule := store.get(schedule_id)).id)
        return schedule
