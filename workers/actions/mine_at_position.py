import time
from dataclasses import replace

from minefleet.actions.mining import MineAtPosition
from minefleet.game.blocks import is_air
from minefleet.models.geometry import Position
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..bot.client import resumed
from ..bot.wire import Route
from ..context import JobContext
from ..skills import claims, protection
from ..skills.mining import breaking
from ..skills.mining.harvesting import Harvester, collected_text, mining_job
from ..skills.mining.safety import Site, Stance, refusal
from ..skills.movement import goals
from ..skills.movement.path_options import ON_FOOT, PathOptions
from ..skills.movement.walking import approach, no_route, plan, walk

_REFILL_SECONDS = 5
_TRIES = 4


@handler(MineAtPosition)
def run(context: JobContext, action: MineAtPosition) -> str:
    cell = action.position
    with mining_job(context, force=action.force, collect=action.collect) as harvester:
        protection.refuse_if_protected(context, cell)
        approach(context, cell)
        with claims.claimed(context, cell):
            while harvester.mined < action.count:
                if harvester.mined:
                    _await_refill(harvester, cell)
                name = _mine(harvester, cell)
                context.advance(
                    f"Mined {harvester.mined} of {action.count}.", mined=harvester.mined
                )
    return f"Mined {harvester.mined} {name} at {cell}{collected_text(context)}"


@resumed
def _mine(harvester: Harvester, cell: Position) -> str:
    context = harvester.context
    for _ in range(_TRIES):
        site = breaking.inspect(context, cell)
        if is_air(site.target.name):
            message = f"There is only {site.target}."
            raise Failure(Code.NO_BLOCK, message, "Check the position; find_block can look.")
        if not claims.claim(context, cell):
            message = f"A teammate is working on {site.target}."
            raise Failure(Code.CLAIMED, message, "Choose another block.")
        route, options = _route_to(harvester, site)
        if route.steps:
            harvester.require_room(site)
            if not walk(context, goals.reach([cell]), options, route):
                break
            site = breaking.inspect(context, cell)
        if not is_air(site.target.name) and harvester.mine(site) == "broken":
            return site.target.name
    raise no_route(context, f"the {site.target}")


def _route_to(harvester: Harvester, site: Site) -> tuple[Route, PathOptions]:
    """Judges the block as it would be from the end of the way, before the bot sets out."""
    context, cell, options = harvester.context, site.target.position, ON_FOOT
    is_covered = all(block.full for block in site.neighbours.values())
    goal, route = goals.reach([cell]), Route(False, None, (), None)
    if not is_covered:
        route = plan(context, goal, options)
    if not route.found:
        site = replace(site, stance=None, visible=bool(context.client.survey([cell], 0)))
    elif route.steps:
        site = replace(site, stance=Stance(route.steps[-1].cell.foot, has_other_footing=True))
    if failure := refusal(site, force=harvester.force):
        raise failure
    if not route.found and (harvester.force or site.visible):
        options = PathOptions(digging=True, force=harvester.force, max_drop=1)
        route = plan(context, goal, options)
    if not route.found:
        raise no_route(context, f"the {site.target}", "Build a way to it with place_block.")
    return route, options


@resumed
def _await_refill(harvester: Harvester, cell: Position) -> None:
    context = harvester.context
    give_up = time.monotonic() + _REFILL_SECONDS
    while not context.registry.blocks[context.client.block(cell).name].breakable:
        if time.monotonic() > give_up:
            message = f"{cell} did not refill within {_REFILL_SECONDS} s."
            raise Failure(Code.NO_BLOCK, message, "Use mine_by_type for more of the same kind.")
        context.client.pause(0.05)
    harvester.collect_if_due()
