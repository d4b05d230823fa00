"""The map: the surface of the chunks that the bots have seen, and where each bot has walked."""

import json
from collections.abc import Sequence

from minefleet.models.geometry import Point
from minefleet.models.state import Record
from minefleet.store.database import Database, Store

MAX_TILES = 16_384
"""For each world: 2,048 by 2,048 blocks, in about 16 MB. Those unchanged for longest go first."""
MAX_TRAIL = 400
"""Points for each bot."""

Footprint = tuple[str, float, float]
"""A dimension, x and z."""


class Tile(Record):
    """One chunk from above: 16 rows from north to south, each of 16 blocks from west to east."""

    dimension: str
    x: int
    z: int
    """The chunk's own coordinates, which are a block's divided by 16."""
    palette: tuple[str, ...]
    blocks: str
    """Base64: for each column, the place of its top block in `palette`."""
    floor: int
    heights: str
    """Base64: for each column, its height above `floor`. Under water, that of the bottom."""


class MapStore(Store):
    def __init__(self, database: Database, world: str, capacity: int = MAX_TILES) -> None:
        super().__init__(database)
        self._world = world
        self._capacity = capacity
        self._tiles, self._revisions = self._keys.tiles(world), self._keys.tile_revisions(world)

    def chart(self, tiles: Sequence[Tile]) -> None:
        pairs = [(f"{tile.dimension}:{tile.x},{tile.z}", tile.model_dump_json()) for tile in tiles]
        arguments = [self._capacity, *(part for pair in pairs for part in pair)]
        self._database.script("chart", [self._tiles, self._revisions], arguments)

    def revision(self) -> int:
        """Goes up with each tile that changes."""
        newest = self._redis.zrange(self._revisions, -1, -1, withscores=True)
        return int(newest[0][1]) if newest else 0

    def changes(self, after: int, limit: int) -> tuple[list[Tile], int]:
        """The first tiles to have changed after a revision, and the revision that they reach."""
        found = self._redis.zrangebyscore(
            self._revisions, f"({after}", "+inf", 0, limit, withscores=True
        )
        if not found:
            return [], after
        texts = self._redis.hmget(self._tiles, [name for name, _ in found])
        return [Tile.model_validate_json(text) for text in texts if text], int(found[-1][1])

    def leave_footprint(self, bot: str, dimension: str, at: Point) -> None:
        key, footprint = self._keys.trail(self._world, bot), (dimension, at.x, at.z)
        writes = self._redis.pipeline(transaction=False).rpush(key, json.dumps(footprint))
        writes.ltrim(key, -MAX_TRAIL, -1).execute()

    def trail(self, bot: str) -> list[Footprint]:
        """Oldest first."""
        texts = self._redis.lrange(self._keys.trail(self._world, bot), 0, -1)
        return [(dimension, x, z) for dimension, x, z in map(json.loads, texts)]
