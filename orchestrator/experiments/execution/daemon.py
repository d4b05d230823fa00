"""The process that sees a home's experiments through, whatever becomes of the terminal.

It keeps Redis, Flower and the runners going, fills the results folders, and ends when no work is
left. It reads an `DaemonSettings` as one line on stdin, and answers with one line on stdout.
"""

import json
import logging
import os
import secrets
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from filelock import Timeout
from redis import RedisError

from minefleet.errors import MinefleetError
from minefleet.local.home import Home
from minefleet.local.process_group import ProcessGroup
from minefleet.local.processes import LOOPBACK, Child, free_port, identify, module_command
from minefleet.local.redis_server import redis_url, start_redis
from minefleet.local.stopping import end_parts, shut_down
from minefleet.store.database import Database

from ..progress import ExperimentState
from ..results_folder import ResultsFolder
from ..store import ExperimentStore
from .daemon_home import DaemonHome, DaemonRequest, DaemonSettings
from .runner_pool import RunnerPool

log = logging.getLogger("minefleet.lab")

_FLOWER_SECONDS = 60


class ExperimentDaemon:
    def __init__(self, home: DaemonHome, opening: DaemonSettings) -> None:
        self._home = home
        self._opening = opening
        self._parts = ProcessGroup()
        self._id = identify(os.getpid())
        record = home.read()
        end_parts(record.processes)
        fresh = {"redis": secrets.token_hex(24), "mark": secrets.token_hex(3)}
        passwords = fresh | record.passwords
        ports = {name: free_port(record.ports.get(name, 0)) for name in ("redis", "flower")}
        url = opening.redis_url or redis_url(ports["redis"], passwords["redis"])
        own = {"passwords": passwords, "ports": ports, "redis_url": url, "name": opening.name}
        self._record = record.model_copy(update=own)
        self._store = ExperimentStore(Database(url, opening.name))
        places = home.path / "scratch", home.path / "logs"
        self._runners = RunnerPool(self._parts, url, opening.name, passwords["mark"], *places)
        self._parallel = 0
        self._flower_due = time.monotonic() + _FLOWER_SECONDS * opening.flower
        self._folders: dict[str, ResultsFolder] = {}
        self._filed: dict[str, object] = {}
        self._complaints: dict[str, str] = {}

    def start(self) -> None:
        home, record = self._home, self._record
        self._clear_scratch()
        if not self._opening.redis_url:
            access = record.ports["redis"], record.passwords["redis"]
            self._add(
                "redis", partial(start_redis, home.path / "redis", home.log("redis"), *access)
            )
        if self._opening.flower:
            env = os.environ | {
                "MINEFLEET_REDIS_URL": record.redis_url,
                "MINEFLEET_NAME": record.name,
            }
            command = module_command(
                "minefleet.orchestrator.flower.server", LOOPBACK, str(record.ports["flower"])
            )
            self._add("flower", partial(Child, command, home.log("flower"), env=env))
        self._save()

    def tend(self) -> bool:
        """Whether there is work left."""
        try:
            self._parts.restart_the_dead()
            self._take_request()
            if self._is_flower_ready():
                self._runners.grow_to(self._parallel)
            self._save()
            standings, folders = self._store.standings(), self._home.folders()
            own = [standing for standing in standings if standing.outline.name in folders]
            for standing in own:
                self._file(standing, folders[standing.outline.name])
            if self._parallel:
                # On behalf of runners that are still starting.
                self._store.announce(self._record.passwords["mark"])
                return any(standing.is_open for standing in standings)
            return bool(self._opening.redis_url) and any(standing.is_open for standing in own)
        except (RedisError, OSError) as error:
            log.warning("%s", error)
            return True

    def stop(self) -> None:
        ids = self._parts.ids()
        end_parts({name: process for name, process in ids.items() if name != "redis"})
        self._clear_scratch()
        with suppress(RedisError):
            self._store.announce(self._record.passwords["mark"], leaving=True)
            self._hand_over_to_folders()
        end_parts(ids)
        self._parts.close()
        self._home.write(self._record.model_copy(update={"processes": {}}))

    def _hand_over_to_folders(self) -> None:
        """The home's own Redis keeps only unfinished work, so deleting a folder starts anew."""
        for name, folder in self._home.folders().items():
            standing = self._store.find(name)
            is_over = standing and self._file(standing, folder) and not standing.is_open
            if is_over and not self._opening.redis_url:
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
            with (
                suppress(OSError),
                socket.create_connection((LOOPBACK, self._record.ports["flower"]), 1),
            ):
                self._flower_due = 0
        return time.monotonic() >= self._flower_due

    def _file(self, standing: ExperimentState, folder: ResultsFolder) -> bool:
        """Whether the folder is up to date."""
        name = standing.outline.name
        mark = folder.path, standing.control.queued_at, len(standing.attempts), standing.is_open
        if self._filed.get(name) == mark:
            return True
        if name not in self._folders or self._folders[name].path != folder.path:
            self._folders[name] = folder
        try:
            self._folders[name].write(
                standing, self._store.detail, with_report=not standing.is_open
            )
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

    def _add(self, name: str, start: Callable[[], Child]) -> None:
        self._parts.add(name, start)
        self._save()

    def _save(self) -> None:
        processes = {"supervisor": self._id, **self._parts.ids()}
        record = self._record.model_copy(update={"processes": processes})
        if record != self._record:
            self._home.write(record)
            self._record = record


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    opening = DaemonSettings.model_validate_json(sys.stdin.readline())
    home, stopping = DaemonHome(opening.home), threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    door, lock = home.door(), home.lock()
    lock.acquire(timeout=5, blocking=True)
    lab = ExperimentDaemon(home, opening)
    try:
        lab.start()
        _answer("")
        while not stopping.wait(0.2):
            if not lab.tend():
                with suppress(Timeout):
                    door.acquire(timeout=0)
                    if not lab.tend():
                        break
                    door.release()
    except (MinefleetError, OSError) as error:
        log.error("%s", error)
        _answer(str(error))
    finally:
        lab.stop()
        # Before the door, behind which someone may wait to start the next lab.
        lock.release()


def _answer(error: str) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), json.dumps(error).encode() + b"\n")


if __name__ == "__main__":
    main()
