"""What an action's handler is given: the bot's client, the game's facts, and a place to report."""

import copy
import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar

from pydantic_core import to_jsonable_python
from redis import RedisError

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginLookup, handlers, is_built_in, parse_action
from minefleet.actions.results import ActionData
from minefleet.blueprints.model import Blueprint
from minefleet.game.block_states import BlockState, as_text
from minefleet.models.geometry import Position
from minefleet.models.results import Code, Outcome, Status
from minefleet.models.state import GameState, Location
from minefleet.plugins import MAX_DEPTH, ActionContext, Failure
from minefleet.store.blueprints import BlueprintStore
from minefleet.store.knowledge import Container, Knowledge
from minefleet.store.programs import stored_programs
from minefleet.store.retry import retry_redis

from .bot.bridge import BridgeError
from .bot.client import BotClient
from .bot.session import BotSession
from .bot.wire.envelope import ErrorCode
from .clock import JobClock
from .failure import NestedFailure, as_failure
from .needs import LONG_JOB_SECONDS, JobNeeds
from .plugins import checked_data, checked_message, storable, time_limit_of
from .stores import BotStores
from .timer import SharedTimer

log = logging.getLogger("minefleet.worker")

_T = TypeVar("_T")
_REPORT_SECONDS = 0.2
_MOST_EXTENDED_SECONDS = 3600
"""Nested actions bring their own time up to here, so that an endless loop of them ends too."""


