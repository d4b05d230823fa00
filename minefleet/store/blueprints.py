"""The fleet's blueprints. They are in Redis, so that workers need no disk."""

from minefleet.blueprints.model import Blueprint
from minefleet.errors import BadInput, hint
from minefleet.models.validation import shorten
from minefleet.store.database import Database

MAX_BLUEPRINTS = 1000


class BlueprintStore:
    def __init__(self, database: Database) -> None:
        self._redis = database.redis
        self._key = database.keys.blueprints

    def add(self, blueprint: Blueprint, *, replace: bool) -> None:
        field, text = blueprint.name.casefold(), blueprint.model_dump_json()
        is_new = not self._redis.hexists(self._key, field)
        if is_new and self._redis.hlen(self._key) >= MAX_BLUEPRINTS:
            raise BadInput(f"The fleet has its limit of {MAX_BLUEPRINTS} blueprints. Remove one.")
        if replace:
            self._redis.hset(self._key, field, text)
        elif not self._redis.hsetnx(self._key, field, text):
            raise BadInput(
                f"There is already a blueprint called {blueprint.name!r}. "
                "Choose another with --name, or pass --replace."
            )

    def names(self) -> list[str]:
        return sorted(self._redis.hkeys(self._key))

    def get(self, name: str) -> Blueprint:
        if not name.isprintable() or not (text := self._redis.hget(self._key, name.casefold())):
            known = self.names()
            advice = hint(name, known) if known else "Add one with `minefleet blueprint add FILE`."
            raise BadInput(f"There is no blueprint called {shorten(name)}. {advice}")
        return Blueprint.model_validate_json(text)

    def remove(self, name: str) -> None:
        self._redis.hdel(self._key, self.get(name).name.casefold())
