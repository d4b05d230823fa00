"""The game's blocks, items and recipes as a bot reported them, for those who have no bot."""

import json

from minefleet.game.registry import Registry, RegistryTables
from minefleet.store.database import Database


def share_registry(database: Database, described: RegistryTables) -> None:
    key = database.keys.registry(described["version"])
    if not database.redis.exists(key):
        database.redis.set(key, json.dumps(described, separators=(",", ":")))


def shared_registry(database: Database, version: str) -> Registry | None:
    text = database.redis.get(database.keys.registry(version))
    return Registry.from_json(json.loads(text)) if text else None
