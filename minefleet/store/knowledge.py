"""What the bots of one world know together: places, containers, blocks seen, targets claimed."""

import re
import time
from collections.abc import Iterable, Sequence
from datetime import datetime

from minefleet.models.geometry import Position
from minefleet.models.state import Location, Record
from minefleet.store.database import Database, Store

MAX_SEEN = 1000
"""Positions kept for each kind of block in each dimension; the oldest go first."""
CLAIM_SECONDS = 45
"""A claim is renewed at each step of the work, and lapses when its bot dies."""


class Container(Record):
    block: str
    position: Position
    dimension: str
    contents: dict[str, int]
    seen_by: str
    seen_at: datetime


class Knowledge(Store):
    def __init__(self, database: Database, world: str) -> None:
        super().__init__(database)
        self._world = world

    def locations(self) -> list[Location]:
        texts = self._redis.hvals(self._keys.locations(self._world))
        return sorted(map(Location.model_validate_json, texts), key=lambda place: place.name)

    def location(self, name: str) -> Location | None:
        text = self._redis.hget(self._keys.locations(self._world), name.casefold())
        return Location.model_validate_json(text) if text else None

    def set_location(self, location: Location) -> None:
        key = self._keys.locations(self._world)
        self._redis.hset(key, location.name.casefold(), location.model_dump_json())

    def delete_location(self, name: str) -> None:
        self._redis.hdel(self._keys.locations(self._world), name.casefold())

    def containers(self) -> list[Container]:
        texts = self._redis.hvals(self._keys.containers(self._world))
        return sorted(map(Container.model_validate_json, texts), key=lambda box: box.seen_at)

    def note_container(self, container: Container) -> None:
        field = f"{container.dimension}:{_text(container.position)}"
        self._redis.hset(self._keys.containers(self._world), field, container.model_dump_json())

    def seen(self, dimension: str, block: str) -> list[Position]:
        places = self._redis.zrange(self._keys.seen(self._world, dimension, block), 0, -1)
        return [Position.model_validate(place) for place in places]

    def kinds_seen(self) -> list[tuple[str, str]]:
        """Each dimension and block for which `seen` has positions."""
        prefix = self._keys.seen(self._world, "", "").removesuffix(":")
        pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", prefix) + "*"
        names = {key.removeprefix(prefix) for key in self._redis.scan_iter(pattern, 1000)}
        return [(name.rpartition(":")[0], name.rpartition(":")[2]) for name in sorted(names)]

    def note_seen(self, dimension: str, blocks: Iterable[tuple[str, Position]]) -> None:
        writes = self._redis.pipeline(transaction=False)
        for name, position in blocks:
            key = self._keys.seen(self._world, dimension, name)
            writes.zadd(key, {_text(position): time.time()}).zremrangebyrank(key, 0, -MAX_SEEN - 1)
        writes.execute()

    def forget_seen(self, dimension: str, block: str, position: Position) -> None:
        self._redis.zrem(self._keys.seen(self._world, dimension, block), _text(position))

    def forget_container(self, dimension: str, position: Position) -> None:
        self._redis.hdel(self._keys.containers(self._world), f"{dimension}:{_text(position)}")

    def claim(self, bot: str, dimension: str, at: Position, seconds: float = CLAIM_SECONDS) -> bool:
        """Takes or renews the right to work on a block. False while a teammate has it."""
        key = self._keys.claim(self._world, dimension, _text(at))
        return self._hold([key], bot, seconds)

    def release(self, bot: str, dimension: str, at: Position) -> None:
        self.claim(bot, dimension, at, 0)

    def claimants(self, dimension: str, positions: Sequence[Position]) -> list[str | None]:
        keys = [self._keys.claim(self._world, dimension, _text(at)) for at in positions]
        return list(self._redis.mget(keys)) if keys else []


def _text(position: Position) -> str:
    return f"{position.x},{position.y},{position.z}"
