import time
from dataclasses import replace

from minefleet.actions.mining import MineAtPosition
from minefleet.game.blocks import is_air
from minefleet.geometry import Position
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..percepts import Route
from ..safety import Site, Stance, refusal
from ..skills import bounds, breaking, claims, goals
from ..skills.mining import Miner, haul, mining_job
from ..skills.walking import ON_FOOT, Gait, approach, no_way, plan, walk
from ..work import Work

_REFILL_SECONDS = 5
_TRIES = 4


def run(work: Work, action: MineAtPosition) -> str:
    cell = action.position
    with mining_job(work, force=action.force, collect=action.collect) as miner:
        bounds.refuse_if_protected(work, cell)
        approach(work, cell)
        with claims.claimed(work, cell):
            while miner.mined < action.count:
                if miner.mined:
                    _await_refill(miner, cell)
                name = _mine(miner, cell)
                work.advance(f"Mined {miner.mined} of {action.count}.", mined=miner.mined)
    return f"Mined {miner.mined} {name} at {cell}{haul(work)}"


@resumed
def _mine(miner: Miner, cell: Position) -> str:
    work = miner.work
    for _ in range(_TRIES):
        site = breaking.inspect(work, cell)
        if is_air(site.target.name):
            message = f"There is only {site.target}."
            raise Failure(Code.NO_BLOCK, message, "Check the position; find_block can look.")
        if not claims.claim(work, cell):
            message = f"A teammate is working on {site.target}."
            raise Failure(Code.CLAIMED, message, "Choose another block.")
        route, gait = _way_to(miner, site)
        if route.steps:
            miner.require_room(site)
            if not walk(work, goals.reach([cell]), gait, route):
                break
            site = breaking.inspect(work, cell)
        if not is_air(site.target.name) and miner.mine(site) == "broken":
            return site.target.name
    raise no_way(work, f"the {site.target}")


def _way_to(miner: Miner, site: Site) -> tuple[Route, Gait]:
    """Judges the block as it would be from the end of the way, before the bot sets out."""
    work, cell, gait = miner.work, site.target.position, ON_FOOT
    is_covered = all(block.full for block in site.neighbours.values())
    goal, route = goals.reach([cell]), Route(False, None, (), None)
    if not is_covered:
        route = plan(work, goal, gait)
    if not route.found:
        site = replace(site, stance=None, visible=bool(work.body.survey([cell], 0)))
    elif route.steps:
        site = replace(site, stance=Stance(route.steps[-1].cell.foot, has_other_footing=True))
    if failure := refusal(site, force=miner.force):
        raise failure
    if not route.found and (miner.force or site.visible):
        gait = Gait(digging=True, force=miner.force, max_drop=1)
        route = plan(work, goal, gait)
    if not route.found:
        raise no_way(work, f"the {site.target}", "Build a way to it with place_block.")
    return route, gait


@resumed
def _await_refill(miner: Miner, cell: Position) -> None:
    work = miner.work
    give_up = time.monotonic() + _REFILL_SECONDS
    while not work.registry.blocks[work.body.block(cell).name].breakable:
        if time.monotonic() > give_up:
            message = f"{cell} did not refill within {_REFILL_SECONDS} s."
            raise Failure(Code.NO_BLOCK, message, "Use mine_by_type for more of the same kind.")
        work.body.pause(0.05)
    miner.collect_if_due()
