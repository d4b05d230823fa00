"""Getting out of a cave, a mine or a pit."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from minefleet.game.blocks import is_natural
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS, yields_scaffold_block
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.client import InterruptedByReflex
from ...bot.wire import Route, RouteStep
from ...context import JobContext
from ..mining import breaking
from ..mining.harvesting import Harvester
from . import goals
from .path_options import PathOptions
from .walking import approach, plan, walk

_ON_FOOT = PathOptions(budget=12_000)
_WORKING = PathOptions(digging=True, building=True, budget=6000)
_ESCAPING = replace(_WORKING, escaping=True, budget=20_000)
_WORK_PER_LEG = 6
"""Steps that dig or build. The next leg is planned with what these have yielded and worn out."""
_MOST_VISITS = 3
_NEAR_THE_SURFACE = 10
"""Steps. Out in the open, a bot is at most a short walk from ground that counts as the surface."""
_MOST_DIG_ROUNDS, _BLOCKS_PER_ROUND, _DIG_RADIUS = 6, 12, 6


def is_underground(context: JobContext) -> bool:
    """In a cave, a mine or a pit."""
    if context.dimension != "overworld":
        return False
    route = plan(context, goals.SURFACE, PathOptions(budget=300))
    return not route.found or len(route.steps) > _NEAR_THE_SURFACE


def go_to_surface(context: JobContext, *, force: bool = False) -> None:
    """On foot if it can, else digging and building. With `force`, also through buildings."""
    if context.dimension == "the_nether":
        raise Failure(Code.UNREACHABLE, "The Nether has no surface.", "Use `move` with a position.")
    if walk(context, goals.SURFACE, _ON_FOOT):
        return
    attempts = [_WORKING, _ESCAPING, *([replace(_ESCAPING, breaking_out=True)] if force else [])]
    # Blocks to pillar on may have to be dug from the floor first.
    for _ in range(_MOST_DIG_ROUNDS):
        if any(_climb(context, options) for options in attempts):
            return
        if not _dig_scaffold_blocks(context):
            break
    raise Failure(
        Code.UNREACHABLE,
        f"There is no safe way from {context.feet()} to the surface.",
        "Give it a pickaxe and blocks to stand on"
        + ("." if force else ", or pass force to break through what is not natural terrain."),
    )


def return_to(context: JobContext, place: Position) -> None:
    """Brings a place on the surface within the range of one route, also from down a mine."""
    if is_underground(context):
        go_to_surface(context)
    try:
        approach(context, place)
    except Failure:
        approach(context, place, _WORKING)


def _climb(context: JobContext, options: PathOptions) -> bool:
    visits: Counter[Position] = Counter()
    while True:
        feet = context.feet()
        context.report(f"Climbing to the surface, now at {feet}.")
        route = plan(context, goals.SURFACE, options)
        visits[feet] += 1
        if visits[feet] > _MOST_VISITS or not (route.found or _leads_on(route)):
            return False
        steps = _first_leg(route.steps)
        leg = replace(route, found=True, steps=steps)
        is_done = walk(context, goals.at(steps[-1].cell), options, leg)
        # A server that disagrees with a move puts the bot back.
        if is_done and route.found and steps == route.steps:
            end = context.client.state(confirmed=True).position
            if end.distance_to(steps[-1].cell.foot) < 1.2:
                return True


def _leads_on(route: Route) -> bool:
    """Of a route that ends short of the surface. A pillar to nowhere would waste the blocks."""
    steps = route.steps
    return bool(steps) and (any(s.dig for s in steps) or not any(s.place for s in steps))


def _first_leg(steps: tuple[RouteStep, ...]) -> tuple[RouteStep, ...]:
    working = [index for index, step in enumerate(steps) if step.dig or step.place]
    return steps[: working[_WORK_PER_LEG]] if len(working) > _WORK_PER_LEG else steps


def _dig_scaffold_blocks(context: JobContext) -> bool:
    """Digs a few blocks to build with, no deeper than one step. Whether any were gained."""
    registry, harvester = context.registry, Harvester(context)
    feet = context.feet()
    before = context.client.last_state.inventory
    names = [
        name
        for name in filter(is_natural, registry.blocks)
        if yields_scaffold_block(name, registry)
    ]
    found = context.client.search(
        names, feet, _DIG_RADIUS, _BLOCKS_PER_ROUND, without=context.scaffold
    )
    for cell in (cell for cell in found if cell.y >= feet.y - 1):
        with suppress(Failure, InterruptedByReflex):
            if walk(
                context, goals.reach([cell], step_off=True), PathOptions(max_drop=1, budget=300)
            ):
                harvester.mine(breaking.inspect(context, cell))
    harvester.collector.collect()
    now = context.client.state().inventory
    return any(now.get(name, 0) > before.get(name, 0) for name in SCAFFOLD_BLOCKS)
