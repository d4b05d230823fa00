"""Walking after something that moves."""

from contextlib import suppress

from minefleet.models.geometry import Point

from ...bot.client import InterruptedByReflex
from ...context import JobContext
from . import goals
from .path_options import PathOptions
from .walking import approach, plan

_ON_FOOT = PathOptions(budget=6000)
_TICKS_PER_LOOK = 15
_PROGRESS = 0.2


def close_in(
    context: JobContext,
    point: Point,
    distance: float,
    *,
    hurry: bool = False,
    ticks: int | None = None,
) -> bool:
    """Walks for a moment towards where it is now. False when that got the bot nowhere."""
    approach(context, point.block)
    route = plan(context, goals.near([point], max(1, distance)), _ON_FOOT)
    if not route.found:
        return False
    with suppress(InterruptedByReflex):
        cells = [step.cell for step in route.steps]
        before = context.client.state().position
        context.client.follow(cells, ticks=ticks or _TICKS_PER_LOOK, hurry=hurry)
        return context.client.state().position.distance_to(before) > _PROGRESS
    return True
