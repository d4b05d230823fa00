"""Puts one bot's worker together, and takes it apart."""

import itertools
import logging
import os
import secrets
import signal
import threading
import time
from collections.abc import Callable

from minefleet import tracing
from minefleet.local import toolchain
from minefleet.store.cancellation import BulkCancellation
from minefleet.store.database import Database
from minefleet.store.health import check_eviction, require_safe_redis
from minefleet.store.retry import retry_redis

from ..failure import WorkerStuck
from ..plugins import WorkerPlugins
from ..stores import BotStores
from .connection import GameConnection
from .executor import ActionExecutor
from .journal import Journal
from .lease import Lease
from .log_sharing import SharedLog

log = logging.getLogger("minefleet.worker")

_REFRESH_SECONDS = 3
_REFRESHES_PER_CHECK = 3
_SHUTDOWN_SECONDS = 15


class Worker:
    def __init__(
        self,
        redis_url: str,
        fleet: str,
        bot: str,
        server: str | None,
        token: str | None,
        start_afresh: Callable[[], object],
    ) -> None:
        self._start_afresh = start_afresh
        database = Database(redis_url, fleet)
        with database.explained():
            database.require_fleet()
            self._stores = BotStores(database, bot)
        require_safe_redis(database)
        self._log = SharedLog(database, self._stores.bot)
        self._lease = Lease(self._stores, token or secrets.token_hex(16))
        self._plugins = WorkerPlugins(self._stores)
        self._journal = Journal(self._stores, self._plugins.note_state)
        self._connection = GameConnection(self._stores, self._lease, self._journal, server)
        self._executor = ActionExecutor(
            self._stores, self._lease, self._journal, self._connection, self._plugins
        )
        self._fault: str | None = None

    def run(self) -> None:
        """Returns when it is told to stop, or when its bot is removed from the fleet."""
        toolchain.node_command()
        logging.getLogger().addHandler(self._log)
        self._start(self._log.run)
        self._lease.acquire()
        try:
            self._start(self._keep_lease)
            self._start(self._keep_up_with_fleet)
            # Before the bot joins, so that whoever sees it online also sees its actions.
            self._plugins.load()
            self._start(self._connection.run)
            self._start(self._executor.timer.watch)
            self._start(self._executor.guard_while_idle)
            self._start(self._executor.pausing.watch)
            self._start(self._executor.pacing.watch)
            # Imported while Node starts, which takes as long.
            from .tasks import serve

            tracing.start()
            serve(self._stores, self._lease, self._executor, self._start)
        finally:
            self._executor.pausing.close()
            self._connection.close()
            self._lease.release()
            self._log.write()
            tracing.flush()
            if self._fault:
                self._start_afresh()

    def _keep_lease(self) -> None:
        if not self._lease.keep(self._connection.heartbeat):
            self._connection.close()
            self._fail(f"Another worker has taken {self._stores.bot}, so this one stops acting.")

    def _keep_up_with_fleet(self) -> None:
        refreshes = itertools.count()
        while self._stores.is_enrolled:
            time.sleep(_REFRESH_SECONDS)
            retry_redis(self._stores.refresh)
            if next(refreshes) % _REFRESHES_PER_CHECK == 0 or self._lease.presence.blocked:
                retry_redis(self._watch_redis)
                retry_redis(BulkCancellation(self._stores.database, self._stores.jobs).complete)
        log.info("%s has been removed from the fleet", self._stores.bot)
        os.kill(os.getpid(), signal.SIGTERM)

    def _watch_redis(self) -> None:
        """The claim refuses each job by itself. This says why."""
        found = check_eviction(self._stores.database)
        blocked = found.message if found.level == "error" else ""
        if blocked != self._lease.presence.blocked:
            log.warning("%s", blocked or "Redis evicts no keys any more, so jobs start again.")
            self._lease.announce(blocked=blocked)

    def _start(self, duty: Callable[[], None]) -> None:
        """A worker that lacks one of its threads would look alive and do nothing."""

        def run() -> None:
            try:
                duty()
            except WorkerStuck as error:
                self._fail(str(error))
            except Exception as error:
                log.exception("%s failed", duty.__qualname__)
                self._fail(f"Internal error in the worker: {error!r}.")

        threading.Thread(target=run, name=duty.__qualname__, daemon=True).start()

    def _fail(self, reason: str) -> None:
        if self._fault is None:
            self._fault = reason
            log.warning("%s It is restarting.", reason)
            os.kill(os.getpid(), signal.SIGTERM)
            self._stores.count_restart("worker")
            time.sleep(_SHUTDOWN_SECONDS)
            self._start_afresh()
