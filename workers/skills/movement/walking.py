"""Plans a route, follows it, and plans again when the world is not as it was."""

import math
from collections import Counter, deque
from dataclasses import replace
from itertools import islice

from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.client import InterruptedByReflex, retry_after_reflex
from ...bot.wire import Route, cell_at
from ...bot.wire.routing import RouteRules, WalkPurpose
from ...context import JobContext
from ..survival import torches
from . import dig_and_build, goals
from .goals import Goal
from .path_options import ON_FOOT, PathOptions

_MOST_REPLANS = 8
_PROGRESS = 8
"""Blocks gained, after which the count of replans starts again."""
_LEG = 40
"""A far goal is approached in legs this long, which lie within the chunks that a server sends."""


class _RouteBlocked(Exception):
    def __init__(self, cell: Position | None = None, *, is_permanent: bool = False) -> None:
        self.cell = cell
        self.is_permanent = is_permanent


@retry_after_reflex
def plan(
    context: JobContext,
    goal: Goal,
    options: PathOptions = ON_FOOT,
    avoid: tuple[Position, ...] = (),
) -> Route:
    rules = RouteRules(
        max_drop=options.max_drop,
        digging=dig_and_build.digging_rules(context, options) if options.digging else None,
        building=dig_and_build.building_rules(context, options) if options.building else None,
        avoid=(*avoid, *options.avoid),
    )
    return context.client.route(goal, rules, options.budget)


def walk(
    context: JobContext, goal: Goal, options: PathOptions = ON_FOOT, planned: Route | None = None
) -> bool:
    """Whether the bot got there. Where no way is known, it does not set out."""
    trouble: Counter[Position] = Counter()
    replans, mark = 0, context.client.last_state.position
    while replans < _MOST_REPLANS:
        avoid = tuple(cell for cell, times in trouble.items() if times > 1)
        route, planned = planned or plan(context, goal, options, avoid), None
        if not route.found:
            return False
        try:
            _follow(context, route, options, goal.until)
            return True
        except InterruptedByReflex:
            continue
        except _RouteBlocked as blocked:
            if blocked.cell:
                trouble[blocked.cell] += 2 if blocked.is_permanent else 1
        replans += 1
        if (here := context.client.state().position).distance_to(mark) > _PROGRESS:
            replans, mark = 0, here
    return False


def walk_towards(context: JobContext, goal: Goal, options: PathOptions = ON_FOOT) -> bool:
    """Walks as near to the goal as is possible. False when that is where the bot is already."""
    route = plan(context, goal, options)
    if route.found:
        return walk(context, goal, options, route)
    if len(route.steps) < _PROGRESS / 2:
        return False
    return walk(context, goals.at(route.steps[-1].cell), options, replace(route, found=True))


def approach(context: JobContext, place: Position, options: PathOptions = ON_FOOT) -> None:
    """Brings a far place within the range of one route."""
    nearest = math.inf
    while True:
        here = context.client.state().position
        across = math.hypot(place.x - here.x, place.z - here.z)
        if across <= _LEG + _PROGRESS and context.client.block(place).loaded:
            return
        context.report(f"Walking to {place}: {across:.0f} blocks to go.")
        share = min(1, _LEG / max(1, across))
        leg = goals.column(
            here.x + (place.x - here.x) * share, here.z + (place.z - here.z) * share, _PROGRESS
        )
        if across > nearest - 1 or not walk_towards(context, leg, options):
            raise no_route(context, str(place), options=options)
        nearest = across


def target_of(route: Route) -> Position:
    assert route.target is not None
    return cell_at([math.floor(part) for part in route.target])


def no_route(
    context: JobContext, where: str, suggestion: str | None = None, options: PathOptions = ON_FOOT
) -> Failure:
    return Failure(
        Code.UNREACHABLE,
        f"There is no way from {context.feet()} to {where}.",
        suggestion or _advice(options),
    )


def _advice(options: PathOptions) -> str:
    if not options.digging:
        return "Let it make a way, with `move dig=true build=true`."
    if not options.building:
        return "Add build=true, or give it a tool for what is in the way."
    return "Give it a tool for what is in the way, and blocks such as cobblestone or dirt."


def _follow(
    context: JobContext, route: Route, options: PathOptions, until: WalkPurpose | None
) -> None:
    """Digs as far ahead as the arm reaches, which saves a stop at every step."""
    here, first = route.start, route.steps[0] if route.steps else None
    ahead = [here] if here and first and (first.dig or first.place) else []
    upcoming = deque(cell for step in route.steps for cell in step.dig)
    for step in route.steps:
        is_upright = here is not None and (here.x, here.z) == (step.cell.x, step.cell.z)
        if step.place or (is_upright and step.dig):
            _step_along(context, ahead, options)
            ahead = []
        for cell in step.dig:
            upcoming.popleft()
            then = list(islice(upcoming, 1))
            if len(ahead) > 3 or not _dig_through(
                context, cell, options, then, is_last_try=not ahead
            ):
                _step_along(context, ahead, options)
                ahead = []
                torches.light_if_dark(context)
                _dig_through(context, cell, options, then, is_last_try=True)
        if step.place and here:
            if not dig_and_build.build(context, step.place, here, options):
                raise _RouteBlocked(step.place)
            # A pillar has lifted the bot already, and the next one can start at once.
            ahead = [] if is_upright else [step.cell]
        else:
            ahead.append(step.cell)
        here = step.cell
    _step_along(context, ahead, options, until)
    if options.keep_stairs and any(step.dig for step in route.steps):
        torches.light_if_dark(context)


def _dig_through(
    context: JobContext,
    cell: Position,
    options: PathOptions,
    then: list[Position],
    *,
    is_last_try: bool,
) -> bool:
    try:
        is_open = dig_and_build.clear(context, cell, options, then)
    except Failure as failure:
        if failure.code is Code.DIG_ERROR:
            raise
        # The checks depend on where the bot stands, so they are made again from nearer by.
        if not is_last_try:
            return False
        raise _RouteBlocked(cell, is_permanent=True) from None
    if not is_open and is_last_try:
        raise _RouteBlocked(cell)
    return is_open


def _step_along(
    context: JobContext,
    cells: list[Position],
    options: PathOptions,
    until: WalkPurpose | None = None,
) -> None:
    if cells:
        # A body that slips may fall further than was planned.
        drop = max(options.max_drop, ON_FOOT.max_drop)
        outcome, reached = context.client.follow(
            cells, hurry=options.hurry, until=until, max_drop=drop
        )
        if outcome != "arrived":
            raise _RouteBlocked(cells[reached] if outcome == "stalled" else None)
