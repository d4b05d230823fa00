"""What the bots of one world know together: places, containers, blocks seen, targets claimed."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from minefleet.models.geometry import Position, Region
from minefleet.models.state import ItemDetail, Location, Record
from minefleet.store.database import Database, Store
from minefleet.store.sites import SiteStore

MAX_SEEN = 1000
"""Positions kept for each kind of block in each dimension; the oldest go first."""
MAX_PLACED = 100_000
CLAIM_SECONDS = 45
"""A claim is renewed at each step of the work, and lapses when its bot dies."""


def is_store(block: str) -> bool:
    """Whether it can be storage. An ender chest shows each player other items."""
    return block.endswith(("chest", "barrel", "shulker_box")) and block != "ender_chest"


def is_container(block: str) -> bool:
    """Whether `use_chest` opens it."""
    return is_store(block) or block in ("ender_chest", "hopper", "dispenser", "dropper")


def total_in(containers: Iterable["Container"]) -> Counter[str]:
    total = Counter[str]()
    for container in containers:
        total.update(container.contents)
    return total


class Container(Record):
    block: str
    position: Position
    dimension: str
    contents: dict[str, int]
    seen_by: str
    seen_at: datetime
    other_half: Position | None = None
    """Of a double chest, which is one container."""
    details: tuple[ItemDetail, ...] = ()

    @property
    def cells(self) -> tuple[Position, ...]:
        return (self.position, self.other_half) if self.other_half else (self.position,)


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
        key, writes = self._keys.containers(self._world), self._redis.pipeline()
        fields = [f"{container.dimension}:{_text(cell)}" for cell in container.cells]
        writes.hdel(key, *fields).hset(key, fields[0], container.model_dump_json()).execute()

    def storage(self, regions: Sequence[Region]) -> list[Container]:
        """The known containers that were given to the fleet, one by one or as these regions."""
        given = self._redis.smembers(self._keys.storage(self._world))
        if not given and not regions:
            return []
        return [
            box
            for box in self.containers()
            if is_store(box.block)
            and any(
                f"{box.dimension}:{_text(cell)}" in given
                or any(region.holds(cell, box.dimension) for region in regions)
                for cell in box.cells
            )
        ]

    def add_storage(self, dimension: str, cells: Iterable[Position]) -> None:
        fields = [f"{dimension}:{_text(cell)}" for cell in cells]
        self._redis.sadd(self._keys.storage(self._world), *fields)

    def remove_storage(self, dimension: str, cells: Iterable[Position]) -> None:
        fields = [f"{dimension}:{_text(cell)}" for cell in cells]
        self._redis.srem(self._keys.storage(self._world), *fields)

    def note_placed(self, dimension: str, block: str, cell: Position) -> None:
        key = self._keys.placed(self._world)
        writes = self._redis.pipeline(transaction=False)
        writes.zadd(key, {f"{dimension}:{_text(cell)}:{block}": time.time()})
        writes.zremrangebyrank(key, 0, -MAX_PLACED - 1).execute()

    def were_placed(self, dimension: str, blocks: Sequence[tuple[str, Position]]) -> list[bool]:
        """For each, whether a bot of the fleet has put such a block there."""
        members = [f"{dimension}:{_text(cell)}:{block}" for block, cell in blocks]
        scores = self._redis.zmscore(self._keys.placed(self._world), members) if members else []
        return [score is not None for score in scores]

    def site(self, name: str) -> SiteStore:
        return SiteStore(self._database, self._world, name)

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
