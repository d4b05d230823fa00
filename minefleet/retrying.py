"""Makes new orders from jobs that have ended."""

from collections.abc import Collection, Sequence
from graphlib import TopologicalSorter

from minefleet.actions.catalogue import definitions
from minefleet.errors import BadInput
from minefleet.jobfile import MAX_JOBS, new_job_id
from minefleet.results import Code, Status
from minefleet.store.jobs import JobRecord, Jobs, Order

FAILURES = (Status.FAILED, Status.PARTIAL, Status.TIMED_OUT, Status.INTERRUPTED)


def worth_retrying(
    jobs: Jobs, records: Sequence[JobRecord], bots: Collection[str]
) -> list[JobRecord]:
    """The failures that nobody has dealt with, and the jobs that were skipped because of them."""
    chosen = {
        record.order.id: record
        for record in records
        if (record.result.status in FAILURES or record.result.code == Code.SKIPPED)
        and not (record.result.retried_as or record.order.goal or _objection(record, bots))
    }
    skipped = {
        key: one.order.after for key, one in chosen.items() if one.result.code == Code.SKIPPED
    }
    others = _read(jobs, {key for after in skipped.values() for key in after} - chosen.keys())
    sound = {key for key, one in others.items() if one.result.success or one.result.retried_as}
    for job_id in TopologicalSorter(skipped).static_order():
        # It must not run without a job that it waited for, such as one that was cancelled.
        if not all(other in chosen or other in sound for other in skipped.get(job_id, ())):
            del chosen[job_id]
    return list(chosen.values())


def repeated(jobs: Jobs, records: Sequence[JobRecord], bots: Collection[str]) -> list[Order]:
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
    others = _read(jobs, {key for order in orders for key in order.after} - new_ids.keys())
    latest = {key: one.result.retried_as or key for key, one in others.items()}
    open_now = {
        key for key, one in _read(jobs, latest.values()).items() if not one.result.status.final
    }
    awaited = new_ids | {
        key: successor for key, successor in latest.items() if successor in open_now
    }
    return [
        order.model_copy(
            update={
                "id": new_ids[order.id],
                "retry_of": order.id,
                "after": tuple(awaited[key] for key in order.after if key in awaited),
                "urgent": False,
                "goal": None,
            }
        )
        for order in orders
    ]


def _objection(record: JobRecord, bots: Collection[str]) -> str | None:
    order, status = record.order, record.result.status
    if not status.final:
        return f"is still {status}. Wait for it, or cancel it first."
    if order.bot not in bots:
        return f"was for {order.bot}, who has left the fleet. Add that bot first."
    if order.action_type not in definitions():
        return f"is a {order.action_type}, which only the program that sent it can send again."
    return None


def _read(jobs: Jobs, job_ids: Collection[str]) -> dict[str, JobRecord]:
    return {record.order.id: record for record in jobs.get_many(list(job_ids)) if record}
