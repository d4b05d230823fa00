"""`up` and `down`."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minefleet.errors import FleetUnavailable, MinefleetError
from minefleet.fleet import Fleet
from minefleet.local.home import Home
from minefleet.local.launch import LocalFleet, launch
from minefleet.local.notices import print_notices
from minefleet.local.stopping import await_early_launchers, shut_down
from minefleet.models.state import BotStatus

from ..foreground import interrupt_once, signals_blocked
from ..output import AsJson, SpeedOption, note, print_json, print_outcome, say
from ..views import bot_line, show_addresses


def up(
    file: Annotated[Path | None, Argument(metavar="FLEET.toml", help="A fleet file.")] = None,
    bots: Annotated[
        str | None, Option(metavar="NAMES|N", help="Names, such as alice,bob, or a number.")
    ] = None,
    detach: Annotated[
        bool, Option("--detach", "-d", help="Return once every bot is in the world.")
    ] = False,
    server: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Join this server, not the practice world.")
    ] = None,
    rcon: Annotated[
        str | None,
        Option(metavar="HOST:PORT", help="Its RCON. Set the password in MINEFLEET_RCON_PASSWORD."),
    ] = None,
    world: Annotated[
        str | None,
        Option(
            metavar="flat|hills|wilds|FOLDER",
            help="The terrain of a new practice world. A Minecraft save's folder is only read.",
        ),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Its seed.")] = None,
    reset: Annotated[
        bool, Option("--reset", help="Ignore the fleet file and the flags of the last start.")
    ] = False,
    as_json: AsJson = False,
    speed: SpeedOption = None,
) -> None:
    """Start a local fleet. That is Redis, the practice world, the workers and the web pages.

    Without a fleet file, it reuses the file and the flags of the last start in this folder.
    """
    from minefleet.local.last_start import plan_start
    from minefleet.models.settings import terrain_keys

    terrain = {**terrain_keys(world), "seed": seed, "speed": speed}
    home, flags = Home(), {"bots": bots, "server": server, "rcon": rcon, "world": terrain}
    interrupt_once()
    settings, start = plan_start(home, file, flags, resume=not reset)
    local = launch(settings, home, detach=detach, on_change=_report_start, start=start)
    stays_up = detach
    try:
        with Fleet(local.record.redis_url, local.record.name) as fleet:
            _announce(fleet, local, detach, as_json)
            if not detach:
                _run_in_foreground(fleet, local)
    except KeyboardInterrupt:
        stays_up = False
        raise
    finally:
        if not stays_up:
            local.stop()


def down(as_json: AsJson = False) -> None:
    """Stop the local fleet. Its memory, world and queued jobs are kept."""
    home = Home()
    await_early_launchers(home)
    # An interruption would leave the processes of a crashed fleet half stopped.
    with signals_blocked():
        stopped = shut_down(home)
        print_notices(home)
        text = "The fleet has stopped." if stopped else f"No fleet is running in {home.path}."
        print_outcome(as_json, {"stopped": stopped, "home": home.path}, text)


def _report_start(bot: BotStatus) -> None:
    # Every worker is down for its first moment.
    if bot.phase != "down" or bot.reason:
        note(bot_line(bot))


def _announce(fleet: Fleet, local: LocalFleet, detach: bool, as_json: bool) -> None:
    if as_json:
        print_json(fleet.status())
        return
    show_addresses(fleet.status())
    without = f" without {' and '.join(local.record.failing)}" if local.record.failing else ""
    say(
        f"The fleet is up{without}, with its logs in {local.home.path / 'logs'}. ",
        "Stop it with `minefleet down`." if detach else "Stop it with Ctrl-C.",
    )


def _run_in_foreground(fleet: Fleet, local: LocalFleet) -> None:
    try:
        _report_changes(fleet, local)
    except KeyboardInterrupt:
        note("Stopping the fleet.")
        return
    if local.supervisor.returncode:
        raise MinefleetError(f"The fleet's supervisor died. See {local.home.log('supervisor')}.")
    note("The fleet has stopped.")


def _report_changes(fleet: Fleet, local: LocalFleet) -> None:
    reported = dict.fromkeys(local.record.bots, ("online", ""))
    failures = local.home.failures()
    while local.supervisor.poll() is None:
        before, failures = failures, local.home.failures()
        for failure in set(failures) - set(before):
            note((failure, "red"))
        # The supervisor restarts a Redis that has died.
        with suppress(FleetUnavailable):
            for bot in fleet.status().bots:
                if reported.get(bot.name) != (bot.phase, bot.reason):
                    reported[bot.name] = bot.phase, bot.reason
                    note(bot_line(bot))
        print_notices(local.home)
        time.sleep(0.5)
