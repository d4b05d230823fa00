"""Going where something may be found, one leg at a time."""

import math
import zlib
from dataclasses import replace

from minefleet.game.blocks import is_leaves, is_log
from minefleet.geometry import SIDES, Point, Position

from ..work import Work
from . import goals
from .walking import Gait, walk, walk_towards

_ROAMING_LEG = 44
_STAIR_LEG = 5
_BRANCH_LEG = 8
_ROOF_HEIGHT = 40
_DIGGING = Gait(digging=True, max_drop=1, keep_stairs=True, budget=8000)
_BY_HAND = replace(_DIGGING, force=True)
"""Slow, and yields nothing, but it is the last way out for a bot whose pickaxe has broken."""


class Explorer:
    def __init__(self, work: Work) -> None:
        self._work = work
        # Bots that start together go different ways.
        self._turns = zlib.crc32(work.bot.encode()) % len(SIDES)
        self._legs = 0
        self._daylight: Position | None = None

    def roam(self) -> None:
        """Over the surface, in a widening spiral."""
        if self._is_underground():
            self._climb()
            return
        for _ in SIDES:
            here = self._ahead(_ROAMING_LEG)
            has_moved = walk_towards(self._work, goals.column(here.x, here.z, 6), Gait(budget=8000))
            self._legs += 1
            # After 1, 2, 4, 6, 9, 12 and so on legs.
            root = math.isqrt(self._legs)
            self._turns += not has_moved or self._legs in (root * root, root * (root + 1))
            if has_moved:
                return
        self._climb()

    def prospect(self, depth: int) -> None:
        """Down a staircase, which can be walked back up, and then along a tunnel."""
        feet = self._feet()
        if self._daylight is None and not self._is_underground():
            self._daylight = feet
        if abs(gap := depth - feet.y) > 2:
            level = feet.y + max(-_STAIR_LEG, min(_STAIR_LEG, gap))
            if walk(self._work, goals.level(level), _DIGGING):
                return
        for _ in SIDES:
            if walk(self._work, goals.near([self._ahead(_BRANCH_LEG)], 1.5), _DIGGING):
                return
            self._turns += 1
        self.roam()

    def behind(self) -> Point:
        """At eye level, where the bot has come from."""
        place = self._ahead(-_BRANCH_LEG)
        return Point(x=place.x, y=place.y + 1.6, z=place.z)

    def _climb(self) -> None:
        work, daylight = self._work, self._daylight
        self._daylight = None
        if daylight and walk(work, goals.near([daylight.foot], 2)):
            return
        while True:
            feet = self._feet()
            work.report(f"Climbing to the surface, now at {feet}.")
            higher = goals.level(feet.y + _STAIR_LEG)
            if not walk(work, higher, _DIGGING):
                is_buried = self._is_underground()
                walk_towards(work, higher, _BY_HAND if is_buried else _DIGGING)
            if self._feet().y <= feet.y or not self._is_underground():
                return

    def _is_underground(self) -> bool:
        feet = self._feet()
        above = self._work.body.blocks([feet.offset(dy=up) for up in range(2, _ROOF_HEIGHT)])
        return sum(b.full and not (is_leaves(b.name) or is_log(b.name)) for b in above) > 2

    def _ahead(self, blocks: int) -> Point:
        return self._feet().step(SIDES[self._turns % len(SIDES)], blocks).foot

    def _feet(self) -> Position:
        return self._work.body.state().position.block
