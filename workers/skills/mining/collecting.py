"""Picks up what the bot's own work has dropped, and says what it had to leave."""

import math
from collections import Counter, deque
from collections.abc import Collection

from minefleet.actions.results import DropsData, LeftDrop
from minefleet.models.geometry import Point, Position

from ...bot.client import retry_after_reflex
from ...bot.wire import Drop
from ...bot.wire.routing import Box
from ...context import JobContext
from ..inventory import stacks
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import plan, walk

_PICKUP_DELAY = 0.55
_SPAWN_SECONDS = 0.1
"""A server tells of a new item at the end of its tick."""
_RESTING_AGE = 1
"""By then a drop has stopped moving, and the server has said where."""
_GRAVITY = 16
_POLL_SECONDS = 0.025
_LONGEST_WAIT = 0.25
"""For a drop that may not be picked up yet. It could roll away meanwhile."""
_MOST_TRIES = 4
_DEEPEST_LOOK = 12
_ROLLING = 16
_ITEM_LIFETIME = 7 * 24 * 3600
"""Five minutes in the game, but a server can set any."""
# A drop is not worth a jump that cannot be walked back.
_ON_FOOT = PathOptions(max_drop=1, budget=2500)
_DIGGING = PathOptions(max_drop=1, budget=1500, digging=True)


class Collector:
    def __init__(self, context: JobContext, *, spread: float = 0.8, digging: bool = True) -> None:
        self.pending = 0
        """Sources of drops since the last round."""
        self.is_shared = False
        """In a team's work, it is no loss when someone else picks a drop up."""
        self._context = context
        self._spread = spread
        self._path_options: tuple[PathOptions, ...] = (_ON_FOOT, _DIGGING)[: 1 + digging]
        self._since = self._began = context.client.now()
        self._sources: deque[Point] = deque(maxlen=256)
        self._last_source_at = -math.inf
        self._tries: Counter[int] = Counter()
        self._awaited: dict[int, float] = {}
        """Drops that the bot has been near enough to, and when to give up on their pickup."""

    def expect(self, source: Point) -> None:
        self._sources.append(source)
        self._last_source_at = self._context.client.now()
        self.pending += 1

    def expect_from(self, cell: Position) -> None:
        self.expect(Point(x=cell.x + 0.5, y=cell.y + 0.5, z=cell.z + 0.5))

    @retry_after_reflex
    def collect(self) -> None:
        if not self.pending:
            return
        client = self._context.client
        while True:
            is_complete = client.now() >= self._last_source_at + _SPAWN_SECONDS
            drops = self._wanted()
            if is_complete and not drops:
                break
            seconds = self._fetch(drops) if drops else _POLL_SECONDS
            if seconds:
                client.pause(seconds)
        client.inventory()
        self.pending = 0

    def try_again(self) -> None:
        """Goes for the drops that were given up, for a bot that has since come down to them."""
        self._tries.clear()
        self.pending += 1
        self.collect()

    def finish(self) -> None:
        """Collects, then puts into the result what was left and what others took."""
        self.collect()
        context = self._context
        lying = self.lying()
        taken = context.client.drops(self._began, self._sources, self._spread)[1]
        left = [LeftDrop(item=d.name, count=d.count, position=d.position.block) for d in lying]
        if left:
            context.record(DropsData(left=DropsData.model_validate(context.data).left + left))
        for drop in lying[:5]:
            why = (
                "out of reach" if stacks.has_room_for(context, drop.name) else "with no room for it"
            )
            context.warn(f"{drop.count} {drop.name} was left at {drop.position.block}, {why}.")
        lost: Counter[tuple[str, str]] = Counter()
        for pickup in taken:
            if pickup.by != context.session.username and not self.is_shared:
                lost[pickup.by or "Someone", pickup.name] += pickup.count
        for (taker, item), count in lost.items():
            context.warn(f"{taker} picked up {count} {item} first.")

    def lying(self) -> list[Drop]:
        return self._context.client.drops(self._since, self._sources, self._spread)[0]

    def _wanted(self) -> list[Drop]:
        now, lying = self._context.client.now(), self.lying()
        self._awaited = {drop: until for drop, until in self._awaited.items() if until > now}
        names = {drop.name for drop in lying if not drop.pending}
        fitting = {name for name in names if stacks.has_room_for(self._context, name)}
        return [
            drop
            for drop in lying
            if drop.pending
            or (
                drop.name in fitting
                and (drop.id in self._awaited or self._tries[drop.id] < _MOST_TRIES)
            )
        ]

    def _fetch(self, drops: list[Drop]) -> float:
        """Walks to one of them, or else says how many seconds to wait.

        The bot waits until the server lets a drop be picked up, but not for the news of it.
        """
        client = self._context.client
        feet, round_trip = client.state().position, client.round_trip
        distant, wait = {}, 0.0
        for drop in (drop for drop in drops if not drop.pending):
            landing = self._landing(drop.position)
            early = _age_at_pickup(drop, landing) - drop.age - round_trip
            if not _is_at_hand(landing, feet, margin=0.25) and early > 0:
                # It has rolled away, or the bot was pushed.
                self._awaited.pop(drop.id, None)
            elif _is_at_hand(landing, feet) and not self._tries[drop.id]:
                self._await(drop, landing)
            if drop.id in self._awaited:
                wait = max(wait, early)
            elif self._tries[drop.id] < _MOST_TRIES:
                distant[landing] = drop
        if distant and not wait:
            self._walk_to_one(distant)
            return 0
        client.confirm_soon()
        return max(_POLL_SECONDS, min(_LONGEST_WAIT, wait))

    def _walk_to_one(self, landings: dict[Point, Drop]) -> None:
        context, goal = self._context, goals.pickup(landings)
        # A drop that is still on its way may yet come within reach.
        is_resting = min(drop.age for drop in landings.values()) > _RESTING_AGE
        for options in self._path_options if is_resting else self._path_options[:1]:
            if (route := plan(context, goal, options)).found:
                point = next(point for point in landings if point.xyz == route.target)
                drop = landings[point]
                if walk(context, goals.until_picked_up(drop.id, point), options, route):
                    self._await(next((d for d in self.lying() if d.id == drop.id), drop), point)
                else:
                    self._tries[drop.id] += 1
                return
        if is_resting:
            self._tries.update(drop.id for drop in landings.values())
        context.client.pause(0.15)

    def _await(self, drop: Drop, landing: Point) -> None:
        """Each try waits longer."""
        self._tries[drop.id] += 1
        early = _age_at_pickup(drop, landing) - drop.age
        seconds = max(early, self._context.client.round_trip) + 0.3 * self._tries[drop.id]
        self._awaited[drop.id] = self._context.client.now() + seconds

    def _landing(self, point: Point) -> Point:
        """A client is told of a falling item's place only now and then."""
        shaft = [point.block.offset(dy=-depth) for depth in range(1, _DEEPEST_LOOK)]
        here, *below = self._context.client.blocks([point.block, *shaft])
        floor = next((block for block in below if block.solid or block.water), None)
        if here.solid or here.water or floor is None:
            return point
        return Point(x=point.x, y=floor.position.y + 1, z=point.z)