class JobContext(ActionContext):
    """Plugins keep to `ActionContext`. The rest is for the built-in actions, and may change."""

    before: GameState
    """The state at the start of the action."""

    def __init__(
        self,
        job_id: str | None,
        scope: int,
        session: BotSession,
        stores: BotStores,
        timer: SharedTimer,
        plugins: PluginLookup,
    ) -> None:
        self.job_id = job_id
        self.session = session
        self.bot = stores.bot
        self.settings = stores.settings
        self.registry = session.game.registry
        self.names = session.game.names
        self.client = BotClient(session.bridge, scope)
        self.clock = JobClock(timer, self.client)
        self.warnings: list[str] = []
        self.saved_tools: frozenset[str] = frozenset()
        """Used only on blocks that no other carried tool can harvest."""
        self.wanted_drops: frozenset[str] = frozenset()
        """While these are gathered, no tool is used that would make their blocks drop others."""
        self.kills: dict[int, str] = {}
        """The mobs that the job and its reflexes have killed, by their numbers."""
        self.struck: set[int] = set()
        self.needs = JobNeeds(self.client, session)
        self._stores = stores
        self._plugins = plugins
        self._outermost = self
        self._reported_at = 0.0
        self._reset(depth=0, began=0)

    def _reset(self, depth: int, began: float) -> None:
        """What each action has to itself. A nested one shares the rest with the job."""
        self.data = {}
        self.did_something = False
        self.scaffold: list[Position] = []
        """Where this action's walks have placed blocks to stand on, in order."""
        self._depth = depth
        self._began = began
        self._progress = ""
        self._gains_key: str | None = None
        self._put_away = Counter[str]()

    @property
    def elapsed(self) -> float:
        """Seconds of work on this action, without those spent in reflexes."""
        return self.clock.elapsed - self._began

    @property
    def dimension(self) -> str:
        return self.client.last_state.dimension

    def begin(self, *, settle: bool = True, queued: float = 0) -> None:
        self.before = self.client.settle(queued) if settle else self.client.synchronise()

    def handle(self, action: Action) -> str:
        """Calls the action's handler, and returns the message of its success."""
        definition = type(action)
        if is_built_in(action.action_type):
            return handlers[definition](self, action)
        message = handlers[definition](self, action)
        # The handler may have caught the exception that stopped its work.
        self.client.state()
        self.data = checked_data(definition, self.data, complete=True)
        return checked_message(definition, message)

    def run(self, action: Action | Mapping[str, Any]) -> Outcome:
        inner, own_time = copy.copy(self), self.clock.remaining
        inner._reset(self._depth + 1, self.clock.elapsed)
        needs = self.needs.saved()
        try:
            message = inner._run_nested(action)
        except Exception as error:
            if not (cause := as_failure(error)):
                raise
            self.client.release()
            self.needs.restore(needs)
            inner.conclude()
            failure = NestedFailure(
                cause.code, inner.with_progress(cause.message), cause.suggestion
            )
            failure.data = inner.data | cause.data
            raise failure from None
        finally:
            self.did_something |= inner.did_something
            self._allow(own_time)
        self.needs.restore(needs)
        inner.conclude()
        return Outcome(status=Status.SUCCEEDED, message=message, data=inner.data)

    def _run_nested(self, given: Action | Mapping[str, Any]) -> str:
        # Read anew, so that an object is held to what this worker offers by that name.
        if isinstance(given, Action):
            given = {"action_type": given.action_type, **given.parameters()}
        action = parse_action(given, self._plugins)
        if self._depth > MAX_DEPTH:
            message = f"{action.action_type} is nested more than {MAX_DEPTH} actions deep."
            raise Failure(Code.BAD_INPUT, message, "Use a loop in place of the recursion.")
        self.begin()
        self._allow(time_limit_of(action, self.before.position))
        message = self.handle(action)
        self.client.release()
        return message

    def _allow(self, seconds: float) -> None:
        # The timer is shared, and a handler that was left behind must not set it for the next job.
        if not self.clock.stopped:
            self.clock.allow(min(seconds, _MOST_EXTENDED_SECONDS - self.clock.elapsed))

    def state(self) -> GameState:
        return self.client.state(confirmed=True)

    def feet(self) -> Position:
        """The block that the bot's feet are in now."""
        return self.client.state().position.block

    def block(self, position: Position | tuple[int, int, int]) -> BlockState | None:
        block = self.client.block(Position.read(position, "position"))
        return BlockState(block.name, as_text(block.properties)) if block.loaded else None

    def locations(self) -> list[Location]:
        return self.shared(Knowledge.locations)

    def containers(self) -> list[Container]:
        return self.shared(Knowledge.containers)

    def seen(self, block: str) -> list[Position]:
        names = self.names.blocks(block)
        return self.shared(
            lambda known: [place for name in names for place in known.seen(self.dimension, name)]
        )

    def mind_night_if_long(self, action: Action) -> None:
        if action.time_limit(self.before.position) >= LONG_JOB_SECONDS:
            self.needs.mind_night()

    def record(self, data: ActionData) -> None:
        """Merges into `data` the fields that were given, so that mypy checks the keys."""
        self.data |= data.model_dump(exclude_unset=True)

    def advance(self, message: str, *done: ActionData, **data: Any) -> None:
        for part in done:
            self.record(part)
        self.did_something = True
        self._progress = message
        self.data |= data
        self.report(message, always=True)

    def report(self, message: str, *, always: bool = False) -> None:
        if self.job_id and (always or time.monotonic() - self._reported_at > _REPORT_SECONDS):
            self._reported_at = time.monotonic()
            self.conclude()
            data = to_jsonable_python(self._outermost.data, inf_nan_mode="null")
            with suppress(RedisError):
                self._stores.jobs.report_progress(self.job_id, storable(message), data)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            log.warning("%s: %s", self.job_id, warning)
            self.warnings.append(warning)

    def count_gains_as(self, key: Literal["collected", "gained"]) -> None:
        """Keeps in `data[key]` what the inventory has gained since the job began."""
        self._gains_key = key
        self.conclude()

    def count_as_gained(self, items: Counter[str]) -> None:
        """For gains that are no longer carried."""
        self._put_away += items

    def conclude(self) -> None:
        if self._gains_key:
            now, before = self.client.last_state.inventory, self.before.inventory
            self.data[self._gains_key] = dict(Counter(now) + self._put_away - Counter(before))

    def with_progress(self, message: str) -> str:
        return f"{self._progress} {message}".strip()

    def shared(self, use: Callable[[Knowledge], _T]) -> _T:
        """Reads or writes what the fleet knows, waiting out a Redis that does not answer."""
        return retry_redis(lambda: use(self._stores.knowledge), self.check)

    def programs(self, digest: str) -> str:
        return retry_redis(lambda: stored_programs(self._stores.database, digest), self.check)

    def blueprint(self, name: str) -> Blueprint:
        return retry_redis(lambda: BlueprintStore(self._stores.database).get(name), self.check)

    def check(self) -> None:
        """Raises when the job has been stopped. Every call to the client does the same."""
        if self.clock.stopped:
            raise BridgeError(ErrorCode.ABORTED, "Aborted.")
