"""Starts and stops a local fleet, from outside its supervisor."""

import json
import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass

from minefleet.errors import BadInput, ServerUnavailable, SetupError
from minefleet.local import toolchain
from minefleet.local.home import Home, HomeRecord, ProcessId
from minefleet.local.processes import LOOPBACK, end, is_alive, module_command
from minefleet.local.world import SAVING_SECONDS
from minefleet.rcon import Rcon
from minefleet.settings import BotSettings, FleetSettings
from minefleet.state import BotStatus
from minefleet.store.database import Database
from minefleet.store.roster import Roster

ALREADY_RUNNING = "A fleet is already running in {home}. Stop it first with `minefleet down`."

_PATIENCE = 90
"""Seconds without a further bot coming online, after which the start is given up."""
_UNREACHABLE_PATIENCE = 6
_SIGN_IN_PATIENCE = 900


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
    _check_what_is_outside(settings)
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
        local = LocalFleet(home, home.read(), supervisor)
        _await_bots(local, on_change)
        _await_flower(local.record)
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
    else:
        toolchain.require(toolchain.REDIS)
    if settings.rcon.address:
        with closing(Rcon(settings.rcon.address, settings.rcon.password, timeout=5)) as rcon:
            rcon.run("list")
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


def _await_bots(local: LocalFleet, on_change: Callable[[BotStatus], None]) -> None:
    told: dict[str, tuple[str, str]] = {}
    progressed = trouble_free = time.monotonic()
    most_online = 0
    database = Database(local.record.redis_url, local.record.name)
    with closing(database), database.explained():
        while True:
            bots = [_own_status(local, Roster(database), name) for name in local.record.bots]
            for bot in bots:
                if told.get(bot.name) != (bot.phase, bot.reason):
                    told[bot.name] = bot.phase, bot.reason
                    on_change(bot)
            if not (missing := [bot for bot in bots if not bot.online]):
                return
            now = time.monotonic()
            if len(bots) - len(missing) > most_online:
                most_online, progressed = len(bots) - len(missing), now
            if most_online or any(bot.phase != "reconnecting" for bot in bots):
                trouble_free = now
            signing_in = any(bot.phase == "signing_in" for bot in missing)
            waited_out = now - progressed > (_SIGN_IN_PATIENCE if signing_in else _PATIENCE)
            for bot in missing:
                if (
                    bot.phase == "gave_up"
                    or waited_out
                    or now - trouble_free > _UNREACHABLE_PATIENCE
                ):
                    log = local.home.log(f"worker-{bot.name}")
                    why = bot.reason or f"Its worker did not start. See {log}."
                    raise ServerUnavailable(f"{bot.name} could not join the game. {why}")
            time.sleep(0.1)


def _own_status(local: LocalFleet, roster: Roster, name: str) -> BotStatus:
    """A lease outlives a killed worker, and so does what that worker last said."""
    status = roster.status(name)
    worker = local.home.read().processes.get(f"worker-{name}")
    if status.phase == "down" or (worker and worker.pid == status.worker_pid):
        return status
    reason = f"Another worker, on {status.host}, holds this bot. Stop that one first."
    return status.model_copy(update={"phase": "down", "online": False, "reason": reason})


def _await_flower(record: HomeRecord) -> None:
    """So that the printed address works. A fleet whose Flower is slow or broken still runs."""
    deadline = time.monotonic() + 20
    while "flower" in record.processes and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, record.ports["flower"]), 1):
            return
        time.sleep(0.1)
