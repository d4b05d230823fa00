"""A job's way from its Celery message to its stored result."""

import logging
import secrets
import threading
import time
from contextlib import suppress
from functools import partial

from redis import RedisError

from minefleet.models.results import Code, Outcome, Result, Status
from minefleet.store.glances import GlanceStore
from minefleet.store.jobs import JobRecord, JobSpec
from minefleet.store.retry import retry_redis

from ..clock import CANCELLED, SHUTTING_DOWN
from ..failure import WorkerStuck
from ..stores import BotStores
from .executor import ActionExecutor
from .job_tracing import job_span, note_outcome
from .lease import Lease
from .redelivery import Redelivery

log = logging.getLogger("minefleet.worker")

_POLL_SECONDS = 0.1
_TIDY_SECONDS, _IDLE_TIDY_SECONDS = 0.5, 2
_MOST_UNANSWERED = 10
_STALE_STREAK = 3


class UnknownJob(Exception):
    """A message that no job record stands behind."""


class JobRunner:
    def __init__(
        self, stores: BotStores, lease: Lease, executor: ActionExecutor, redelivery: Redelivery
    ) -> None:
        self._stores = stores
        self._lease = lease
        self._executor = executor
        self._redelivery = redelivery
        self._stopping = threading.Event()
        self._busy = threading.Lock()
        self._too_early: set[str] = set()
        """Jobs whose message came before their turn, and must be sent again."""
        self._unattended: str | None = None
        self._unanswered = 0
        """Messages that the worker has sent itself since one last arrived."""
        self._stale = 0
        """Messages since a job last started. A cleared queue leaves thousands behind."""

    def run(self, job_id: str) -> Outcome | None:
        """How the job ended, now or earlier. None when it is not its turn."""
        with self._busy:
            self._unattended, self._unanswered = None, 0
            self._stale += 1
            self._too_early.discard(job_id)
            result = self._run_to_end(job_id)
            is_behind_stale = self._stale > 0 and self._stale % _STALE_STREAK == 0
            if self._too_early or is_behind_stale:
                with suppress(RedisError):
                    head = self._stores.jobs.next_of(self._stores.bot)
                    if head and (result is None or is_behind_stale or head in self._too_early):
                        self._send_again(head)
            return result

    def shut_down(self) -> None:
        self._stopping.set()
        self._executor.stop(None, SHUTTING_DOWN)

    def watch(self) -> None:
        """Listens for cancellations and glances, and tidies up while none comes."""
        database = self._stores.database
        while not self._stopping.is_set():
            with suppress(RedisError), database.redis.pubsub() as channel:
                glances = database.keys.glance_requests(self._stores.bot)
                channel.subscribe(database.keys.cancellations(self._stores.bot), glances)
                while not self._stopping.is_set():
                    is_idle = not (self._unattended or self._busy.locked())
                    seconds = _IDLE_TIDY_SECONDS if is_idle else _TIDY_SECONDS
                    if not (message := channel.get_message(True, seconds)):
                        self.tidy()
                    elif message["channel"] == glances:
                        GlanceStore(database).answer(message["data"], self._executor.glance())
                    elif job_id := message["data"]:
                        self._executor.stop(job_id, CANCELLED)
                    else:
                        self._executor.stop_recovery(CANCELLED)
            time.sleep(_TIDY_SECONDS)

    def tidy(self) -> None:
        """Makes up for lost messages, and ends the job that a dead worker left running."""
        jobs = self._stores.jobs
        if not self._busy.acquire(blocking=False):
            job_id = self._executor.job_id
            if job_id and (record := jobs.get(job_id)) and record.cancel_requested:
                self._executor.stop(job_id, CANCELLED)
            return
        try:
            head = None
            if jobs.has_any(self._stores.bot):
                self._settle_leftover()
                head = jobs.next_of(self._stores.bot)
            has_given_up = self._lease.presence.phase == "gave_up"
            if head is None:
                self._too_early.clear()
            elif head == self._unattended and (self._executor.is_ready or has_given_up):
                if (unanswered := self._unanswered + 1) > _MOST_UNANSWERED:
                    raise WorkerStuck("Celery has stopped delivering messages.")
                self._unanswered = unanswered if self._send_again(head) else 0
                head = None
            self._unattended = head
        finally:
            self._busy.release()

    def _run_to_end(self, job_id: str) -> Outcome | None:
        jobs, bot = self._stores.jobs, self._stores.bot
        while not self._stopping.is_set():
            try:
                record, running, front = jobs.get_in_line(job_id, bot)
                self._redelivery.arrived(job_id, others_wait=bool(set(front) - {job_id}))
                if record is None or record.order.bot != bot:
                    raise UnknownJob(f"{bot} has no job {job_id}. Send jobs with Fleet.submit.")
                if record.result.status.final:
                    return record.result
                if jobs.settle(record, self._lease.token) or (running and self._settle_leftover()):
                    continue
                if front[:1] != [job_id]:
                    self._too_early.add(job_id)
                    return None
                if self._may_start(record) and (outcome := self._start(record.order)):
                    return outcome
            except RedisError as error:
                log.warning("Waiting for Redis: %s", error)
                self._stopping.wait(1)
        with suppress(RedisError):
            if (record := jobs.get(job_id)) and record.result.status.final:
                return record.result
        return None

    def _may_start(self, record: JobRecord) -> bool:
        """Ends a job that can never start, and waits a moment for one that cannot yet."""
        jobs, order = self._stores.jobs, record.order
        earlier = dict(zip(order.after, jobs.statuses(order.after), strict=True))
        ended = {job: status for job, status in earlier.items() if status and status.final}
        unmet = [job for job, status in ended.items() if status is not Status.SUCCEEDED]
        expired = [job for job, status in earlier.items() if status is None]
        if not order.always and (forgotten := next(filter(jobs.is_unmet, expired), None)):
            outcome = _skipped(f"Skipped, because job {forgotten} did not succeed.")
            jobs.finish(order, outcome, expected=Status.QUEUED)
        elif unmet and not order.always:
            if cause := jobs.get(unmet[0]):
                jobs.finish(order, _skipped_because_of(cause.result), expected=Status.QUEUED)
        elif awaited := [job for job, status in earlier.items() if status and not status.final]:
            # Its own worker may be gone.
            has_ended = jobs.await_end(awaited[0], 3 * _POLL_SECONDS)
            if not has_ended and (other := jobs.get(awaited[0])):
                jobs.settle(other)
        elif self._lease.presence.phase == "gave_up":
            outcome = Outcome(
                status=Status.FAILED,
                code=Code.NOT_CONNECTED,
                message=f"{order.bot} cannot join the game. {self._lease.presence.reason}",
            )
            jobs.finish(order, outcome, expected=Status.QUEUED)
        elif self._executor.is_ready:
            return True
        else:
            self._stopping.wait(_POLL_SECONDS)
        return False

    def _start(self, order: JobSpec) -> Outcome | None:
        """None unless the job has run, and this outcome is the one that was stored."""
        jobs, token, attempt = self._stores.jobs, self._lease.token, secrets.token_hex(8)
        with self._executor.turn(order.id, _POLL_SECONDS) as context:
            if context is None or self._stopping.is_set():
                return None
            claim = retry_redis(lambda: jobs.claim(order, token, attempt), self._stopping.is_set)
            if claim != "started":
                self._stopping.wait(_POLL_SECONDS if claim in ("no_lease", "evicting") else 0)
                return None
            self._stale = 0
            log.info("%s starts: %s", order.id, order)
            with job_span(order, self._stores.database.keys.fleet) as span:
                outcome, after = self._executor.perform(context, order)
                note_outcome(span, outcome)
            log.info("%s %s: %s", order.id, outcome.status, outcome.message)
            with self._executor.journal.newest(after) as state:
                finish = partial(jobs.finish, order, outcome, expected=Status.RUNNING, token=token)
                is_stored = retry_redis(lambda: finish(state=state), self._stopping.is_set)
            return outcome if is_stored else None

    def _settle_leftover(self) -> bool:
        """Called between jobs, when whatever is marked as running is not."""
        jobs = self._stores.jobs
        job_id = jobs.running(self._stores.bot)
        record = jobs.get(job_id) if job_id else None
        return record is not None and jobs.settle(record, self._lease.token)

    def _send_again(self, job_id: str) -> bool:
        if not (is_sent := self._redelivery.send_again(job_id)):
            log.warning("The record of job %s is lost, so it is taken out of the queue.", job_id)
            self._stores.jobs.drop(self._stores.bot, job_id)
        return is_sent


def _skipped_because_of(cause: Result) -> Outcome:
    """Down a chain of skipped jobs, each names the one that failed first."""
    why = f"{cause.bot}'s {cause.action} (job {cause.job_id}) ended as {cause.status}"
    return _skipped(cause.message if cause.code == Code.SKIPPED else f"Skipped, because {why}.")


def _skipped(message: str) -> Outcome:
    return Outcome(
        status=Status.CANCELLED,
        code=Code.SKIPPED,
        message=message,
        suggestion="Fix that job, or mark this one `always`.",
    )
