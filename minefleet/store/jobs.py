"""Job records. They own the order; a Celery message only delivers."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal, TypeVar

from minefleet.actions.base import describe
from minefleet.errors import BadInput, FleetUnavailable
from minefleet.models.results import Code, Outcome, Result, Status
from minefleet.models.state import GameState, Record
from minefleet.store.counters import DURATION_BOUNDS
from minefleet.store.database import LONGEST_BLOCK, ExpiringStore
from minefleet.store.health import eviction_error
from minefleet.store.retry import until_answered

MAX_QUEUED = 10_000
"""Jobs that may wait for one bot."""
CHUNK = 1000
"""Jobs that one script reads or ends, so that workers never wait long for Redis."""
NOT_STARTED = Outcome(
    status=Status.CANCELLED, code=Code.CANCELLED, message="Cancelled before it started."
)

Claim = Literal["started", "no_lease", "not_queued", "not_next", "evicting"]

_T = TypeVar("_T")


class AlreadyRetried(Exception):
    """Another client was first."""


class JobSpec(Record):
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
    retry_of: str | None = None
    goal: str | None = None
    """The goal whose thinking loop sent it."""
    traceparent: str | None = None
    """The span that led to it, in the W3C's form."""

    def __str__(self) -> str:
        return describe(self.action_type, self.parameters)


class JobRecord(Record):
    order: JobSpec
    result: Result
    cancel_requested: bool
    expired: bool
    position: str = ""
    """Sorts jobs in the order of their submission. The start of its line in the history."""
    start_tick: int | None = None
    """In lockstep, the world's game time when the job started."""


class JobStore(ExpiringStore):
    def record(
        self, orders: Sequence[JobSpec], unsent: Collection[str] = (), *, retry_once: bool = False
    ) -> None:
        """The messages of the jobs in `unsent` are left to the worker."""
        keys = self._keys
        queues = {bot: keys.queue(bot) for bot in {order.bot for order in orders}}
        jobs = [(o.model_dump_json(exclude_none=True), o.id in unsent) for o in orders]
        arguments = [
            keys.job(""),
            MAX_QUEUED,
            json.dumps(queues),
            int(retry_once),
            json.dumps(jobs),
        ]
        record = partial(self._database.script, "record", [keys.roster, keys.history()], arguments)
        match until_answered(record):
            case ["full", bot]:
                raise BadInput(
                    f"At most {MAX_QUEUED} jobs may wait for {bot}, so nothing was queued. "
                    f"Wait, or clear the queue with `minefleet stop {bot}`."
                )
            case ["removed", bot]:
                raise BadInput(
                    f"{bot} has been removed from the fleet, so nothing was queued. "
                    f"Add it again with `minefleet add {bot}`."
                )
            case ["evicting", policy]:
                raise FleetUnavailable(eviction_error(self._database, policy))
            case ["retried", job_id]:
                raise AlreadyRetried(job_id)

    def get(self, job_id: str) -> JobRecord | None:
        return _record_from(*self._and_record(self._reads(), job_id))

    def get_many(self, job_ids: Sequence[str]) -> list[JobRecord | None]:
        return [_record_from(*found) for found in self.fields(job_ids)]

    def settled(self, job_ids: Sequence[str]) -> list[JobRecord | None]:
        """`get_many`, after ending those that no worker would."""
        found = self.get_many(job_ids)
        return [self.get(one.order.id) if one and self.settle(one) else one for one in found]

    def fields(self, job_ids: Sequence[str]) -> Iterator[tuple[dict[str, str], Sequence[int]]]:
        """Each record as it is stored, or empty, with Redis's time."""
        for chunk in chunks(job_ids):
            now, text = self._database.script("read", [], [self._keys.job(""), json.dumps(chunk)])
            for flat in map(list, json.loads(text)):
                yield dict(zip(flat[::2], flat[1::2], strict=True)), (int(now[0]), int(now[1]))

    def get_when_ended(self, job_id: str, seconds: float) -> JobRecord | None:
        """Like `await_end` and then `get`, in one round trip."""
        reads = self._reads().xread({self._keys.job_done(job_id): 0}, 1, _block(seconds))
        return _record_from(*self._and_record(reads, job_id)[1:])

    def get_in_line(self, job_id: str, bot: str) -> tuple[JobRecord | None, str | None, list[str]]:
        """`get`, `running` and the queue's first two ids in one round trip."""
        reads = self._reads().get(self._keys.running(bot)).lrange(self._keys.queue(bot), 0, 1)
        running, front, *record = self._and_record(reads, job_id)
        return _record_from(*record), running, front

    def statuses(self, job_ids: Sequence[str]) -> list[Status | None]:
        reads = self._reads()
        for job_id in job_ids:
            reads.hget(self._keys.job(job_id), "status")
        return [Status(status) if status else None for status in reads.execute()]

    def is_unmet(self, job_id: str) -> bool:
        """Whether a job whose record has expired did not succeed."""
        return self._redis.zscore(self._keys.unmet, job_id) is not None

    def unsent(self, bot: str, within: int) -> list[JobSpec]:
        """Those of the queue's first jobs whose messages were left to the worker."""
        arguments = [self._keys.job(""), within]
        texts = self._database.script("unsent", [self._keys.queue(bot)], arguments)
        return list(map(JobSpec.model_validate_json, texts))

    def drop(self, bot: str, job_id: str) -> None:
        """Takes an id whose record is lost out of the queue."""
        self._redis.lrem(self._keys.queue(bot), 1, job_id)

    def queued(self, bot: str, limit: int = 0) -> list[str]:
        """All of them, or the first `limit`."""
        return list(self._redis.lrange(self._keys.queue(bot), 0, limit - 1))

    def next_of(self, bot: str) -> str | None:
        job_id: str | None = self._redis.lindex(self._keys.queue(bot), 0)
        return job_id

    def has_any(self, bot: str) -> bool:
        """Whether a job of the bot is queued or running."""
        return bool(self._redis.exists(self._keys.queue(bot), self._keys.running(bot)))

    def running(self, bot: str) -> str | None:
        job_id: str | None = self._redis.get(self._keys.running(bot))
        return job_id

    def claim(self, order: JobSpec, token: str, attempt: str) -> Claim:
        keys, bot = self._keys, order.bot
        answer: Claim = self._database.script(
            "claim",
            [
                keys.job(order.id),
                keys.queue(bot),
                keys.running(bot),
                keys.lease(bot),
                keys.history(),
            ],
            [order.id, token, attempt, bot],
        )
        if answer == "started":
            self._database.await_disk(keys.job(order.id))
        return answer

    def report_progress(self, job_id: str, message: str, data: dict[str, Any]) -> None:
        self._mark(
            job_id, Status.RUNNING, "progress", json.dumps({"message": message, "data": data})
        )

    def note_start_tick(self, job_id: str, tick: int) -> None:
        self._mark(job_id, Status.RUNNING, "start_tick", str(tick))

    def finish(
        self,
        order: JobSpec,
        outcome: Outcome,
        *,
        expected: Status,
        token: str = "",
        state: GameState | None = None,
    ) -> bool:
        """Ends the job if it still has the `expected` status. Safe to repeat."""
        keys, bot = self._keys, order.bot
        return bool(
            self._database.script(
                "finish",
                [
                    *(keys.job(order.id), keys.queue(bot), keys.running(bot), keys.lease(bot)),
                    *(keys.state(bot), keys.counters),
                ],
                [
                    *(self.shared([bot]), order.id, bot, expected.value, token),
                    outcome.status.value,
                    outcome.model_dump_json(exclude={"success"}),
                    state.model_dump_json() if state else "",
                    *memory_entry(order, outcome.model_dump(mode="json")),
                    *(order.action_type, outcome.code or "", " ".join(map(str, DURATION_BOUNDS))),
                ],
            )
        )

    def shared(self, bots: Collection[str]) -> str:
        """What `_ending.lua` needs to end jobs of these bots."""
        keys = self._keys
        return json.dumps(
            {
                "job": keys.job(""),
                "done": keys.job_done(""),
                "history": keys.history(),
                "unmet": keys.unmet,
                "memory": {bot: keys.memory(bot) for bot in bots},
                "entries": str(self._most_entries),
                "keep": str(self._keep_seconds),
            }
        )

    def cancel(self, order: JobSpec) -> None:
        """Ends a queued job at once; asks the worker to stop a running one."""
        if self.finish(order, NOT_STARTED, expected=Status.QUEUED):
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


