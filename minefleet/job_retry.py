"""Makes new orders from jobs that have ended."""

from collections.abc import Callable, Collection, Mapping, Sequence
from graphlib import TopologicalSorter
from heapq import heappop, heappush

from minefleet.actions.registry import is_built_in
from minefleet.errors import BadInput
from minefleet.jobfile import MAX_JOBS, new_job_id
from minefleet.models.results import Code, Status
from minefleet.store.jobs import JobRecord, JobSpec, JobStore

Workers = Mapping[str, Callable[[], Collection[str]]]
"""Each bot of the fleet, and a function that gives the actions that can be sent to it."""

FAILURES = (Status.FAILED, Status.PARTIAL, Status.TIMED_OUT, Status.INTERRUPTED)


def worth_retrying(jobs: JobStore, records: Sequence[JobRecord], bots: Workers) -> list[JobRecord]:
    """The failures that nobody has dealt with, and the jobs that were skipped because of them."""
    open_cases = [
        record
        for record in records
        if not (record.result.retried_as or record.order.goal or _objection(record, bots))
    ]
    chosen = {record.order.id: record for record in _failures_among(jobs, open_cases)}
    unstarted = [one.order for one in chosen.values() if one.result.status not in FAILURES]
    last = _last_attempts(jobs, {key for order in unstarted for key in order.after})
    needs = {
        order.id: [last[key].order.id if key in last else key for key in order.after]
        for order in unstarted
    }
    sound = {
        one.order.id for one in last.values() if one.result.success or not one.result.status.final
    }
    for job_id in TopologicalSorter(needs).static_order():
        # It must not run without a job that it waited for, such as one that was cancelled.
        if not all(other in chosen or other in sound for other in needs.get(job_id, ())):
            del chosen[job_id]
    return list(chosen.values())


def repeated(jobs: JobStore, records: Sequence[JobRecord], bots: Workers) -> list[JobSpec]:
    """In the order of the first submission. They wait for each other as the old jobs did."""
    if len(records) > MAX_JOBS:
        raise BadInput(
            f"At most {MAX_JOBS} jobs can be retried at once, not {len(records)}. "
            "Choose fewer, by bot or by time."
        )
    for record in records:
        if objection := _objection(record, bots):
            raise BadInput(f"Job {record.order.id} {objection} Nothing was queued.")
    orders = [record.order for record in sorted(records, key=lambda record: record.position)]
    new_ids = {order.id: new_job_id() for order in orders}
    awaited = dict(new_ids)
    others = {key for order in orders for key in order.after} - new_ids.keys()
    for key, last in _last_attempts(jobs, others).items():
        if last.order.id in new_ids or not last.result.status.final:
            awaited[key] = new_ids.get(last.order.id, last.order.id)
    return _prerequisites_first(
        [
            order.but(
                id=new_ids[order.id],
                retry_of=order.id,
                after=tuple(awaited[key] for key in order.after if key in awaited),
                urgent=False,
                goal=None,
                traceparent=None,
            )
            for order in orders
        ]
    )


def _failures_among(jobs: JobStore, records: Sequence[JobRecord]) -> list[JobRecord]:
    """A retry that was cancelled before it started stands for the job that it was to repeat."""
    found, pairs = [], [(record, record) for record in records]
    while pairs:
        withdrawn = {}
        for record, attempt in pairs:
            result = attempt.result
            if result.status in FAILURES or result.code == Code.SKIPPED:
                found.append(record)
            elif result.status is Status.CANCELLED and result.retry_of and not result.started_at:
                withdrawn[result.retry_of] = record
        pairs = [(withdrawn[key], earlier) for key, earlier in _read(jobs, withdrawn).items()]
    return found


def _last_attempts(jobs: JobStore, job_ids: Collection[str]) -> dict[str, JobRecord]:
    """Follows each job's retries, up to one that has succeeded."""
    last: dict[str, JobRecord] = {}
    following = {key: key for key in job_ids}
    while following:
        found = _read(jobs, set(following.values()))
        reached = {key: found[later] for key, later in following.items() if later in found}
        last |= reached
        following = {
            key: one.result.retried_as
            for key, one in reached.items()
            if one.result.retried_as and not one.result.success
        }
    return last


def _prerequisites_first(orders: Sequence[JobSpec]) -> list[JobSpec]:
    """Otherwise as given. A job's second attempt is younger than the jobs that wait for it."""
    places = {order.id: place for place, order in enumerate(orders)}
    sorter = TopologicalSorter(
        {places[o.id]: [places[key] for key in o.after if key in places] for o in orders}
    )
    sorter.prepare()
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for place in sorter.get_ready():
            heappush(ready, place)
        sorter.done(place := heappop(ready))
        ordered.append(orders[place])
    return ordered


def _objection(record: JobRecord, bots: Workers) -> str | None:
    order, status = record.order, record.result.status
    if not status.final:
        return f"is still {status}. Wait for it, or cancel it first."
    if order.bot not in bots:
        return f"was for {order.bot}, who has left the fleet. Add that bot first."
    if order.action_type in bots[order.bot]():
        return None
    if is_built_in(order.action_type):
        return f"uses {order.action_type}, which only the program that sent it can send again."
    return f"uses {order.action_type}, and the worker of {order.bot} lacks that plugin now."


def _read(jobs: JobStore, job_ids: Collection[str]) -> dict[str, JobRecord]:
    return {record.order.id: record for record in jobs.get_many(list(job_ids)) if record}
