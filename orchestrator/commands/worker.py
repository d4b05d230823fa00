"""`worker`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minefleet.errors import BadInput, FleetUnavailable
from minefleet.fleet import locate
from minefleet.fleetfile import load_settings, worker_variables
from minefleet.local.processes import module_command
from minefleet.models.settings import BotSettings, FleetSettings
from minefleet.store.database import Database, connected, without_password
from minefleet.store.health import require_safe_redis
from minefleet.store.roster import Roster


def worker(
    bot: Annotated[str, Argument(metavar="BOT")],
    file: Annotated[
        Path | None, Argument(metavar="FLEET.toml", help="For the sign-in, Redis and plugins.")
    ] = None,
    server: Annotated[
        str | None, Option(metavar="HOST:PORT", help="The game server, as seen from here.")
    ] = None,
) -> None:
    """Run one bot's worker, for other machines and containers. A new bot joins the fleet."""
    new_bot = BotSettings.read(bot, "The bot")
    settings = load_settings(file, server=server)
    named = settings.name if "name" in settings.model_fields_set else None
    url, fleet = locate(settings.redis_url, named)
    with connected(url, fleet) as database:
        roster = Roster(database)
        is_new = not database.check_format()
        require_safe_redis(database)
        if is_new:
            _create_fleet(database, settings)
        name = roster.enrol(_settings_of(new_bot, settings, roster)).name
    command = module_command("minefleet.workers", name, *filter(None, [settings.server.address]))
    own = {"MINEFLEET_REDIS_URL": url, "MINEFLEET_NAME": fleet, **worker_variables(settings)}
    os.execve(command[0], command, os.environ | own)


def _create_fleet(database: Database, settings: FleetSettings) -> None:
    """Where all the parts are containers, nobody runs `up`: the first worker sets the fleet up."""
    if not settings.server.address:
        raise FleetUnavailable(
            f"Redis at {without_password(database.url)} holds no fleet named "
            f"{database.keys.fleet!r}. Set MINEFLEET_NAME, or start a new one by naming its game "
            "server with --server."
        )
    Roster(database).share(settings.but(map=False))
    database.create()


def _settings_of(new_bot: BotSettings, settings: FleetSettings, roster: Roster) -> BotSettings:
    for bot in settings.bots:
        if bot.name.lower() == new_bot.name.lower():
            return bot
    try:
        return roster.find(new_bot.name)
    except BadInput:
        return new_bot