class AreaCollector(Collector):
    """Picks up whatever lies around a place, whoever dropped it."""

    def __init__(
        self,
        context: JobContext,
        centre: Point,
        radius: float,
        names: Collection[str] = (),
        within: Box | None = None,
    ) -> None:
        # An item may have rolled in from where it appeared.
        super().__init__(context, spread=radius + _ROLLING, digging=False)
        self._path_options = (PathOptions(max_drop=1, budget=12_000), PathOptions(budget=12_000))
        self._since -= _ITEM_LIFETIME
        self._centre, self._radius, self._names = centre, radius, names
        self._within = within or ()
        self.expect(centre)

    def lying(self) -> list[Drop]:
        return [
            drop
            for drop in super().lying()
            if drop.position.distance_to(self._centre) <= self._radius
            and (not self._names or drop.name in self._names)
            and all(
                low - 1 <= at <= high + 2
                for at, (low, high) in zip(drop.position.xyz, self._within, strict=False)
            )
        ]


def collect_in(context: JobContext, box: Box, names: Collection[str] = ()) -> None:
    """What an interrupted job has left lying there would vanish in five minutes."""
    x, y, z = ((low + high + 1) / 2 for low, high in box)
    radius = math.hypot(*(high - low + 3 for low, high in box)) / 2
    AreaCollector(context, Point(x=x, y=y, z=z), radius, names, within=box).collect()


def _age_at_pickup(drop: Drop, landing: Point) -> float:
    """The least, for a bot that stands where it lands."""
    fall = drop.position.y - landing.y - 2
    return max(_PICKUP_DELAY, 0.4 + math.sqrt(2 * fall / _GRAVITY) if fall > 0 else 0)


def _is_at_hand(item: Point, feet: Point, margin: float = 0) -> bool:
    across = max(abs(item.x - feet.x), abs(item.z - feet.z))
    return across < 1.1 + margin and -0.5 - margin <= item.y - feet.y < 2 + margin
