"""Gives the bot to one job or reflex at a time, and turns what happens into an outcome."""

import itertools
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from redis import RedisError

from minefleet.actions.registry import parse_recorded
from minefleet.game.facts import TICKS_PER_SECOND
from minefleet.models.results import Code, Outcome, Status
from minefleet.models.state import GameState
from minefleet.plugins import Failure
from minefleet.store.jobs import JobSpec

from ..bot.bridge import BridgeError
from ..bot.wire.envelope import ErrorCode
from ..context import JobContext
from ..failure import SEE_WHAT_WAS_DONE, NestedFailure, as_failure
from ..plugins import WorkerPlugins, checked_outcome, time_limit_of
from ..skills.protection import refuse_if_protected
from ..skills.sensing import describing
from ..skills.sensing.view import View, box_around
from ..skills.survival.shelter import Shelter
from ..stores import BotStores
from ..timer import SharedTimer
from . import reflexes
from .connection import GameConnection
from .journal import Journal
from .lease import Lease
from .pacing import PaceKeeper
from .pausing import PauseController

log = logging.getLogger("minefleet.worker")

_SETTLING_SECONDS = 60
_IDLE_REFLEX_SECONDS = 120
_BACK_TO_BACK_SECONDS = 0.5
_GLANCE_RADIUS = 8


class ActionExecutor:
    def __init__(
        self,
        stores: BotStores,
        lease: Lease,
        journal: Journal,
        connection: GameConnection,
        plugins: WorkerPlugins,
    ) -> None:
        self.plugins = plugins
        self.journal = journal
        self.pausing = PauseController(stores, connection)
        self.pacing = PaceKeeper(stores, connection)
        self.timer = SharedTimer()
        self._stores = stores
        self._lease = lease
        self._connection = connection
        self._scopes = itertools.count(1)
        self._body = threading.Lock()
        self._context: JobContext | None = None
        self._last_job = ("", 0.0)
        """Its id, and when it ended."""

    @property
    def is_ready(self) -> bool:
        return self._connection.session is not None and self._lease.is_fresh

    @property
    def job_id(self) -> str | None:
        return context.job_id if (context := self._context) else None

    def stop(self, job_id: str | None, reason: Outcome) -> None:
        """Stops this job if it has the bot; with None, whatever has it."""
        if (context := self._context) and job_id in (None, context.job_id):
            context.clock.stop(reason)

    def stop_recovery(self, reason: Outcome) -> None:
        """Calls back an idle bot that is on its way to its items."""
        if (
            (context := self._context)
            and not context.job_id
            and "recover" in context.needs.reflexes
        ):
            context.clock.stop(reason)

    def glance(self) -> str:
        """The surroundings in brief, also while a job runs."""
        state = self._stores.memory.state(self._stores.bot)
        if not (state and (session := self._connection.session)):
            return ""
        box = box_around(feet := state.position.block, _GLANCE_RADIUS)
        with suppress(BridgeError):
            survey = session.bridge.glance(box)
            return "\n".join(describing.in_brief(View(survey, box, feet)))
        return ""

    @contextmanager
    def turn(self, job_id: str | None, patience: float) -> Iterator[JobContext | None]:
        """None when the bot is out of the game, or still taken after `patience` seconds."""
        if not self._body.acquire(timeout=patience):
            yield None
            return
        try:
            with self.pacing.deciding():
                self._context = self._new_context(job_id)
                yield self._context
        finally:
            if self._context:
                self._context.clock.disarm()
            self._context = None
            self._body.release()

    def _new_context(self, job_id: str | None) -> JobContext | None:
        if not (session := self._connection.session):
            return None
        scope = next(self._scopes)
        context = JobContext(job_id, scope, session, self._stores, self.timer, self.plugins)
        context.client.on_danger = self._react
        context.client.before_change = partial(refuse_if_protected, context)
        return context

    def perform(self, context: JobContext, order: JobSpec) -> tuple[Outcome, GameState | None]:
        """The outcome, and the game state after it. It never raises."""
        plugin = self.plugins().actions.get(order.action_type)
        self.pacing.refresh()
        began = context.client.now()
        self.pacing.note_start(order.id)
        try:
            with self.pausing.lifted(order.action_type):
                work = partial(self._carry_out, context, order)
                if plugin:
                    work = partial(self.plugins.call, plugin.action_type, work, context.clock)
                outcome = Outcome(status=Status.SUCCEEDED, message=work())
        except Exception as error:
            # The bridge may have been first to see the deadline pass.
            context.clock.check_deadline()
            outcome = _outcome_of(error, context)
        context.clock.disarm()
        state = None
        with suppress(BridgeError):
            state = context.client.release()
        outcome = outcome.but(
            ticks=max(0, round((context.client.now() - began) * TICKS_PER_SECOND))
        )
        # Whoever reads the result may read the fleet's clock next.
        self.pacing.publish_time()
        self._last_job = (order.id, time.monotonic())
        self._connection.catch_up(context.session.bridge)
        context.conclude()
        if plugin:
            return checked_outcome(plugin, outcome, context.data, context.warnings), state
        data = context.data | outcome.data
        return outcome.but(data=data, warnings=tuple(context.warnings)), state

    def guard_while_idle(self) -> None:
        """A running job is told of danger by its own calls. This is for the time between jobs."""
        while self._connection.danger.wait():
            self._connection.danger.clear()
            with self.turn(None, 0) as context, suppress(BridgeError):
                if context:
                    context.clock.start(_IDLE_REFLEX_SECONDS)
                    try:
                        with self.pausing.lifted():
                            self._react()
                    finally:
                        context.client.release()

    def _carry_out(self, context: JobContext, order: JobSpec) -> str:
        context.clock.start(order.timeout or _SETTLING_SECONDS, fixed=order.timeout is not None)
        action = parse_recorded(order.action_type, order.parameters, self.plugins)
        context.begin(settle=action.listed, queued=self._seconds_queued(order))
        if self._connection.has_died:
            self._see_to_death(context, recovers=action.listed)
        if (shelter := context.session.shelter).blocks or shelter.pit_top:
            self._leave_shelter(context, is_reset=not action.listed)
        if order.timeout is None:
            context.clock.start(time_limit_of(action, context.before.position))
        return context.handle(action)

    def _see_to_death(self, context: JobContext, *, recovers: bool) -> None:
        """The next job may need the items. A reset, which is unlisted, leaves them."""
        self._connection.has_died = False
        if not recovers:
            context.client.ignore("recover", 0)
        elif context.session.upkeep.recover:
            self._react()
            context.begin()

    def _leave_shelter(self, context: JobContext, *, is_reset: bool) -> None:
        if is_reset:
            context.session.shelter.blocks.clear()
            context.session.shelter.pit_top = None
            return
        with context.clock.suspended(), suppress(Failure):
            Shelter(context).open()
        context.begin()

    def _seconds_queued(self, order: JobSpec) -> float:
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
        assert self._context
        with self._context.clock.suspended():
            reflexes.react(
                self._context, self.journal, lambda kind: self._lease.announce(reflex=kind)
            )


