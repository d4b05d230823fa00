"""Plans a route, follows it, and plans again when the world is not as it was."""

import math
from collections import Counter, deque
from dataclasses import replace
from itertools import islice

from minefleet.models.geometry import Position
from minefleet.models.results import Code

from ...bot.client import Disturbed, resumed
from ...bot.wire import Route, cell_at
from ...context import JobContext
from ...failure import Failure
from . import earthworks, goals
from .goals import Goal
from .path_options import ON_FOOT, PathOptions

_MOST_SETBACKS = 8
_HEADWAY = 8
"""Blocks gained, after which earlier setbacks are forgiven."""
_LEG = 40
"""A far goal is approached in legs this long, which lie within the chunks that a server sends."""


class _Setback(Exception):
    def __init__(self, cell: Position | None = None, *, for_good: bool = False) -> None:
        self.cell = cell
        self.for_good = for_good


@resumed
def plan(
    context: JobContext,
    goal: Goal,
    path_options: PathOptions = ON_FOOT,
    avoid: tuple[Position, ...] = (),
) -> Route:
    return context.client.route(
        goal,
        maxDrop=path_options.max_drop,
        budget=path_options.budget,
        digging=earthworks.digging_rules(context, path_options) if path_options.digging else None,
        building=earthworks.building_rules(context, path_options)
        if path_options.building
        else None,
        avoid=[cell.xyz for cell in avoid],
    )


def walk(
    context: JobContext,
    goal: Goal,
    path_options: PathOptions = ON_FOOT,
    planned: Route | None = None,
) -> bool:
    """Whether the bot got there. Where no way is known, it does not set out."""
    trouble: Counter[Position] = Counter()
    setbacks, mark = 0, context.client.last_state.position
    while setbacks < _MOST_SETBACKS:
        avoid = tuple(cell for cell, times in trouble.items() if times > 1)
        route, planned = planned or plan(context, goal, path_options, avoid), None
        if not route.found:
            return False
        try:
            _follow(context, route, path_options, goal.get("until"))
            return True
        except Disturbed:
            continue
        except _Setback as setback:
            if setback.cell:
                trouble[setback.cell] += 2 if setback.for_good else 1
        setbacks += 1
        if (here := context.client.state().position).distance_to(mark) > _HEADWAY:
            setbacks, mark = 0, here
    return False


def walk_towards(context: JobContext, goal: Goal, path_options: PathOptions = ON_FOOT) -> bool:
    """Walks as near to the goal as is possible. False when that is where the bot is already."""
    route = plan(context, goal, path_options)
    if route.found:
        return walk(context, goal, path_options, route)
    if len(route.steps) < _HEADWAY / 2:
        return False
    return walk(context, goals.at(route.steps[-1].cell), path_options, replace(route, found=True))


def approach(context: JobContext, place: Position, path_options: PathOptions = ON_FOOT) -> None:
    """Brings a far place within the range of one route."""
    nearest = math.inf
    while True:
        here = context.client.state().position
        across = math.hypot(place.x - here.x, place.z - here.z)
        if across <= _LEG + _HEADWAY and context.client.block(place).loaded:
            return
        context.report(f"Walking to {place}: {across:.0f} blocks to go.")
        share = min(1, _LEG / max(1, across))
        leg = goals.column(
            here.x + (place.x - here.x) * share, here.z + (place.z - here.z) * share, _HEADWAY
        )
        if across > nearest - 1 or not walk_towards(context, leg, path_options):
            raise no_way(context, str(place), path_options=path_options)
        nearest = across


def target_of(route: Route) -> Position:
    assert route.target is not None
    return cell_at([math.floor(part) for part in route.target])


def no_way(
    context: JobContext,
    where: str,
    suggestion: str | None = None,
    path_options: PathOptions = ON_FOOT,
) -> Failure:
    return Failure(
        Code.UNREACHABLE,
        f"There is no way from {context.client.state().position.block} to {where}.",
        suggestion or _advice(path_options),
    )


def _advice(path_options: PathOptions) -> str:
    if not path_options.digging:
        return "Let it make a way, with `move dig=true build=true`."
    if not path_options.building:
        return "Add build=true, or give it a tool for what is in the way."
    return "Give it a tool for what is in the way, and blocks such as cobblestone or dirt."


def _follow(
    context: JobContext, route: Route, path_options: PathOptions, until: Goal | None
) -> None:
    """Digs as far ahead as the arm reaches, which saves a stop at every step."""
    here, first = route.start, route.steps[0] if route.steps else None
    ahead = [here] if here and first and (first.dig or first.place) else []
    upcoming = deque(cell for step in route.steps for cell in step.dig)
    for step in route.steps:
        is_upright = here is not None and (here.x, here.z) == (step.cell.x, step.cell.z)
        if step.place or (is_upright and step.dig):
            _step_along(context, ahead, path_options)
            ahead = []
        for cell in step.dig:
            upcoming.popleft()
            then = list(islice(upcoming, 1))
            if len(ahead) > 3 or not _dig_through(
                context, cell, path_options, then, is_last_try=not ahead
            ):
                _step_along(context, ahead, path_options)
                ahead = []
                _dig_through(context, cell, path_options, then, is_last_try=True)
        if step.place and here:
            if not earthworks.build(context, step.place, here, path_options):
                raise _Setback(step.place)
            # A pillar has lifted the bot already, and the next one can start at once.
            ahead = [] if is_upright else [step.cell]
        else:
            ahead.append(step.cell)
        here = step.cell
    _step_along(context, ahead, path_options, until)


def _dig_through(
    context: JobContext,
    cell: Position,
    path_options: PathOptions,
    then: list[Position],
    *,
    is_last_try: bool,
) -> bool:
    try:
        is_open = earthworks.clear(context, cell, path_options, then)
    except Failure as failure:
        if failure.code is Code.DIG_ERROR:
            raise
        # The checks depend on where the bot stands, so they are made again from nearer by.
        if not is_last_try:
            return False
        raise _Setback(cell, for_good=True) from None
    if not is_open and is_last_try:
        raise _Setback(cell)
    return is_open


def _step_along(
    context: JobContext, cells: list[Position], path_options: PathOptions, until: Goal | None = None
) -> None:
    if cells:
        outcome, reached = context.client.follow(cells, hurry=path_options.hurry, until=until)
        if outcome != "arrived":
            raise _Setback(cells[reached] if outcome == "stalled" else None)
