"""Finding and breaking blocks."""

from dataclasses import replace

from minefleet.actions.mining import FindBlock, MineAtPosition, MineByType, MineInDirection
from minefleet.actions.results import FindBlockData, FoundBlock, NamedBlock, TunnelData
from minefleet.game.blocks import is_air, is_log
from minefleet.game.crops import CROPS
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure, handler

from ..bot.client import retry_after_reflex
from ..bot.wire import Route
from ..context import JobContext
from ..skills import claims, protection
from ..skills.mining import breaking
from ..skills.mining.block_miner import Area, BlockMiner
from ..skills.mining.harvesting import Harvester, collected_text, mining_job
from ..skills.mining.safety import Site, Stance, refusal
from ..skills.mining.tunnelling import Tunnel
from ..skills.mining.woodcutting import Woodcutter
from ..skills.movement import goals
from ..skills.movement.path_options import ON_FOOT, PathOptions
from ..skills.movement.walking import approach, no_route, plan, walk
from ..skills.sensing import line_of_sight
from ..skills.storage.resupplying import Resupplier

_REFILL_SECONDS = 5
_TRIES = 4
_TEAMMATE_SECONDS = 10
"""How long to wait for blocks that teammates have claimed, in case they leave them."""


@handler(MineAtPosition)
def mine_at_position(context: JobContext, action: MineAtPosition) -> str:
    cell = action.position
    with mining_job(context, force=action.force, collect=action.collect) as harvester:
        protection.refuse_if_protected(context, cell)
        approach(context, cell)
        with claims.claimed(context, cell):
            while harvester.mined < action.count:
                if harvester.mined:
                    _await_refill(harvester, cell)
                name = _mine(harvester, cell)
                harvester.report(f"Mined {harvester.mined} of {action.count}.")
    return f"Mined {harvester.mined} {name} at {cell}{collected_text(context)}"


@retry_after_reflex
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
        site = replace(site, stance=None, visible=bool(context.client.visible([cell], 0)))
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


@retry_after_reflex
def _await_refill(harvester: Harvester, cell: Position) -> None:
    context = harvester.context
    give_up = context.client.now() + _REFILL_SECONDS
    while not context.registry.blocks[context.client.block(cell).name].breakable:
        if context.client.now() > give_up:
            message = f"{cell} did not refill within {_REFILL_SECONDS} s."
            raise Failure(Code.NO_BLOCK, message, "Use mine_by_type for more of the same kind.")
        context.client.pause(0.05)
    harvester.collect_if_due()


@handler(MineByType)
def mine_by_type(context: JobContext, action: MineByType) -> str:
    with mining_job(context, force=action.force, collect=action.collect) as harvester:
        asked = line_of_sight.blocks_named(context, action.block_type)
        names = {n: states or _if_ripe(n) for n, states in asked.items() if not is_air(n)}
        if not names:
            raise Failure(Code.NO_BLOCK, "Air cannot be mined.", "Name a solid block.")
        # Where the name stands for several kinds, the user's own word says it best.
        is_one_kind = all(name.endswith(next(iter(names))) for name in names)
        what = line_of_sight.describe(names) if is_one_kind else action.block_type
        context.mind_night_if_long(action)
        miner = (Woodcutter if all(map(is_log, names)) else BlockMiner)(harvester, names)
        area = Area(context.before.position.block, action.radius, action.direction)
        mined_at, resupplier = context.client.now(), Resupplier(context)
        while harvester.mined < action.count:
            if resupplier.during(lambda: miner.mine_one(area)):
                harvester.report(f"Mined {harvester.mined} of {action.count} {what}.")
                mined_at = context.client.now()
            elif miner.is_contested and context.client.now() < mined_at + _TEAMMATE_SECONDS:
                retry_after_reflex(context.client.pause)(0.3)
                miner.retry_unreached()
            else:
                raise miner.why_none(area, what)
        if isinstance(miner, Woodcutter):
            miner.climb_down()
    return f"Mined {harvester.mined} {what}{collected_text(context)}"


def _if_ripe(block: str) -> dict[str, str]:
    return CROPS[block].ripe if block in CROPS else {}


@handler(MineInDirection)
def mine_in_direction(context: JobContext, action: MineInDirection) -> str:
    def report() -> None:
        context.record(TunnelData(advanced=tunnel.advanced))
        blocks = f"{tunnel.advanced} of {action.count} blocks"
        harvester.report(f"Advanced {blocks}, and mined {harvester.mined}.")

    context.record(TunnelData(advanced=0))
    with mining_job(context, force=action.force, collect=action.collect) as harvester:
        tunnel = Tunnel(harvester, action.direction, report)
        Resupplier(context).during(lambda: tunnel.extend(action.count))
    way = f"{tunnel.advanced} blocks towards {action.direction}"
    return f"Advanced {way}, mined {harvester.mined}{collected_text(context)}"


@handler(FindBlock)
def find_block(context: JobContext, action: FindBlock) -> str:
    context.record(FindBlockData(blocks=[]))
    names = line_of_sight.blocks_named(context, action.block)
    if not (seen := line_of_sight.visible_blocks(context, names, action.radius, action.count)):
        failure = line_of_sight.none_in_sight(line_of_sight.describe(names), action.radius)
        if known := line_of_sight.remembered_blocks(context, names)[: action.count]:
            context.record(FindBlockData(remembered=[_found(context, one) for one in known]))
            failure.suggestion = f"The fleet has seen one at {known[0].position}."
        raise failure
    context.record(FindBlockData(blocks=[_found(context, one) for one in seen]))
    return f"Found {len(seen)}. The nearest is {seen[0].name} at {seen[0].position}."


def _found(context: JobContext, block: NamedBlock) -> FoundBlock:
    distance = round(context.before.position.distance_to(block.position.foot), 1)
    return FoundBlock(name=block.name, position=block.position, distance=distance)
