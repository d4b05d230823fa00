"""What an action's handler is given: the bot's body, the game's facts, and a place to report."""

import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from redis import RedisError

from minefleet.models.geometry import Position
from minefleet.models.state import GameState
from minefleet.store.knowledge import Knowledge
from minefleet.store.programs import stored_programs

from .bot.bridge import BridgeError
from .bot.client import BotClient
from .bot.session import BotSession
from .clock import JobClock
from .stores import BotStores, retry_redis
from .timer import SharedTimer

log = logging.getLogger("minefleet.worker")

_T = TypeVar("_T")
_REPORT_SECONDS = 0.2


class JobContext:
    before: GameState
    """The state at the start of the job."""

    def __init__(
        self,
        job_id: str | None,
        scope: int,
        session: BotSession,
        stores: BotStores,
        timer: SharedTimer,
    ) -> None:
        self.job_id = job_id
        self.session = session
        self.bot = stores.bot
        self.settings = stores.settings
        self.registry = session.game.registry
        self.names = session.game.names
        self.client = BotClient(session.bridge, scope)
        self.clock = JobClock(timer, self.client.abort)
        self.data: dict[str, Any] = {}
        """Becomes the result's `data`, however the job ends. Keep it true at every moment."""
        self.warnings: list[str] = []
        self.did_something = False
        self.saved_tools: frozenset[str] = frozenset()
        """Used only on blocks that no other carried tool can harvest."""
        self.scaffold: list[Position] = []
        """Where this job's walks have placed blocks to stand on, in order."""
        self._stores = stores
        self._progress = ""
        self._reported_at = 0.0
        self._gains_key: str | None = None

    @property
    def dimension(self) -> str:
        return self.client.last_state.dimension

    def begin(self, *, settle: bool = True, queued: float = 0) -> None:
        self.before = self.client.settle(queued) if settle else self.client.synchronise()

    def advance(self, message: str, **data: Any) -> None:
        """Reports a part of the work as done: from now on a failure is `partial`."""
        self.did_something = True
        self._progress = message
        self.data |= data
        self.report(message, always=True)

    def report(self, message: str, *, always: bool = False) -> None:
        """Tells those who watch the job what it is doing."""
        if self.job_id and (always or time.monotonic() - self._reported_at > _REPORT_SECONDS):
            self._reported_at = time.monotonic()
            self.conclude()
            with suppress(RedisError):
                self._stores.jobs.report_progress(self.job_id, message, self.data)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            log.warning("%s: %s", self.job_id, warning)
            self.warnings.append(warning)

    def count_gains_as(self, key: str) -> None:
        """Keeps in `data[key]` what the inventory has gained since the job began."""
        self._gains_key = key
        self.conclude()

    def conclude(self) -> None:
        if self._gains_key:
            now, before = self.client.last_state.inventory, self.before.inventory
            self.data[self._gains_key] = dict(Counter(now) - Counter(before))

    def with_progress(self, message: str) -> str:
        return f"{self._progress} {message}".strip()

    def shared(self, use: Callable[[Knowledge], _T]) -> _T:
        """Reads or writes what the fleet knows, waiting out a Redis that does not answer."""
        return retry_redis(lambda: use(self._stores.knowledge), self.check)

    def programs(self, digest: str) -> str:
        return retry_redis(lambda: stored_programs(self._stores.database, digest), self.check)

    def check(self) -> None:
        """Raises when the job has been stopped. Every call to the body does the same."""
        if self.clock.stopped:
            raise BridgeError("ABORTED", "Aborted.")
