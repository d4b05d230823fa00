"""Keeps a bot that can choose where to work away from monsters."""

from collections.abc import Callable

from minefleet.models.geometry import Position

from ...context import JobContext

_HEARING = 96
_BERTH = 12


def near_monsters(context: JobContext) -> Callable[[Position], bool]:
    """A test for places, by where the monsters are now."""
    mobs = context.client.mobs(_HEARING)
    places = [mob.position for mob in mobs if context.registry.entities[mob.name].hostile]
    return lambda cell: any(place.distance_to(cell.foot) < _BERTH for place in places)
