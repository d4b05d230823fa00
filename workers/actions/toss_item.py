import time
from itertools import takewhile

from minefleet.actions.items import TossItem
from minefleet.models.geometry import SIDES, Direction, Point
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..bot.client import resumed
from ..context import JobContext
from ..skills.inventory import holding
from ..skills.inventory.throwing import throw
from ..skills.movement import goals
from ..skills.movement.path_options import PathOptions
from ..skills.movement.walking import walk

_FLIGHT = 4
_CLEAR_OF_PICKUP = 2.5


@handler(TossItem)
def run(context: JobContext, action: TossItem) -> str:
    context.data["tossed"] = 0
    names = context.names.items(action.item)
    item = holding.carried(context, names, names[0])
    feet, since = context.before.position, time.time()
    side = max(SIDES, key=lambda side: _free_length(context, side))
    eye = Point(x=feet.x, y=feet.y + 1.62, z=feet.z)
    context.client.look(Point(x=eye.x + side.vector[0], y=eye.y, z=eye.z + side.vector[2]))
    tossed = throw(context, names, action.count)
    if tossed:
        context.advance(f"Tossed {tossed} {item}.", item=item, tossed=tossed)
        if _free_length(context, side) < _FLIGHT:
            _back_away(context, eye, since)
    if tossed < action.count:
        raise Failure(Code.MISSING_ITEMS, f"The bot had no more {item}.", "Ask for less.")
    return f"Tossed {tossed} {item}."


def _free_length(context: JobContext, side: Direction) -> int:
    feet = context.before.position.block
    rows = (
        context.client.blocks([feet.step(side, far), feet.step(side, far).offset(dy=1)])
        for far in range(1, _FLIGHT + 1)
    )
    return sum(1 for _ in takewhile(lambda row: not any(block.solid for block in row), rows))


def _back_away(context: JobContext, origin: Point, since: float) -> None:
    """What bounces off a wall would be picked up again."""
    resumed(context.client.pause)(0.6)
    lying, _ = context.client.drops(since, [origin], 1)
    if lying and not walk(
        context, goals.away(lying[0].position, _CLEAR_OF_PICKUP), PathOptions(budget=500)
    ):
        context.warn("There is no room to step away, so the bot may pick the items up again.")
