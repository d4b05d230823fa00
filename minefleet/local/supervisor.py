"""The process that owns a local fleet: starts its parts, restarts what dies, stops them in order.

It reads its settings as one line on stdin, and answers with one line on stdout.
"""

import json
import logging
import os
import secrets
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from minefleet.errors import BadInput, MinefleetError, SetupError
from minefleet.local.forkserver import ForkedWorker, ForkServer
from minefleet.local.home import Home, HomeRecord, ProcessId, StartRecord
from minefleet.local.process_group import ProcessGroup
from minefleet.local.processes import (
    LOOPBACK,
    Child,
    free_port,
    identify,
    last_line,
    module_command,
)
from minefleet.local.redis_server import redis_url, start_redis
from minefleet.local.restart_counter import RestartCounter
from minefleet.local.stopping import end_parts
from minefleet.local.worker_pool import WorkerPool
from minefleet.local.world import start_world
from minefleet.models.settings import PRACTICE_WORLD, FleetSettings, RconSettings
from minefleet.store.counters import Counters
from minefleet.store.database import Database
from minefleet.store.goals import GoalStore
from minefleet.store.roster import Roster
from minefleet.thinking.goal_builder import goals_of

log = logging.getLogger("minefleet.supervisor")


class Supervisor:
    def __init__(self, settings: FleetSettings, home: Home, stopping: threading.Event) -> None:
        has_map = settings.map and settings.has_dashboard
        self._settings = settings.model_copy(update={"map": has_map})
        self._home = home
        self._stopping = stopping
        self._id = identify(os.getpid())
        self._record = home.read()
        self._forkserver: ForkServer | None = None
        self._restarts = RestartCounter()
        self._group = ProcessGroup(on_restart=self._restarts.add)
        self._workers: WorkerPool | None = None
        self._saved: HomeRecord | None = None
        self._ports = dict(self._record.ports)
        fresh = {name: secrets.token_hex(24) for name in ("redis", "rcon", "lease")}
        self._passwords = fresh | self._record.passwords
        self._url = settings.redis_url or ""

    def start(self, remember: StartRecord | None) -> None:
        end_parts(self._record.processes)
        self._save()
        self._check_wanted()
        if not self._url:
            port, password = self._port("redis"), self._passwords["redis"]
            self._url = redis_url(port, password)
            data, log_file = self._home.path / "redis", self._home.log("redis")
            self._add("redis", partial(start_redis, data, log_file, port, password))
        if self._settings.workers:
            # It does its imports while the world starts.
            self._forkserver = ForkServer(
                partial(self._run, "forkserver", "workers.runtime.forkserver", answers=True)
            )
            self._save()
        database = Database(self._url, self._settings.name)
        with database.explained():
            database.create()
            self._restarts.report_to(Counters(database))
            roster = Roster(database)
            shared = self._settings if self._settings.server.address else self._with_world()
            roster.share(shared)
            bots = [roster.enrol(bot).name for bot in self._settings.bots]
            if not self._settings.redis_url:
                roster.retire_all_but(bots)
            # Together, since the next start compares the bots that were named with those that ran.
            own = {"bots": tuple(bots) if self._settings.workers else ()}
            start = {"start": remember or self._record.start}
            self._record = self._record.model_copy(update=own | start)
            self._save()
            if self._settings.workers:
                crew = WorkerPool(roster, self._group, self._start_worker)
                for bot in bots:
                    crew.hire(bot)
                    self._save()
                    self._check_wanted()
                crew.watch()
                self._workers = crew
            self._start_thinking(database)
            self._start_web_pages(roster)
        self._save()

    def tend(self) -> None:
        try:
            self._group.restart_the_dead()
            if self._workers:
                self._workers.tend()
            self._save()
        except (MinefleetError, OSError) as error:
            # A full disk, for one. The next round tries again.
            log.error("%s", error)

    def stop(self) -> None:
        bots = tuple(self._workers.final_bots()) if self._workers else self._record.bots
        end_parts(self._processes())
        self._group.close()
        self._home.write(self._record.model_copy(update={"processes": {}, "bots": bots}))

    def _check_wanted(self) -> None:
        """A `down` that came before this process was on record has taken the ticket away."""
        if self._stopping.is_set() or not self._home.ticket.exists():
            raise SetupError("The fleet was stopped while it was starting.")

    def _with_world(self) -> FleetSettings:
        ports = self._port("world"), self._port("rcon")
        password, directory = self._passwords["rcon"], self._home.path / "world"
        start = partial(start_world, self._settings.world, directory, self._home.log("world"))
        self._add("world", lambda: start(password, *ports).child)
        game, rcon = (f"{LOOPBACK}:{port}" for port in ports)
        return self._settings.model_copy(
            update={
                "server": self._settings.server.model_copy(update={"address": game}),
                "rcon": RconSettings(address=rcon, password=password),
                # Its port may change from one start to the next.
                "world_name": self._settings.world_name or PRACTICE_WORLD,
            }
        )

    def _start_worker(self, bot: str) -> ForkedWorker:
        assert self._forkserver
        return self._forkserver.fork(bot, self._home.log(f"worker-{bot}"))

    def _processes(self) -> dict[str, ProcessId]:
        return self._group.ids() | (
            {"forkserver": self._forkserver.parent.id} if self._forkserver else {}
        )

    def _start_thinking(self, database: Database) -> None:
        """A goal of the fleet file that is still under way from the last run goes on."""
        enrolled = tuple(Roster(database).find(bot.name) for bot in self._settings.bots)
        goals = GoalStore(database, self._settings.retention)
        for goal in goals_of(self._settings.model_copy(update={"bots": enrolled})):
            if not goals.same_as(goal):
                goals.give(goal)
        if self._settings.orchestrator:
            self._add("thinking", partial(self._run, "thinking", "orchestrator.thinking"))

    def _start_web_pages(self, roster: Roster) -> None:
        settings, web = self._settings, self._settings.web
        for name, module, is_wanted, fixed_port in (
            ("flower", "orchestrator.flower.server", settings.flower, web.flower_port),
            ("dashboard", "orchestrator.dashboard", settings.has_dashboard, web.dashboard_port),
        ):
            url = None
            if is_wanted:
                port = self._port(name, fixed_port)
                self._add(name, partial(self._run, name, module, web.listen, str(port)))
                url = f"http://{web.host}:{port}"
            roster.set_url(name, url)

    def _run(self, name: str, module: str, *arguments: str, answers: bool = False) -> Child:
        env = os.environ | {
            "MINEFLEET_REDIS_URL": self._url,
            "MINEFLEET_HOME": str(self._home.path),
            "MINEFLEET_NAME": self._settings.name,
            "MINEFLEET_ALLOW_CODE": str(int(self._settings.allow_code)),
            # The worker before is dead, so its successor may take the lease over at once.
            "MINEFLEET_LEASE_TOKEN": self._passwords["lease"],
            "MINEFLEET_WEB_PASSWORD": self._settings.web.password or "",
        }
        command = module_command(f"minefleet.{module}", *arguments)
        return Child(command, self._home.log(name), env=env, answers=answers)

    def _port(self, name: str, fixed: int = 0) -> int:
        last = self._ports.pop(name, 0)
        port = free_port(fixed or last)
        if fixed and port != fixed:
            raise BadInput(f"Port {fixed} is not free for {name}. Choose another, or 0 for any.")
        while port in self._ports.values():
            port = free_port()
        self._ports[name] = port
        return port

    def _add(self, name: str, start: Callable[[], Child]) -> None:
        self._group.add(name, start)
        self._save()
        self._check_wanted()

    def _save(self) -> None:
        processes, before = self._processes(), self._record.failing
        failing = {
            name: before.get(name) or last_line(self._home.log(name))
            for name in self._group.failing()
        }
        self._record = self._record.model_copy(
            update={
                "name": self._settings.name,
                "redis_url": self._url,
                "bots": tuple(self._workers.bots) if self._workers else self._record.bots,
                "ports": dict(self._ports),
                "passwords": self._passwords,
                "processes": {"supervisor": self._id, **processes},
                "failing": failing,
            }
        )
        if self._record != self._saved:
            self._home.write(self._record)
            self._saved = self._record


def _answer(error: Exception | None) -> None:
    with suppress(BrokenPipeError):
        reply = {"error": str(error), "bad_input": isinstance(error, BadInput)} if error else {}
        os.write(sys.stdout.fileno(), json.dumps(reply).encode() + b"\n")


def _stop_with_owner(stopping: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    stopping.set()


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    request = json.loads(sys.stdin.readline())
    home = Home(request["home"])
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    if not request["detach"]:
        threading.Thread(target=_stop_with_owner, args=(stopping,), daemon=True).start()
    try:
        with home.claimed(home.lock()):
            _supervise(request, home, stopping)
    except BadInput as error:
        _answer(error)


def _supervise(request: dict[str, Any], home: Home, stopping: threading.Event) -> None:
    supervisor = Supervisor(FleetSettings.model_validate(request["settings"]), home, stopping)
    try:
        supervisor.start(request["start"] and StartRecord.model_validate(request["start"]))
        _answer(None)
        while not stopping.wait(0.2):
            supervisor.tend()
    except (MinefleetError, OSError) as error:
        _answer(error)
    finally:
        supervisor.stop()


if __name__ == "__main__":
    main()