def chunks(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    return (items[start : start + CHUNK] for start in range(0, len(items), CHUNK))


def memory_entry(order: JobSpec, outcome: Mapping[str, Any]) -> tuple[str, str]:
    """The text and the data that tell of a job's end. `outcome` is an Outcome as JSON."""
    about = {"job_id": order.id, "action": order.action_type, "parameters": order.parameters}
    why = f" ({outcome['code']})" if outcome["code"] else ""
    advice = f" {outcome['suggestion']}" if outcome["suggestion"] else ""
    text = f"{order}: {outcome['status']}{why}. {outcome['message']}{advice}"
    return text, json.dumps({**about, **outcome})


def _block(seconds: float) -> int:
    return max(1, round(1000 * min(seconds, LONGEST_BLOCK)))


def _record_from(fields: dict[str, str], now: Sequence[int]) -> JobRecord | None:
    if not fields:
        return None
    order = JobSpec.model_validate_json(fields["order"])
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
        retry_of=order.retry_of,
        retried_as=fields.get("retried_as"),
    )
    waited = now[0] + now[1] / 1e6 - float(fields["submitted_at"])
    overdue = order.expires_in is not None and waited > order.expires_in
    return JobRecord(
        order=order,
        result=result,
        cancel_requested="cancel" in fields,
        expired=overdue and result.status is Status.QUEUED,
        position=f"{fields['submitted_at']} {int(fields.get('place', 0)):05d} {order.id}",
        start_tick=int(fields["start_tick"]) if "start_tick" in fields else None,
    )


def _moment(seconds: str | None) -> datetime | None:
    return datetime.fromtimestamp(float(seconds), UTC) if seconds else None
