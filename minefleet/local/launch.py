"""Starts a local fleet, from outside its supervisor."""

import json
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass

from minefleet.errors import MinefleetError, SetupError
from minefleet.local import daemon, toolchain
from minefleet.local.home import Home, HomeRecord, ProcessId, StartRecord
from minefleet.local.joining import await_bots
from minefleet.local.notices import print_notices
from minefleet.local.readiness import await_services
from minefleet.local.saves import check_outside
from minefleet.local.sign_in import CodePrinter
from minefleet.local.stopping import end_leftovers, shut_down
from minefleet.models.settings import BotSettings, FleetSettings
from minefleet.models.state import BotStatus
from minefleet.rcon import Rcon
from minefleet.store.database import Database, connected
from minefleet.store.health import require_safe_redis
from minefleet.store.plugins import PluginStore
from minefleet.thinking.goal_builder import check_thinking

__all__ = ["LocalFleet", "launch", "shut_down"]


@dataclass(frozen=True)
class LocalFleet:
    home: Home
    record: HomeRecord
    supervisor: "subprocess.Popen[str]"

    def stop(self) -> None:
        self.supervisor.terminate()
        self.supervisor.wait()
        for pipe in filter(None, (self.supervisor.stdin, self.supervisor.stdout)):
            with suppress(OSError):
                pipe.close()
        end_leftovers(self.home)
        print_notices(self.home)


def launch(
    settings: FleetSettings,
    home: Home,
    *,
    detach: bool = False,
    on_change: Callable[[BotStatus], None] | None = None,
    start: StartRecord | None = None,
    owner: ProcessId | None = None,
) -> LocalFleet:
    """Returns when every bot stands in the world. Unless `detach`, it ends with this process,
    or with the `owner`.

    The home remembers `start`. Without `on_change`, only the codes of sign-ins are shown.
    """
    home.refuse_if_running()
    last_bots = tuple(BotSettings(name=name) for name in home.read().bots or ["alice"])
    settings = settings.but(bots=settings.bots or last_bots)
    check_thinking(settings)
    check_outside(settings.world.save, home.path)
    ending = {"detach": detach, "owner": owner and owner.model_dump(mode="json")}
    home.create()
    with home.claimed(home.start_lock()):
        home.ticket.touch()
        try:
            _check_what_is_outside(settings)
            return _supervised(settings, home, ending, on_change or CodePrinter(), start)
        except MinefleetError:
            if home.ticket.exists():
                raise
            raise SetupError("`minefleet down` stopped the fleet while it was starting.") from None
        finally:
            home.ticket.unlink(missing_ok=True)


def _supervised(
    settings: FleetSettings,
    home: Home,
    ending: Mapping[str, object],
    on_change: Callable[[BotStatus], None],
    start: StartRecord | None,
) -> LocalFleet:
    supervisor = daemon.spawn("minefleet.local.supervisor", home.log("supervisor"))
    before = home.read()
    try:
        request = {
            "settings": settings.model_dump(mode="json"),
            "home": str(home.path),
            **ending,
            "start": start and start.model_dump(mode="json"),
        }
        daemon.ask(supervisor, json.dumps(request), "The fleet", home.log("supervisor"))
        print_notices(home)
        await_bots(home, on_change)
        await_services(home, settings.web.host.strip("[]"))
        if not home.ticket.exists():
            raise SetupError("The fleet is stopping.")
        record = home.read()
        with connected(record.redis_url, record.name) as database:
            for failure in (*home.failures(), *PluginStore(database).report().errors):
                print(failure, file=sys.stderr)
        return LocalFleet(home, record, supervisor)
    except BaseException:
        LocalFleet(home, HomeRecord(), supervisor).stop()
        # A mistyped address must not make the next plain `up` forget the fleet file.
        if before.start and not home.is_running():
            home.write(home.read().but(start=before.start, bots=before.bots))
        raise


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
