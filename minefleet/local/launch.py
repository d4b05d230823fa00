"""Starts and stops a local fleet, from outside its supervisor."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass

from minefleet.errors import BadInput, SetupError
from minefleet.local import toolchain
from minefleet.local.arrival import await_bots
from minefleet.local.home import WEB_PAGES, Home, HomeRecord, ProcessId
from minefleet.local.notices import print_notices
from minefleet.local.processes import end, is_alive, module_command
from minefleet.local.saves import check_outside
from minefleet.local.world import SAVING_SECONDS
from minefleet.rcon import Rcon
from minefleet.settings import BotSettings, FleetSettings
from minefleet.state import BotStatus
from minefleet.store.database import Database
from minefleet.store.health import require_safe_redis
from minefleet.thinking.briefing import check_thinking

ALREADY_RUNNING = "A fleet is already running in {home}. Stop it first with `minefleet down`."


@dataclass(frozen=True)
class LocalFleet:
    home: Home
    record: HomeRecord
    supervisor: "subprocess.Popen[str]"

    def stop(self) -> None:
        self.supervisor.terminate()
        self.supervisor.wait()
        for pipe in (self.supervisor.stdin, self.supervisor.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        if not self.home.is_running():
            shut_down(self.home)
        print_notices(self.home)


def launch(
    settings: FleetSettings,
    home: Home,
    *,
    detach: bool = False,
    on_change: Callable[[BotStatus], None] = lambda _: None,
) -> LocalFleet:
    """Returns when every bot stands in the world. Unless `detach`, it ends with this process."""
    if home.is_running():
        raise BadInput(ALREADY_RUNNING.format(home=home.path))
    last_bots = tuple(BotSettings(name=name) for name in home.read().bots or ["alice"])
    settings = settings.model_copy(update={"bots": settings.bots or last_bots})
    check_thinking(settings)
    _check_what_is_outside(settings)
    check_outside(settings.world.save, home.path)
    home.create()
    with home.log("supervisor").open("a") as log:
        supervisor = subprocess.Popen(
            module_command("minefleet.local.supervisor"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
    try:
        _start(supervisor, settings, home, detach)
        print_notices(home)
        local = LocalFleet(home, home.read(), supervisor)
        await_bots(home, on_change)
        _await_web_pages(local.record, settings.web.host.strip("[]"))
    except BaseException:
        LocalFleet(home, HomeRecord(), supervisor).stop()
        raise
    return local


def shut_down(home: Home) -> bool:
    """Stops the fleet of this home, or what a crash has left of it. False if there was none."""
    processes = home.read().processes
    found = any(map(is_alive, processes.values()))
    if "supervisor" in processes:
        end([processes["supervisor"]], 4 * SAVING_SECONDS)
    if (record := home.read()).processes:
        end_parts(record.processes)
        home.write(record.model_copy(update={"processes": {}}))
    return found


def end_parts(processes: Mapping[str, ProcessId]) -> None:
    """Workers first, since they write their last results to Redis."""
    stores = ("world", "redis")
    others = [process for name, process in processes.items() if name not in (*stores, "supervisor")]
    end(others, 10)
    end([processes[name] for name in stores if name in processes], SAVING_SECONDS)


def _check_what_is_outside(settings: FleetSettings) -> None:
    """In this process, where the user sees the progress of an installation."""
    if settings.redis_url:
        with closing(Database(settings.redis_url, settings.name)) as database:
            database.check_format()
            for warning in require_safe_redis(database):
                print(warning, file=sys.stderr)
    else:
        toolchain.require(toolchain.REDIS)
    if settings.rcon.address:
        with closing(Rcon(settings.rcon.address, settings.rcon.password, timeout=5)) as rcon:
            rcon.run("list")
    if settings.workers:
        toolchain.node_command()


def _start(
    supervisor: "subprocess.Popen[str]", settings: FleetSettings, home: Home, detach: bool
) -> None:
    assert supervisor.stdin and supervisor.stdout
    request = {"settings": settings.model_dump(mode="json"), "home": str(home.path)}
    print(json.dumps(request | {"detach": detach}), file=supervisor.stdin, flush=True)
    if not (line := supervisor.stdout.readline()):
        raise SetupError(f"The fleet did not start. See {home.log('supervisor')}.")
    if reply := json.loads(line):
        raise (BadInput if reply["bad_input"] else SetupError)(reply["error"])


def _await_web_pages(record: HomeRecord, host: str) -> None:
    """So that the printed addresses work. A fleet whose pages are slow or broken still runs."""
    deadline = time.monotonic() + 20
    for name in WEB_PAGES:
        while name in record.processes and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((host, record.ports[name]), 1):
                break
            time.sleep(0.1)
