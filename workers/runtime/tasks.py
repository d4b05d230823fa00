"""The Celery side of a worker: one task for each action, so that Flower shows its name."""

from collections.abc import Callable
from typing import Any

from celery import signals
from celery.exceptions import Ignore

from minefleet.actions.registry import all_definitions
from minefleet.store.broker import celery_app, forget_unacknowledged, queue_name
from minefleet.store.consuming import consume
from minefleet.store.retry import retry_redis

from ..actions import load_handlers
from ..stores import BotStores
from .executor import ActionExecutor
from .lease import Lease
from .redelivery import UNKNOWN_ACTION, Redelivery
from .runner import JobRunner, UnknownJob


class JobDidNotSucceed(Exception):
    """Makes Flower show the job as failed."""


def serve(
    stores: BotStores,
    lease: Lease,
    executor: ActionExecutor,
    start: Callable[[Callable[[], None]], None],
) -> None:
    """Takes jobs until the process is told to stop. `start` runs a duty in a thread."""
    load_handlers()
    fleet = stores.database.keys.fleet
    app = celery_app(stores.database.url, fleet, stores.bot)
    action_types = {*all_definitions(), *executor.plugins().actions}
    redelivery = Redelivery(stores, app, action_types)
    runner = JobRunner(stores, lease, executor, redelivery)

    def run_job(task: Any, *_: object, **__: object) -> str:
        if (result := runner.run(task.request.id)) is None:
            raise Ignore
        if not result.success:
            raise JobDidNotSucceed(f"{result.status} ({result.code}): {result.message}")
        return result.message

    expected = (JobDidNotSucceed, UnknownJob)
    for action_type in (*action_types, UNKNOWN_ACTION):
        app.task(name=action_type, bind=True, typing=False, throws=expected)(run_job)

    retry_redis(lambda: forget_unacknowledged(stores.database, stores.bot))
    retry_redis(runner.tidy)
    start(redelivery.send_ahead)
    signals.worker_ready.connect(lambda **_: start(runner.watch), weak=False)
    consume(app, f"{stores.bot}@{fleet}", queue_name(stores.bot), runner.shut_down)
