"""`bridge`."""

import logging
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minefleet.control.fleet_driver import FleetDriver
from minefleet.control.local_driver import LocalFleetDriver
from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.local.home import Home
from minefleet.local.saves import check_outside
from minefleet.models.settings import WorldSettings, terrain_keys

from ..foreground import interrupt_once
from ..voyager.server import VoyagerApi, VoyagerServer


def bridge(
    file: Annotated[
        Path | None, Argument(metavar="FLEET.toml", help="For the server, its RCON and pausing.")
    ] = None,
    voyager: Annotated[
        bool, Option("--voyager", help="Required. Any program on this machine may then run code.")
    ] = False,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 3000,
    world: Annotated[
        str | None,
        Option(
            metavar="flat|hills|wilds|FOLDER",
            help="Play in a practice world, whatever port /start names.",
        ),
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The seed of a new practice world.")
    ] = None,
    attach: Annotated[
        str | None, Option(metavar="BOT", help="Control this bot of the running fleet instead.")
    ] = None,
    timeout: Annotated[
        float, Option(min=1, max=86400, metavar="SECONDS", help="The longest step or pause.")
    ] = 600,
) -> None:
    """Serve Voyager's and MetaGPT's HTTP interface. It listens on loopback only."""
    if not voyager:
        raise BadInput(
            "Add --voyager. This serves /start, /step, /pause and /stop as Voyager's bridge does, "
            "which lets any program on this machine run code as you."
        )
    is_practice = world is not None or seed is not None
    if attach and (file or is_practice):
        raise BadInput("--attach uses the fleet's settings. Remove it, or the other settings.")
    if attach:
        driver = FleetDriver(Fleet.connect, [attach], timeout=timeout, give_back=True)
    else:
        terrain = terrain_keys(world)
        settings = {"allow_code": True, "world": {**terrain, "seed": seed}}
        check_outside(WorldSettings.read(terrain, "The world").located().save, Home().path)
        Home().create()
        home = Home().path / "bridge" / str(port)
        driver = LocalFleetDriver(
            ["bot"], settings, file=file, home=home, timeout=timeout, give_back=True
        )
    api = VoyagerApi(driver, follows_port=not (attach or is_practice), longest_pause=timeout)
    try:
        server = VoyagerServer(port, api)
    except OSError as error:
        raise BadInput(f"Port {port} is not free ({error.strerror}). Choose another.") from None
    logging.basicConfig(format="%(message)s")
    interrupt_once()
    with closing(driver), server, suppress(KeyboardInterrupt):
        # The old clients wait for this very line.
        print(f"Server started on port {server.server_port}", flush=True)
        server.serve_forever()
