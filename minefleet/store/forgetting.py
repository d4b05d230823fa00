"""Deletes what a fleet has learned and done, for a fleet that is used again."""

from fnmatch import fnmatchcase

from minefleet.store.database import Database


def forget_world(database: Database, world: str) -> None:
    """Locations, containers, blocks that were seen, claims and the map."""
    prefix = database.keys.locations(world).removesuffix("locations")
    _delete(database, [key for key in _all_keys(database) if key.startswith(prefix)])


def forget_all(database: Database) -> None:
    """Keeps only the fleet's set-up, and what its running workers say of themselves."""
    keys = database.keys
    kept = [
        *(keys.format, keys.settings, keys.roster, keys.languages, keys.plugins, keys.urls),
        *(keys.clock, keys.registry("*"), f"{keys.celery_prefix}*"),
        *(own("*") for own in (keys.lease, keys.presence, keys.state, keys.log)),
    ]
    found = _all_keys(database)
    _delete(database, [key for key in found if not any(fnmatchcase(key, one) for one in kept)])


def _all_keys(database: Database) -> list[str]:
    everything = f"{database.keys.format.removesuffix('format')}*"
    return list(database.redis.scan_iter(everything, count=1000))


def _delete(database: Database, keys: list[str]) -> None:
    if keys:
        database.redis.unlink(*keys)
