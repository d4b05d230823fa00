"""Picks up what the bot's own work has dropped, and says what it had to leave."""

import time
from collections import Counter, deque

from minefleet.geometry import Point, Position

from ..body import resumed
from ..percepts import Drop
from ..work import Work
from . import goals, stacks
from .walking import Gait, plan, walk

_PICKUP_DELAY = 0.5
_SPAWN_SECONDS = 0.1
"""A server tells of a new item at the end of its tick."""
_MOST_TRIES = 4
_DEEPEST_LOOK = 12
# A drop is not worth a jump that cannot be walked back.
_ON_FOOT = Gait(max_drop=1, budget=2500)
_DIGGING = Gait(max_drop=1, budget=600, digging=True)


class Collector:
    def __init__(self, work: Work, *, spread: float = 0.8, digging: bool = True) -> None:
        self.pending = 0
        """Sources of drops since the last round."""
        self._work = work
        self._spread = spread
        self._gaits = (_ON_FOOT, _DIGGING) if digging else (_ON_FOOT,)
        self._since = time.time()
        self._sources: deque[Point] = deque(maxlen=256)
        self._last_source_at = 0.0
        self._tries: Counter[int] = Counter()

    def expect(self, source: Point) -> None:
        self._sources.append(source)
        self._last_source_at = time.monotonic()
        self.pending += 1

    def expect_from(self, cell: Position) -> None:
        self.expect(Point(x=cell.x + 0.5, y=cell.y + 0.5, z=cell.z + 0.5))

    @resumed
    def collect(self) -> None:
        if not self.pending:
            return
        work = self._work
        work.body.pause(self._last_source_at + _SPAWN_SECONDS - time.monotonic())
        work.body.state(confirmed=True)
        while drops := [drop for drop in self._lying() if self._is_worth_a_try(drop)]:
            self._fetch(drops)
        work.body.state(confirmed=True)
        self.pending = 0

    def finish(self) -> None:
        """Collects, then puts into the result what was left and what others took."""
        self.collect()
        work = self._work
        lying, taken = work.body.drops(self._since, self._sources, self._spread)
        for drop in lying:
            place = drop.position.block
            left = {"item": drop.name, "count": drop.count, "position": place.model_dump()}
            work.data.setdefault("left", []).append(left)
        for drop in lying[:5]:
            why = "out of reach" if stacks.has_room_for(work, drop.name) else "with no room for it"
            work.warn(f"{drop.count} {drop.name} was left at {drop.position.block}, {why}.")
        lost: Counter[tuple[str, str]] = Counter()
        for pickup in taken:
            if pickup.by != work.link.username:
                lost[pickup.by or "Someone", pickup.name] += pickup.count
        for (taker, item), count in lost.items():
            work.warn(f"{taker} picked up {count} {item} first.")

    def _lying(self) -> list[Drop]:
        return self._work.body.drops(self._since, self._sources, self._spread)[0]

    def _is_worth_a_try(self, drop: Drop) -> bool:
        return self._tries[drop.id] < _MOST_TRIES and stacks.has_room_for(self._work, drop.name)

    def _fetch(self, drops: list[Drop]) -> None:
        work = self._work
        landings = {self._landing(drop.position): drop for drop in drops}
        feet = work.body.state().position
        if all(_is_at_hand(point, feet) and not self._tries[d.id] for point, d in landings.items()):
            self._tries.update(drop.id for drop in drops)
            self._await_pickup(min(drops, key=lambda drop: drop.age))
            return
        goal = goals.pickup(landings)
        # A drop that is still on its way may yet come within reach.
        gaits = self._gaits if min(drop.age for drop in drops) > 1 else self._gaits[:1]
        for gait in gaits:
            if (route := plan(work, goal, gait)).found:
                point = next(point for point in landings if list(point.xyz) == route.target)
                drop = landings[point]
                self._tries[drop.id] += 1
                if walk(work, goals.until_picked_up(drop.id, point), gait, route):
                    self._await_pickup(drop)
                return
        if len(gaits) == len(self._gaits) and min(drop.age for drop in drops) > 1:
            self._tries.update(drop.id for drop in drops)
        work.body.pause(0.25)

    def _landing(self, point: Point) -> Point:
        """A client is told of a falling item's place only now and then."""
        shaft = [point.block.offset(dy=-depth) for depth in range(1, _DEEPEST_LOOK)]
        here, *below = self._work.body.blocks([point.block, *shaft])
        floor = next((block for block in below if block.solid or block.water), None)
        if here.solid or here.water or floor is None:
            return point
        return Point(x=point.x, y=floor.position.y + 1, z=point.z)

    def _await_pickup(self, wanted: Drop) -> None:
        give_up = time.monotonic() + 0.4 * self._tries[wanted.id]
        while drop := next((drop for drop in self._lying() if drop.id == wanted.id), None):
            if drop.age > 2 * _PICKUP_DELAY and time.monotonic() > give_up:
                return
            self._work.body.pause(0.03)


def _is_at_hand(item: Point, feet: Point) -> bool:
    return max(abs(item.x - feet.x), abs(item.z - feet.z)) < 1.1 and -0.5 <= item.y - feet.y < 2
