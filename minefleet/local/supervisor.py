"""The daemon of a local fleet: starts its processes, restarts what dies, stops them in order."""

import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from minefleet.errors import BadInput, MinefleetError, SetupError
from minefleet.fleetfile import worker_variables
from minefleet.local.daemon import Daemon, answer
from minefleet.local.forkserver import ForkedWorker, ForkServer
from minefleet.local.home import Home, ProcessId, StartRecord
from minefleet.local.process_group import ProcessGroup
from minefleet.local.processes import LOOPBACK, Child, is_alive
from minefleet.local.restart_counter import RestartCounter
from minefleet.local.worker_pool import WorkerPool
from minefleet.local.world import start_world
from minefleet.models.settings import PRACTICE_WORLD, FleetSettings, RconSettings
from minefleet.store.counters import Counters
from minefleet.store.database import Database
from minefleet.store.goals import GoalStore
from minefleet.store.roster import Roster
from minefleet.store.schedules import ScheduleStore
from minefleet.thinking.goal_builder import goals_of

log = logging.getLogger("minefleet.supervisor")

_OWNER_SECONDS = 0.5


class Supervisor(Daemon):
    def __init__(self, settings: FleetSettings, home: Home, remember: StartRecord | None) -> None:
        self._restarts = RestartCounter()
        super().__init__(home, settings.name, settings.redis_url, ProcessGroup(self._restarts.add))
        self._settings = settings.but(map=settings.map and settings.has_dashboard)
        self._remember = remember or self._record.start
        self._forkserver: ForkServer | None = None
        self._workers: WorkerPool | None = None
        for name in ("redis", "rcon", "lease"):
            self._password(name)

    def _start(self) -> None:
        self._checkpoint()
        self._start_redis()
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
            self._save(bots=tuple(bots) if self._settings.workers else (), start=self._remember)
            if self._settings.workers:
                workers = WorkerPool(roster, self._group, self._start_worker)
                for bot in bots:
                    workers.add_worker(bot)
                    self._checkpoint()
                workers.watch()
                self._workers = workers
            self._start_thinking(database)
            self._start_web_pages(roster)
        self._save()

    def _tend(self) -> None:
        try:
            self._group.restart_the_dead()
            if self._workers:
                self._workers.tend()
            self._save(bots=tuple(self._workers.bots if self._workers else self._record.bots))
        except (MinefleetError, OSError) as error:
            # A full disk, for one. The next round tries again.
            log.error("%s", error)

    def _stop(self) -> None:
        if self._workers:
            self._record = self._record.but(bots=tuple(self._workers.final_bots()))

    def _checkpoint(self) -> None:
        """A `down` that came before this process was on record has taken the ticket away."""
        self._save()
        if self.stopping.is_set() or not self._home.ticket.exists():
            raise SetupError("The fleet was stopped while it was starting.")

    def _with_world(self) -> FleetSettings:
        ports = self._port("world"), self._port("rcon")
        password, directory = self._passwords["rcon"], self._home.path / "world"
        world = self._settings.world

        def start() -> Child:
            nonlocal world
            child = start_world(world, directory, self._home.log("world"), password, *ports).child
            # A restart goes on with what is saved, which may have been regenerated meanwhile.
            world = world.but(generator=None, seed=None, save=None)
            return child

        self._add("world", start)
        game, rcon = (f"{LOOPBACK}:{port}" for port in ports)
        return self._settings.but(
            server=self._settings.server.but(address=game),
            rcon=RconSettings(address=rcon, password=password),
            # Its port may change from one start to the next.
            world_name=self._settings.world_name or PRACTICE_WORLD,
        )

    def _start_worker(self, bot: str) -> ForkedWorker:
        assert self._forkserver
        return self._forkserver.fork(bot, self._home.log(f"worker-{bot}"))

    def _processes(self) -> dict[str, ProcessId]:
        forkserver = {"forkserver": self._forkserver.parent.id} if self._forkserver else {}
        return self._group.ids() | forkserver

    def _start_thinking(self, database: Database) -> None:
        """A goal of the fleet file that is still under way from the last run goes on."""
        enrolled = tuple(Roster(database).find(bot.name) for bot in self._settings.bots)
        goals = GoalStore(database, self._settings.retention)
        for goal in goals_of(self._settings.but(bots=enrolled)):
            if not goals.same_as(goal):
                goals.give(goal)
        ScheduleStore(database).follow_file(self._settings.schedules)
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

    def _environment(self) -> dict[str, str]:
        return super()._environment() | {
            # The order of a set of names must not differ from one run to the next.
            "PYTHONHASHSEED": "0",
            "MINEFLEET_HOME": str(self._home.path),
            **worker_variables(self._settings),
            # The worker before is dead, so its successor may take the lease over at once.
            "MINEFLEET_LEASE_TOKEN": self._passwords["lease"],
            "MINEFLEET_WEB_PASSWORD": self._settings.web.password or "",
        }

    def _add(self, name: str, start: Callable[[], Child]) -> None:
        self._group.add(name, start)
        self._checkpoint()


def _stop_with_owner(stopping: threading.Event, owner: ProcessId | None) -> None:
    """Without an `owner`, it is the process that holds the other end of stdin."""
    while is_alive(owner) if owner else os.read(sys.stdin.fileno(), 1):
        time.sleep(_OWNER_SECONDS)
    stopping.set()


def main() -> None:
    request = json.loads(sys.stdin.readline())
    home, settings = Home(request["home"]), FleetSettings.model_validate(request["settings"])
    try:
        with home.claimed(home.lock()):
            start = request["start"] and StartRecord.model_validate(request["start"])
            supervisor = Supervisor(settings, home, start)
            if not request["detach"]:
                owner = request["owner"] and ProcessId.model_validate(request["owner"])
                watch = partial(_stop_with_owner, supervisor.stopping, owner)
                threading.Thread(target=watch, daemon=True).start()
            supervisor.run()
    except BadInput as error:
        answer(error)


if __name__ == "__main__":
    main()
