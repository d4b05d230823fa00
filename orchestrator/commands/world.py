"""`world`."""

import os
import secrets
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from filelock import Timeout
from typer import Option

from minefleet.errors import BadInput, MinefleetError
from minefleet.files import write_private
from minefleet.local.home import Home
from minefleet.local.notices import print_notices
from minefleet.local.processes import LOOPBACK, free_port
from minefleet.local.saves import check_outside
from minefleet.local.world import World, start_world
from minefleet.models.settings import WorldSettings, terrain_keys

from ..foreground import interrupt_once
from ..output import AsJson, SpeedOption, columns, note, print_json, say

Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="Default: a free one.")]


def world(
    generator: Annotated[
        str | None,
        Option("--world", metavar="flat|hills|wilds|FOLDER", help="The terrain of a new world."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Its seed.")] = None,
    port: Port = 0,
    rcon_port: Port = 0,
    listen: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets anyone on the network join.")
    ] = LOOPBACK,
    as_json: AsJson = False,
    speed: SpeedOption = None,
) -> None:
    """Run a practice world alone. It is a server for `up --server` to join.

    Its RCON password is MINEFLEET_RCON_PASSWORD, or else a new one, kept in a file.
    """
    given = {**terrain_keys(generator), "seed": seed, "speed": speed}
    settings = WorldSettings.read(given, "The world").located()
    if port and port == rcon_port:
        raise BadInput("--port and --rcon-port are the same. Give each its own.")
    if listen not in (LOOPBACK, "0.0.0.0"):
        raise BadInput(f"--listen takes {LOOPBACK} or 0.0.0.0, not {listen!r}.")
    if listen != LOOPBACK and len(os.environ.get("MINEFLEET_RCON_PASSWORD", "")) < 12:
        raise BadInput(
            "To listen on the network, set a MINEFLEET_RCON_PASSWORD of 12 or more characters."
        )
    fleet_home = Home()
    check_outside(settings.save, fleet_home.path)
    fleet_home.create()
    home = Home(fleet_home.path / "standalone")
    home.create()
    interrupt_once()
    try:
        with home.lock(), suppress(KeyboardInterrupt):
            _serve(settings, home, (_checked(port), _checked(rcon_port)), listen, as_json)
    except Timeout:
        raise BadInput(
            f"A world is already running in {home.path}. Stop it, or set another MINEFLEET_HOME."
        ) from None


def _checked(port: int) -> int:
    if port and free_port(port) != port:
        raise BadInput(f"Port {port} is not free. Choose another, or leave it out.")
    return port


def _serve(
    settings: WorldSettings, home: Home, ports: tuple[int, int], listen: str, as_json: bool
) -> None:
    password_file = home.path / "rcon-password"
    last = password_file.read_text() if password_file.exists() else ""
    password = os.environ.get("MINEFLEET_RCON_PASSWORD") or last or secrets.token_hex(24)
    write_private(password_file, password)
    running = start_world(
        settings, home.path / "world", home.log("world"), password, *ports, listen
    )
    try:
        _announce(running, password_file, as_json)
        while running.child.alive:
            print_notices(home)
            time.sleep(0.5)
        if running.child.process.wait():
            raise MinefleetError(f"The world stopped unexpectedly:\n{running.child.last_words()}")
    finally:
        running.stop()


def _announce(running: World, password_file: Path, as_json: bool) -> None:
    server, rcon = running.address, running.rcon_address
    if as_json:
        print_json({"server": server, "rcon": rcon, "password_file": password_file}, one_line=True)
        return
    columns([(("Server", "dim"), server), (("RCON", "dim"), rcon)])
    say("To connect a fleet, run this in another terminal:")
    say(f"  export MINEFLEET_RCON_PASSWORD=$(cat {shlex.quote(str(password_file))})")
    say(f"  minefleet up --server {server} --rcon {rcon}")
    note("Stop the world with Ctrl-C.")
