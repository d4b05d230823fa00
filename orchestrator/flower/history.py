"""Gives Flower the jobs from before its start. By itself it knows only the events that it heard."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from flower.api.tasks import TaskInfo
from flower.views.tasks import TaskView
from tornado.web import url

from minefleet.errors import MinefleetError
from minefleet.fleet import Fleet
from minefleet.models.results import Result, Status

_RECENT_JOBS = 1000
_STATES = {Status.QUEUED: "PENDING", Status.RUNNING: "STARTED", Status.SUCCEEDED: "SUCCESS"}


class JobHistory:
    """Errors are passed over: an experiment's Redis holds no fleet, and Redis may be restarting."""

    def __init__(self, redis_url: str, fleet: str) -> None:
        self._redis_url = redis_url
        self._fleet = fleet

    def load_recent(self, state: Any) -> None:
        with suppress(MinefleetError), Fleet(self._redis_url, self._fleet) as fleet:
            for result in reversed(fleet.jobs(limit=_RECENT_JOBS)):
                self._add(state, result)

    def load(self, state: Any, job_id: str) -> None:
        """Also for a job that Flower still takes for open: a cancelled one sends no event."""
        if job_id not in state.tasks or not state.tasks[job_id].ready:
            with suppress(MinefleetError), Fleet(self._redis_url, self._fleet) as fleet:
                self._add(state, fleet.job(job_id).result())

    def serve_missing_jobs(self, routes: list[Any]) -> None:
        """Puts routes before Flower's own, which first look a job up in its record."""
        history = self

        class Lookup:
            def get(self: Any, job_id: str) -> Any:
                # Reading it checks the password.
                if self.current_user:
                    history.load(self.application.events.state, job_id)
                return super().get(job_id)  # type: ignore[misc]

        for pattern, handler in (("/task/(.+)", TaskView), ("/api/task/info/(.+)", TaskInfo)):
            routes.insert(0, url(pattern, type(handler.__name__, (Lookup, handler), {})))

    def _add(self, state: Any, result: Result) -> None:
        if result.job_id not in state.tasks and len(state.tasks) >= state.tasks.limit:
            state.search_engine.remove(next(iter(state.tasks)))
        task, _ = state.get_or_create_task(result.job_id)
        task.worker = task.worker or state.Worker(f"{result.bot}@{self._fleet}")
        vars(task).update(_task_fields(result))
        state.search_engine.upsert(task)


def _task_fields(result: Result) -> dict[str, Any]:
    """As the events of a worker would have set them."""
    sent, started, ended = map(
        _seconds, (result.submitted_at, result.started_at, result.finished_at)
    )
    fields = {
        "name": result.action,
        "args": repr([result.bot]),
        "kwargs": repr(result.parameters)[:1024],
        "state": _STATES.get(result.status, "FAILURE"),
        "sent": sent,
        "received": started or sent,
        "started": started,
        "timestamp": ended or started or sent,
        "runtime": ended - started if ended and started else None,
    }
    if result.success:
        return fields | {"succeeded": ended, "result": repr(result.message)}
    if result.status.final:
        why = f"{result.status} ({result.code}): {result.message}"
        return fields | {"failed": ended, "exception": why}
    return fields


def _seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None
