"""What the bots at one building site share. It outlasts them, so that the work can go on."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from minefleet.blueprints.model import Blueprint
from minefleet.models.geometry import Position, Xyz
from minefleet.models.state import Record
from minefleet.store.database import Database, Store

_KEEP_SECONDS = 30 * 24 * 3600
_MOST_BUILDS = 8
UNBUILT = 0x8000


class SiteMember(Record):
    """What a builder tells its teammates."""

    bot: str
    job_id: str | None
    state: Literal["working", "waiting", "done"] = "working"
    """It waits for the others to catch up, or has done what it can."""
    gave_up_at: int = 0
    """What remained when it was done. With less than that, it tries again."""
    carried: dict[str, int] = {}
    gathering: dict[str, int] = {}
    unobtainable: tuple[str, ...] = ()
    asks_for: dict[str, int] = {}
    heading_for: Xyz | None = None
    put_off: tuple[Xyz, ...] = ()
    """Places that it cannot do yet. The work goes on above them."""
    left_for_last: tuple[Xyz, ...] = ()
    """Those that it had put off, while it tries them again."""
    way_out: tuple[Xyz, ...] = ()
    """Holes that it has made in the building, which must stay open."""


class ScaffoldBlock(Record):
    position: Position
    placed_from: Position
    """Where the feet were. In a pillar, that is the block's own place."""
    owner: str = ""
    """The bot that needs it. Anyone may remove one that has no owner."""
    order: int = 0


class BuildProgress(Record):
    site: str
    position: Position
    total: int
    remaining: int
    bots: tuple[str, ...]
    seen_at: datetime
    picture: Blueprint
    """A place that is not built yet has `UNBUILT` added to its index."""


def builds_in(database: Database, world: str) -> list[BuildProgress]:
    """The latest first."""
    texts = database.redis.hvals(database.keys.builds(world))
    found = map(BuildProgress.model_validate_json, texts)
    return sorted(found, key=lambda build: build.seen_at, reverse=True)


class SiteStore(Store):
    def __init__(self, database: Database, world: str, site: str) -> None:
        super().__init__(database)
        self._world = world
        self._members = self._keys.site(world, site, "members")
        self._scaffolds = self._keys.site(world, site, "scaffolds")

    def members(self) -> list[SiteMember]:
        """By name, those whose jobs are running and whose workers are alive."""
        found = list(map(SiteMember.model_validate_json, self._redis.hvals(self._members)))
        keys = [key(one.bot) for one in found for key in (self._keys.running, self._keys.lease)]
        values = self._redis.mget(keys) if keys else []
        states = zip(found, values[::2], values[1::2], strict=True)
        live = (one for one, running, lease in states if lease and running == one.job_id)
        return sorted(live, key=lambda one: one.bot)

    def publish(self, member: SiteMember) -> None:
        self._put(self._members, {member.bot: member.model_dump_json()})

    def show(self, progress: BuildProgress) -> None:
        key = self._keys.builds(self._world)
        if self._redis.hset(key, progress.site, progress.model_dump_json()):
            for old in builds_in(self._database, self._world)[_MOST_BUILDS:]:
                self._redis.hdel(key, old.site)

    def scaffolds(self) -> list[ScaffoldBlock]:
        found = map(ScaffoldBlock.model_validate_json, self._redis.hvals(self._scaffolds))
        return sorted(found, key=lambda block: (block.order, block.position.xyz))

    def note_scaffolds(self, blocks: Iterable[ScaffoldBlock]) -> None:
        self._put(self._scaffolds, {str(one.position): one.model_dump_json() for one in blocks})

    def forget_scaffold(self, position: Position) -> None:
        self._redis.hdel(self._scaffolds, str(position))

    def _put(self, key: str, fields: dict[str, str]) -> None:
        if fields:
            self._redis.pipeline().hset(key, mapping=dict(fields.items())).expire(
                key, _KEEP_SECONDS
            ).execute()