def _outcome_of(error: Exception, context: JobContext) -> Outcome:
    short = Status.PARTIAL if context.did_something else Status.FAILED
    if failure := as_failure(error):
        return Outcome(
            status=short,
            code=failure.code,
            message=context.with_progress(failure.message),
            suggestion=failure.suggestion or None,
            data={} if isinstance(failure, NestedFailure) else failure.data,
        )
    match error:
        case BridgeError(code=ErrorCode.ABORTED) if stopped := context.clock.stopped:
            return stopped.but(message=context.with_progress(stopped.message))
        case BridgeError(code=ErrorCode.DIED):
            return Outcome(
                status=short,
                code=Code.DIED,
                message=str(error),
                suggestion="The bot has respawned. What it carried may lie where it died.",
                data=error.details,
            )
        case BridgeError(code=ErrorCode.DISCONNECTED | ErrorCode.CRASHED):
            return Outcome(
                status=Status.INTERRUPTED,
                code=Code.DISCONNECTED,
                message=context.with_progress(f"Disconnected from the game. {error}"),
                data={} if hasattr(context, "before") else {"began": False},
                suggestion=SEE_WHAT_WAS_DONE,
            )
    log.error("Job %s hit an internal error", context.job_id, exc_info=error)
    return Outcome(
        status=short,
        code=Code.INTERNAL_ERROR,
        message=f"Internal error in minefleet: {error!r}.",
        suggestion="Report it, with the worker's log.",
    )
