"""Gives the bot's body to one job or reflex at a time, and turns what happens into an outcome."""

import itertools
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from redis import RedisError

from minefleet.actions.catalogue import parse_recorded
from minefleet.errors import BadInput
from minefleet.game.names import UnknownName
from minefleet.results import Code, Outcome, Status
from minefleet.state import GameState
from minefleet.store.jobs import Order

from . import reflexes
from .alarm import Alarm
from .bridge import BridgeStop
from .connection import Connection
from .failure import Failure
from .journal import Journal
from .lease import Lease
from .pausing import Pausing
from .stores import Stores
from .work import Work

log = logging.getLogger("minefleet.worker")

_SETTLING_SECONDS = 60
_IDLE_REFLEX_SECONDS = 120
_BACK_TO_BACK_SECONDS = 0.5


class Performer:
    def __init__(
        self, stores: Stores, lease: Lease, journal: Journal, connection: Connection
    ) -> None:
        self.journal = journal
        self.pausing = Pausing(stores, connection)
        self.alarm = Alarm()
        self._stores = stores
        self._lease = lease
        self._connection = connection
        self._scopes = itertools.count(1)
        self._body = threading.Lock()
        self._work: Work | None = None
        self._last_job = ("", 0.0)
        """Its id, and when it ended."""

    @property
    def is_ready(self) -> bool:
        return self._connection.link is not None and self._lease.is_fresh

    @property
    def job_id(self) -> str | None:
        return work.job_id if (work := self._work) else None

    def stop(self, job_id: str | None, reason: Outcome) -> None:
        """Stops this job if it has the body; with None, whatever has it."""
        if (work := self._work) and job_id in (None, work.job_id):
            work.clock.stop(reason)

    @contextmanager
    def turn(self, job_id: str | None, patience: float) -> Iterator[Work | None]:
        """None when the bot is out of the game, or still taken after `patience` seconds."""
        if not self._body.acquire(timeout=patience):
            yield None
            return
        try:
            if link := self._connection.link:
                self._work = Work(job_id, next(self._scopes), link, self._stores, self.alarm)
                self._work.body.on_danger = self._react
            yield self._work
        finally:
            if self._work:
                self._work.clock.disarm()
            self._work = None
            self._body.release()

    def perform(self, work: Work, order: Order) -> tuple[Outcome, GameState | None]:
        """The outcome, and the game state after it. It never raises."""
        try:
            with self.pausing.lifted(order.action_type):
                outcome = Outcome(status=Status.SUCCEEDED, message=self._carry_out(work, order))
        except Exception as error:
            outcome = _outcome_of(error, work)
        work.clock.disarm()
        state = None
        with suppress(BridgeStop):
            state = work.body.release()
        self._last_job = (order.id, time.monotonic())
        self._connection.catch_up(work.link.bridge)
        work.conclude()
        report = {"data": work.data | outcome.data, "warnings": tuple(work.warnings)}
        return outcome.model_copy(update=report), state

    def guard_while_idle(self) -> None:
        """A running job is told of danger by its own calls. This is for the time between jobs."""
        while self._connection.danger.wait():
            self._connection.danger.clear()
            with self.turn(None, 0) as work, suppress(BridgeStop):
                if work:
                    work.clock.start(_IDLE_REFLEX_SECONDS)
                    try:
                        with self.pausing.lifted():
                            self._react()
                    finally:
                        work.body.release()

    def _carry_out(self, work: Work, order: Order) -> str:
        action = parse_recorded(order.action_type, order.parameters)
        handler = import_module(f"{__package__}.actions.{action.action_type}")
        work.clock.start(order.timeout or _SETTLING_SECONDS, fixed=order.timeout is not None)
        work.begin(settle=action.listed, queued=self._seconds_queued(order))
        if order.timeout is None:
            work.clock.start(action.time_limit(work.before.position))
        message: str = handler.run(work, action)
        return message

    def _seconds_queued(self, order: Order) -> float:
        """A job must see what happened before it was sent, and what the jobs in `after` did.

        If the last job's confirmation was asked for later than that, this one needs no other.
        """
        last_id, ended_at = self._last_job
        if set(order.after) - {last_id} or time.monotonic() - ended_at > _BACK_TO_BACK_SECONDS:
            return 0
        with suppress(RedisError):
            record = self._stores.jobs.get(order.id)
            if record and (sent := record.result.submitted_at) and record.result.started_at:
                return (record.result.started_at - sent).total_seconds()
        return 0

    def _react(self) -> None:
        assert self._work
        with self._work.clock.suspended():
            reflexes.react(self._work, self.journal, lambda kind: self._lease.announce(reflex=kind))


def _outcome_of(error: Exception, work: Work) -> Outcome:
    short = Status.PARTIAL if work.did_something else Status.FAILED
    match error:
        case Failure():
            return Outcome(
                status=short,
                code=error.code,
                message=work.with_progress(error.message),
                suggestion=error.suggestion,
                data=error.data,
            )
        case UnknownName():
            cause, _, mend = str(error).rpartition(". ")
            return Outcome(
                status=short,
                code=Code.UNKNOWN_NAME,
                message=f"{cause}.",
                suggestion=mend,
                data={"nearest": list(error.nearest)},
            )
        case BadInput():
            return Outcome(status=short, code=Code.BAD_INPUT, message=str(error))
        case BridgeStop(code="ABORTED") if stopped := work.clock.stopped:
            return stopped.model_copy(update={"message": work.with_progress(stopped.message)})
        case BridgeStop(code="DIED"):
            return Outcome(
                status=short,
                code=Code.DIED,
                message=str(error),
                suggestion="The bot has respawned. What it carried may lie where it died.",
                data=error.details,
            )
        case BridgeStop(code="DISCONNECTED" | "CRASHED"):
            return Outcome(
                status=Status.INTERRUPTED,
                code=Code.DISCONNECTED,
                message=work.with_progress(f"Cut off from the game. {error}"),
                data={} if hasattr(work, "before") else {"began": False},
                suggestion="See what was done with `observe`, then send what is left.",
            )
        case BridgeStop(code="NOT_CONFIRMED" | "WINDOW_CLOSED"):
            return Outcome(
                status=short,
                code=Code.NOT_CONFIRMED,
                message=work.with_progress(str(error)),
                suggestion="See what was done with `observe`, then send what is left.",
            )
    log.error("Job %s met a fault in minefleet", work.job_id, exc_info=error)
    return Outcome(
        status=short,
        code=Code.INTERNAL_ERROR,
        message=f"A fault in minefleet: {error!r}.",
        suggestion="Report it, with the worker's log.",
    )
