"""Recovers the last settings from Redis, for a home that has no record of its last start.

That is a home from before such records were kept, or one whose fleet.json was deleted.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from minefleet.local.home import Home, HomeRecord, StartRecord
from minefleet.local.processes import end, free_port
from minefleet.local.redis_server import redis_url, start_redis
from minefleet.local.stopping import end_leftovers
from minefleet.models.settings import PRACTICE_WORLD
from minefleet.store.database import connected
from minefleet.store.roster import Roster


def stored_start(home: Home, outside_url: str | None) -> StartRecord | None:
    record = home.read()
    has_run = record.redis_url == outside_url if outside_url else (home.path / "redis").is_dir()
    if not has_run:
        return None
    with (
        nullcontext(outside_url) if outside_url else _own_redis(home) as url,
        connected(url, record.name) as database,
    ):
        return _read(Roster(database), record) if database.check_format() else None


def _read(roster: Roster, record: HomeRecord) -> StartRecord:
    stored = roster.settings()
    # Whether there is a map followed from the dashboard.
    keys = stored.model_dump(mode="json", exclude_defaults=True, exclude={"map"})
    is_practice = stored.world_name == PRACTICE_WORLD
    if is_practice or stored.rcon.password == record.passwords.get("rcon"):
        keys.pop("rcon", None)
        keys.get("server", {}).pop("address", None)
    if is_practice:
        del keys["world_name"]
    bots = [bot for bot in roster.bots() if bot.name in record.bots or not record.bots]
    if bots:
        keys["bots"] = [bot.model_dump(mode="json", exclude_defaults=True) for bot in bots]
    return StartRecord(
        overrides=keys,
        server=keys.get("server", {}).get("address"),
        bots=tuple(bot.name for bot in bots),
    )


@contextmanager
def _own_redis(home: Home) -> Iterator[str]:
    home.create()
    end_leftovers(home)
    with home.claimed(home.lock()):
        port, password = free_port(), secrets.token_hex(24)
        server = start_redis(home.path / "redis", home.log("redis"), port, password)
        try:
            yield redis_url(port, password)
        finally:
            end([server.id], 30)
            server.close()
