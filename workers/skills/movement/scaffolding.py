"""Takes down what a job's walks have built above the ground."""

from contextlib import suppress

from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.models.geometry import SIDES, Column, Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...context import JobContext
from ..mining import breaking
from ..mining.harvesting import Harvester
from . import goals
from .path_options import PathOptions
from .walking import walk

_NEARBY = PathOptions(budget=1500)
_FURTHEST = 24


@retry_after_reflex
def take_down(context: JobContext, *, also_underground: bool = False) -> None:
    """The last first, so that the bot comes down its pillars and backs along its bridges."""
    harvester = Harvester(context)
    while context.scaffold:
        with suppress(Failure):
            if _should_remove(context, context.scaffold[-1], also_underground):
                _remove(harvester, context.scaffold[-1])
        context.scaffold.pop()
    harvester.collector.collect()


def _should_remove(context: JobContext, cell: Position, also_underground: bool) -> bool:
    """What fills a shaft or a pit, or lies in a cave, stays: it may be the way out."""
    if context.client.state().position.distance_to(cell.foot) > _FURTHEST:
        return False
    if context.client.block(cell).name not in SCAFFOLD_BLOCKS:
        return False
    if also_underground:
        return True
    around = [cell.step(side, 2) for side in SIDES]
    heights = [context.client.ground_height(Column(x=place.x, z=place.z)) for place in around]
    return sum(height is not None and height <= cell.y for height in heights) >= 2


def _remove(harvester: Harvester, cell: Position) -> None:
    context = harvester.context
    feet = context.client.state().position
    is_on_it = feet.distance_to(cell.offset(dy=1).foot) < 0.9
    if is_on_it and context.client.block(cell.offset(dy=-1)).solid:
        has_arrived = walk(context, goals.at(cell.offset(dy=1)), _NEARBY)
    else:
        has_arrived = walk(context, goals.reach([cell], step_off=is_on_it), _NEARBY)
    if has_arrived:
        harvester.mine(breaking.inspect(context, cell))
