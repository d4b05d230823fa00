"""`logs`."""

import os
from collections.abc import Iterable
from itertools import chain
from typing import Annotated

from typer import Argument, Option

from minefleet.errors import FleetUnavailable
from minefleet.fleet import Fleet
from minefleet.local.home import Home
from minefleet.local.log_files import read_worker_log
from minefleet.store.logs import LogLine

from ..output import AsJson, note, print_json, say

_STYLES = {"WARNING": "yellow", "ERROR": "red", "CRITICAL": "red"}


def logs(
    bot: Annotated[str, Argument(metavar="BOT")],
    follow: Annotated[bool, Option("--follow", "-f", help="Keep printing new lines.")] = False,
    limit: Annotated[int, Option("--limit", "-n", metavar="N", min=0, help="The last N.")] = 100,
    as_json: AsJson = False,
) -> None:
    """Show the log of a bot's worker, on whichever machine it runs."""
    try:
        fleet = Fleet.connect()
    except FleetUnavailable:
        if follow or not (saved := _from_file(bot, limit)):
            raise
        note(("The fleet does not answer, so this is the log file in its folder.", "dim"))
        _show(saved, as_json)
        return
    with fleet:
        # One at least, so that following starts after the newest line.
        newest = fleet.logs(bot, max(1, limit))
        # A worker that cannot start, or one of an earlier version, writes only to its file.
        past = newest[:limit] if newest else _from_file(bot, limit)
        if follow:
            coming = fleet.follow_logs(bot, newest[-1].id if newest else "0")
            _show(chain(past, coming), as_json, endless=True)
        else:
            _show(past, as_json)
            if limit and not past:
                note("Its worker has logged nothing yet.")


def _from_file(bot: str, limit: int) -> list[LogLine]:
    is_remote = bool(os.environ.get("MINEFLEET_REDIS_URL"))
    return [] if is_remote or not limit else read_worker_log(Home(), bot)[-limit:]


def _show(lines: Iterable[LogLine], as_json: bool, *, endless: bool = False) -> None:
    if as_json and not endless:
        print_json(lines)
        return
    for line in lines:
        if as_json:
            print_json(line, one_line=True)
            continue
        first, *others = line.text.split("\n")
        time = f"{line.time.astimezone():%Y-%m-%d %H:%M:%S} "
        say((time, "dim"), (f"{line.level} ", _STYLES.get(line.level, "dim")), first)
        for other in others:
            say("    ", other)
