"""Waits until the bots of a starting fleet stand in the world, or says why they do not."""

import time
from collections.abc import Callable, Sequence

from minefleet.errors import ServerUnavailable, SetupError
from minefleet.local.home import WEB_PAGES, Home, HomeRecord
from minefleet.local.processes import is_alive
from minefleet.local.sign_in import SIGN_IN_SECONDS, CodePrinter
from minefleet.models.state import BotStatus
from minefleet.store.database import connected
from minefleet.store.roster import Roster

_PATIENCE = 90
"""Seconds without a further bot coming online, after which the start is given up."""
_UNREACHABLE_PATIENCE = 5
"""Seconds after every bot's third failed login, before the server counts as unreachable."""
_MOST_FAILED_JOINS = 3


def await_bots(home: Home, on_change: Callable[[BotStatus], None]) -> None:
    told: dict[str, tuple[str, str]] = {}
    progressed = reachable = time.monotonic()
    most_online, patience = 0, _PATIENCE
    record = home.read()
    with connected(record.redis_url, record.name) as database:
        while True:
            record = running_record(home)
            # A fleet can do without its monitors.
            if vital := [name for name in record.failing if name not in WEB_PAGES]:
                raise SetupError(home.describe_failure(record, vital[0]))
            bots = [_own_status(Roster(database).status(name), record) for name in record.bots]
            for bot in bots:
                if told.get(bot.name) != (bot.phase, bot.reason):
                    told[bot.name] = bot.phase, bot.reason
                    on_change(bot)
            if not (missing := [bot for bot in bots if not bot.online]):
                return
            now = time.monotonic()
            if len(bots) - len(missing) > most_online:
                most_online, progressed = len(bots) - len(missing), now
            if most_online or any(bot.failed_joins < _MOST_FAILED_JOINS for bot in bots):
                reachable = now
            signing_in = any(bot.phase == "signing_in" for bot in missing)
            patience = SIGN_IN_SECONDS if signing_in else patience
            overdue = now - progressed > patience or now - reachable > _UNREACHABLE_PATIENCE
            if lost := [bot for bot in missing if overdue or bot.phase == "gave_up"]:
                name = lost[0].name
                why = lost[0].reason or f"See {home.log(f'worker-{name}')}."
                raise ServerUnavailable(f"{name} could not join the game. {why}")
            time.sleep(0.1)


def await_newcomers(roster: Roster, names: Sequence[str]) -> None:
    """For bots that were added to a running fleet, whose supervisor may be on another machine."""
    began, most_online = time.monotonic(), 0
    patience, show_code = _PATIENCE, CodePrinter()
    while missing := [bot for bot in map(roster.status, names) if not bot.online]:
        if len(names) - len(missing) > most_online:
            began, most_online = time.monotonic(), len(names) - len(missing)
        for bot in missing:
            show_code(bot)
            patience = SIGN_IN_SECONDS if bot.phase == "signing_in" else patience
        bot = missing[0]
        if bot.phase == "gave_up" or time.monotonic() - began > patience:
            why = bot.reason or f"No `up` has started a worker. Run `minefleet worker {bot.name}`."
            raise ServerUnavailable(f"{bot.name} is in the fleet, but not in the game. {why}")
        time.sleep(0.1)


def running_record(home: Home) -> HomeRecord:
    record = home.read()
    if "supervisor" not in record.processes or not is_alive(record.processes["supervisor"]):
        raise SetupError(f"The fleet stopped while it was starting. See {home.log('supervisor')}.")
    return record


def _own_status(status: BotStatus, record: HomeRecord) -> BotStatus:
    """A lease outlives a killed worker, and so does what that worker last said."""
    worker = record.processes.get(f"worker-{status.name}")
    if status.phase == "down" or (worker and worker.pid == status.worker_pid):
        return status
    reason = f"Another worker, on {status.host}, holds this bot. Waiting for it to stop."
    return status.but(phase="down", online=False, reason=reason)
