"""Keeps a bot that can choose where to work away from monsters."""

from collections.abc import Callable

from minefleet.models.geometry import Point, Position

from ...bot.wire import Route
from ...context import JobContext

_HEARING = 96
_BERTH = 12
_STEPS_APART = 3


def near_monsters(context: JobContext) -> Callable[[Position], bool]:
    """A test for places, by where the monsters are now."""
    places = _monsters(context)
    return lambda cell: any(place.distance_to(cell.foot) < _BERTH for place in places)


def leads_to_monsters(context: JobContext, route: Route) -> bool:
    """Whether it comes close to one, and closer than the bot is now."""
    here = context.client.last_state.position
    return any(
        place.distance_to(step.cell.foot) < min(_BERTH, place.distance_to(here) - 1)
        for place in _monsters(context)
        for step in route.steps[::-_STEPS_APART]
    )


def _monsters(context: JobContext) -> list[Point]:
    mobs = context.client.mobs(_HEARING)
    return [mob.position for mob in mobs if context.registry.entities[mob.name].hostile]
