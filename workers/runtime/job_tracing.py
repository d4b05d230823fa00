"""The span of a job. It has no parameters and no message, which can hold chat."""

from contextlib import AbstractContextManager

from minefleet import tracing
from minefleet.models.results import Outcome, Status
from minefleet.store.jobs import JobSpec


def job_span(order: JobSpec, fleet: str) -> AbstractContextManager[tracing.TraceSpan]:
    attributes = {
        "minefleet.fleet": fleet,
        "minefleet.bot": order.bot,
        "minefleet.goal.id": order.goal,
        "minefleet.job.id": order.id,
        "minefleet.job.action": order.action_type,
        "minefleet.job.retry_of": order.retry_of,
    }
    return tracing.span(f"job {order.action_type}", "CONSUMER", attributes, order.traceparent)


def note_outcome(span: tracing.TraceSpan, outcome: Outcome) -> None:
    code = outcome.code and str(outcome.code)
    span.set(
        {
            "minefleet.job.status": outcome.status.value,
            "minefleet.job.code": code,
            "minefleet.job.ticks": outcome.ticks,
        }
    )
    if outcome.status not in (Status.SUCCEEDED, Status.CANCELLED):
        span.fail(code or outcome.status.value)
