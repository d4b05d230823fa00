"""The process that sees a home's experiments through, whatever becomes of the terminal.

It keeps Redis, Flower and the runners going, fills the results folders, and ends when no work is
left.
"""

import logging
import os
import shutil
import socket
import sys
import time
from contextlib import suppress
from functools import cached_property, partial

from filelock import Timeout
from redis import RedisError

from minefleet import tracing
from minefleet.errors import MinefleetError
from minefleet.local.daemon import Daemon
from minefleet.local.home import Home
from minefleet.local.process_group import ProcessGroup
from minefleet.local.processes import LOOPBACK
from minefleet.local.stopping import end_parts, shut_down
from minefleet.store.database import Database

from ..progress import ExperimentState
from ..results_folder import ResultsFolder
from ..store import ExperimentStore
from .daemon_home import DaemonHome, DaemonRequest, DaemonSettings
from .runner_pool import RunnerPool

log = logging.getLogger("minefleet.lab")

_FLOWER_SECONDS = 60


class ExperimentDaemon(Daemon):
    _home: DaemonHome

    def __init__(self, home: DaemonHome, settings: DaemonSettings) -> None:
        super().__init__(home, settings.name, settings.redis_url, ProcessGroup())
        self._settings = settings
        self._submit_lock = home.submit_lock()
        self._mark = self._password("mark", 3)
        self._parallel = 0
        self._flower_due = time.monotonic() + _FLOWER_SECONDS * settings.flower
        self._folders: dict[str, ResultsFolder] = {}
        self._filed: dict[str, object] = {}
        self._complaints: dict[str, str] = {}

    @cached_property
    def _store(self) -> ExperimentStore:
        return ExperimentStore(Database(self._url, self._name))

    @cached_property
    def _runners(self) -> RunnerPool:
        places = self._home.path / "scratch", self._home.path / "logs"
        return RunnerPool(self._group, self._url, self._name, self._mark, *places)

    def _start(self) -> None:
        self._clear_scratch()
        self._start_redis()
        if self._settings.flower:
            command = "orchestrator.flower.server", LOOPBACK, str(self._port("flower"))
            self._add("flower", partial(self._run, "flower", *command))
        self._save()

    def _tend(self) -> None:
        if not self._has_work():
            with suppress(Timeout):
                self._submit_lock.acquire(timeout=0)
                if self._has_work():
                    self._submit_lock.release()
                else:
                    self.stopping.set()

    def _has_work(self) -> bool:
        """Does one round of its duties first."""
        try:
            self._group.restart_the_dead()
            self._take_request()
            if self._is_flower_ready():
                self._runners.grow_to(self._parallel)
            self._save()
            states, folders = self._store.states(), self._home.folders()
            own = [state for state in states if state.outline.name in folders]
            for state in own:
                self._file(state, folders[state.outline.name])
            if self._parallel:
                # On behalf of runners that are still starting.
                self._store.announce(self._mark)
                return any(state.is_open for state in states)
            return bool(self._settings.redis_url) and any(state.is_open for state in own)
        except (RedisError, OSError) as error:
            log.warning("%s", error)
            return True

    def _stop(self) -> None:
        end_parts({name: process for name, process in self._processes().items() if name != "redis"})
        self._clear_scratch()
        if self._url:
            with suppress(RedisError):
                self._store.announce(self._mark, leaving=True)
                self._hand_over_to_folders()

    def _hand_over_to_folders(self) -> None:
        """The home's own Redis keeps only unfinished work, so deleting a folder resets it."""
        for name, folder in self._home.folders().items():
            state = self._store.find(name)
            is_over = state and self._file(state, folder) and not state.is_open
            if is_over and not self._settings.redis_url:
                self._store.forget(name)

    def _take_request(self) -> None:
        if self._home.request.exists():
            request = DaemonRequest.model_validate_json(self._home.request.read_text())
            self._runners.share(request.variables)
            self._parallel = max(self._parallel, request.parallel)
            self._home.request.unlink(missing_ok=True)

    def _is_flower_ready(self) -> bool:
        """Flower shows only the trials that begin after it has."""
        if time.monotonic() < self._flower_due:
            with suppress(OSError):
                socket.create_connection((LOOPBACK, self._ports["flower"]), 1).close()
                self._flower_due = 0
        return time.monotonic() >= self._flower_due

    def _file(self, state: ExperimentState, folder: ResultsFolder) -> bool:
        """Whether the folder is up to date."""
        name = state.outline.name
        mark = folder.path, state.control.queued_at, len(state.attempts), state.is_open
        if self._filed.get(name) == mark:
            return True
        if name not in self._folders or self._folders[name].path != folder.path:
            self._folders[name] = folder
        try:
            self._folders[name].write(state, self._store.detail, with_report=not state.is_open)
        except MinefleetError as error:
            if self._complaints.get(name) != str(error):
                self._complaints[name] = str(error)
                log.error("%s", error)
            return False
        self._filed[name] = mark
        return True

    def _clear_scratch(self) -> None:
        for path in (self._home.path / "scratch").glob("*"):
            shut_down(Home(path))
            shutil.rmtree(path, ignore_errors=True)


def main() -> None:
    settings = DaemonSettings.model_validate_json(sys.stdin.readline())
    home = DaemonHome(settings.home)
    # Each experiment brings its own. Those of the first must not trace the later ones.
    for name in tracing.variables():
        del os.environ[name]
    # The lock is released before the submit lock, whose next holder may start a daemon.
    with home.lock().acquire(timeout=5, blocking=True):
        daemon = ExperimentDaemon(home, settings)
        daemon.run()


if __name__ == "__main__":
    main()
