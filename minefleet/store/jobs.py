"""Job records. They own the order; a Celery message only delivers."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from minefleet.actions.base import describe
from minefleet.errors import BadInput
from minefleet.results import Code, Outcome, Result, Status
from minefleet.settings import Retention
from minefleet.state import GameState, Record
from minefleet.store.counters import DURATION_BOUNDS
from minefleet.store.database import LONGEST_BLOCK, Database, until_answered

MAX_QUEUED = 10_000
"""Jobs that may wait for one bot."""

Claim = Literal["started", "no_lease", "not_queued", "not_next"]


class Order(Record):
    """What was asked for. It never changes."""

    id: str
    bot: str
    action_type: str
    parameters: dict[str, Any]
    urgent: bool = False
    timeout: float | None = None
    """Seconds; replaces the action's own deadline."""
    after: tuple[str, ...] = ()
    """Jobs that must have ended first."""
    always: bool = False
    """Run even when one of `after` did not succeed."""
    expires_in: float | None = None
    """Seconds from being queued, after which the job no longer starts."""

    def __str__(self) -> str:
        return describe(self.action_type, self.parameters)


class JobRecord(Record):
    order: Order
    result: Result
    cancel_requested: bool
    expired: bool


class Jobs:
    def __init__(self, database: Database, retention: Retention) -> None:
        self._database = database
        self._redis = database.redis
        self._keys = database.keys
        self._retention = retention

    def record(self, orders: Sequence[Order]) -> None:
        keys = [key for o in orders for key in (self._keys.job(o.id), self._keys.queue(o.bot))]
        texts = [order.model_dump_json() for order in orders]
        record = partial(self._database.script, "record", keys, [MAX_QUEUED, *texts])
        if refused := until_answered(record):
            bot = orders[refused - 1].bot
            raise BadInput(
                f"At most {MAX_QUEUED} jobs may wait for {bot}, so nothing was queued. "
                f"Wait, or clear the queue with `minefleet stop {bot}`."
            )

    def get(self, job_id: str) -> JobRecord | None:
        return _record_from(*self._and_record(self._reads(), job_id))

    def get_when_ended(self, job_id: str, seconds: float) -> JobRecord | None:
        """Like `await_end` and then `get`, in one round trip."""
        reads = self._reads().xread({self._keys.job_done(job_id): 0}, 1, _block(seconds))
        return _record_from(*self._and_record(reads, job_id)[1:])

    def get_in_line(self, job_id: str, bot: str) -> tuple[JobRecord | None, str | None, str | None]:
        """`get`, `running` and `next_of` in one round trip."""
        reads = self._reads().get(self._keys.running(bot)).lindex(self._keys.queue(bot), 0)
        running, head, *record = self._and_record(reads, job_id)
        return _record_from(*record), running, head

    def statuses(self, job_ids: Sequence[str]) -> list[Status | None]:
        reads = self._reads()
        for job_id in job_ids:
            reads.hget(self._keys.job(job_id), "status")
        return [Status(status) if status else None for status in reads.execute()]

    def queued(self, bot: str, limit: int = 0) -> list[str]:
        """All of them, or the first `limit`."""
        return list(self._redis.lrange(self._keys.queue(bot), 0, limit - 1))

    def next_of(self, bot: str) -> str | None:
        job_id: str | None = self._redis.lindex(self._keys.queue(bot), 0)
        return job_id

    def running(self, bot: str) -> str | None:
        job_id: str | None = self._redis.get(self._keys.running(bot))
        return job_id

    def claim(self, order: Order, token: str, attempt: str) -> Claim:
        keys, bot = self._keys, order.bot
        answer: Claim = self._database.script(
            "claim",
            [keys.job(order.id), keys.queue(bot), keys.running(bot), keys.lease(bot)],
            [order.id, token, attempt],
        )
        if answer == "started":
            self._database.await_disk(keys.job(order.id))
        return answer

    def report_progress(self, job_id: str, message: str, data: dict[str, Any]) -> None:
        self._mark(
            job_id, Status.RUNNING, "progress", json.dumps({"message": message, "data": data})
        )

    def finish(
        self,
        order: Order,
        outcome: Outcome,
        *,
        expected: Status,
        token: str = "",
        state: GameState | None = None,
    ) -> bool:
        """Ends the job if it still has the `expected` status. Safe to repeat."""
        keys, bot = self._keys, order.bot
        about = {"job_id": order.id, "action": order.action_type, "parameters": order.parameters}
        why = f" ({outcome.code})" if outcome.code else ""
        advice = f" {outcome.suggestion}" if outcome.suggestion else ""
        return bool(
            self._database.script(
                "finish",
                [
                    *(keys.job(order.id), keys.job_done(order.id), keys.queue(bot)),
                    *(keys.running(bot), keys.lease(bot), keys.state(bot), keys.memory(bot)),
                    keys.counters,
                ],
                [
                    *(order.id, expected.value, token, outcome.status.value),
                    outcome.model_dump_json(exclude={"success"}),
                    state.model_dump_json() if state else "",
                    f"{order}: {outcome.status}{why}. {outcome.message}{advice}",
                    json.dumps(about | outcome.model_dump(mode="json")),
                    self._retention.memory_entries,
                    round(self._retention.job_days * 24 * 3600),
                    *(order.action_type, outcome.code or "", " ".join(map(str, DURATION_BOUNDS))),
                ],
            )
        )

    def cancel(self, order: Order) -> None:
        """Ends a queued job at once; asks the worker to stop a running one."""
        outcome = Outcome(
            status=Status.CANCELLED, code=Code.CANCELLED, message="Cancelled before it started."
        )
        if self.finish(order, outcome, expected=Status.QUEUED):
            return
        if self._mark(order.id, Status.RUNNING, "cancel", "1"):
            self._redis.publish(self._keys.cancellations(order.bot), order.id)

    def settle(self, record: JobRecord, token: str = "") -> bool:
        """Ends a job that has expired, or that is running with no other worker behind it."""
        order, result = record.order, record.result
        if record.expired:
            outcome = Outcome(
                status=Status.TIMED_OUT,
                code=Code.EXPIRED,
                message=f"Not started within {order.expires_in:g} s.",
            )
        elif result.status is Status.RUNNING:
            outcome = Outcome(
                status=Status.INTERRUPTED,
                code=Code.WORKER_STOPPED,
                message="The worker died during this job. `data` is the last progress it reported.",
                suggestion="See what was done with `observe`, then send what is left.",
                data=result.data,
            )
        else:
            return False
        return self.finish(order, outcome, expected=result.status, token=token)

    def await_end(self, job_id: str, seconds: float) -> bool:
        """Blocks until the job has ended, or for at most `seconds`, which is capped at two."""
        return bool(self._redis.xread({self._keys.job_done(job_id): 0}, 1, _block(seconds)))

    def _reads(self) -> Any:
        return self._redis.pipeline(transaction=False)

    def _and_record(self, reads: Any, job_id: str) -> list[Any]:
        return list(reads.hgetall(self._keys.job(job_id)).time().execute())

    def _mark(self, job_id: str, status: Status, field: str, value: str) -> bool:
        arguments = [status.value, field, value]
        return bool(self._database.script("mark", [self._keys.job(job_id)], arguments))


def _block(seconds: float) -> int:
    return max(1, round(1000 * min(seconds, LONGEST_BLOCK)))


def _record_from(fields: dict[str, str], now: tuple[int, int]) -> JobRecord | None:
    if not fields:
        return None
    order = Order.model_validate_json(fields["order"])
    result = Result(
        **json.loads(fields.get("outcome") or fields.get("progress") or "{}")
        | {"status": fields["status"]},
        job_id=order.id,
        bot=order.bot,
        action=order.action_type,
        parameters=order.parameters,
        submitted_at=_moment(fields["submitted_at"]),
        started_at=_moment(fields.get("started_at")),
        finished_at=_moment(fields.get("finished_at")),
    )
    waited = now[0] + now[1] / 1e6 - float(fields["submitted_at"])
    overdue = order.expires_in is not None and waited > order.expires_in
    return JobRecord(
        order=order,
        result=result,
        cancel_requested="cancel" in fields,
        expired=overdue and result.status is Status.QUEUED,
    )


def _moment(seconds: str | None) -> datetime | None:
    return datetime.fromtimestamp(float(seconds), UTC) if seconds else None
