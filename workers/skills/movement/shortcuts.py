"""Chooses between walking around and digging through, by the time that each would take."""

from dataclasses import replace
from itertools import pairwise

from ...bot.wire import Route
from ...context import JobContext
from .goals import Goal
from .path_options import PathOptions
from .walking import plan

# Rough figures for a stone pickaxe. They only have to rank routes against each other.
SECONDS_PER_STEP = 0.25
SECONDS_PER_DIG = 0.75
_SECONDS_MORE_IN_WATER = 0.4
_SECONDS_MORE_UPHILL = 0.25
_SECONDS_MORE_IN_A_WATERFALL = 20
"""For each block of height. Little can be dug from there, and a slip is a long fall."""

STAIRS = PathOptions(digging=True, max_drop=1, keep_stairs=True, budget=8000)
"""The way can be walked back without digging."""


def seconds_for(context: JobContext, route: Route) -> float:
    cells = [step.cell for step in route.steps]
    wet = [block for block in context.client.blocks(cells) if block.water]
    falling = [block.position.y for block in wet if int(block.properties.get("level", 0)) >= 8]
    return (
        SECONDS_PER_STEP * len(cells)
        + SECONDS_PER_DIG * sum(len(step.dig) + bool(step.place) for step in route.steps)
        + _SECONDS_MORE_IN_WATER * len(wet)
        + _SECONDS_MORE_IN_A_WATERFALL * (max(falling, default=0) - min(falling, default=0))
        + _SECONDS_MORE_UPHILL * sum(after.y > before.y for before, after in pairwise(cells))
    )


def quickest(
    context: JobContext, goal: Goal, budget: int, limit: float
) -> tuple[Route, PathOptions] | None:
    """A route that can be walked back and takes under `limit` seconds, if one is found."""
    best = None
    for options in (PathOptions(max_drop=1, budget=budget), replace(STAIRS, budget=budget)):
        route = plan(context, goal, options)
        if route.found and (seconds := seconds_for(context, route)) < limit:
            best, limit = (route, options), seconds
            if seconds < 4 * SECONDS_PER_DIG:
                break
    return best
