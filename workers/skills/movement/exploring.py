"""Searches the surface, one leg at a time."""

import math
import zlib
from contextlib import suppress

from minefleet.models.geometry import SIDES
from minefleet.plugins import Failure

from ...context import JobContext
from . import goals, surfacing
from .path_options import PathOptions
from .walking import walk_towards

_ROAMING_LEG = 44
_LEGS_PER_LANE = 2
"""The spiral's lanes are about twice as far apart as a bot sees."""
_LEAST_PROGRESS = 10
_PATH_OPTIONS = (PathOptions(budget=8000), PathOptions(digging=True, building=True, budget=8000))


def first_heading(context: JobContext) -> int:
    """An index into SIDES. Bots that start together go different ways."""
    return zlib.crc32(context.bot.encode()) % len(SIDES)


class Explorer:
    def __init__(self, context: JobContext) -> None:
        self._context = context
        self._turns = first_heading(context)
        self._legs = 0

    def roam(self) -> bool:
        """In a widening spiral. False when the bot cannot get away from where it is."""
        context, start = self._context, self._context.feet()
        if surfacing.is_underground(context):
            with suppress(Failure):
                surfacing.go_to_surface(context)
            if context.feet() != start:
                return True
        for options in _PATH_OPTIONS:
            for _ in SIDES:
                ahead = start.step(SIDES[self._turns % len(SIDES)], _ROAMING_LEG)
                walk_towards(context, goals.column(ahead.x, ahead.z, 6), options)
                if context.feet().distance_to(start) >= _LEAST_PROGRESS:
                    self._count_leg()
                    return True
                self._turns += 1
        return False

    def _count_leg(self) -> None:
        """Turns after 1, 2, 4, 6, 9, 12 and so on lanes."""
        self._legs += 1
        lanes, rest = divmod(self._legs, _LEGS_PER_LANE)
        root = math.isqrt(lanes)
        self._turns += not rest and lanes in (root * root, root * (root + 1))
