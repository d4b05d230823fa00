import time
from itertools import takewhile

from minefleet.actions.items import TossItem
from minefleet.geometry import SIDES, Direction, Point
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..skills import goals, hands
from ..skills.throwing import throw
from ..skills.walking import Gait, walk
from ..work import Work

_FLIGHT = 4
_CLEAR_OF_PICKUP = 2.5


def run(work: Work, action: TossItem) -> str:
    work.data["tossed"] = 0
    names = work.names.items(action.item)
    item = hands.carried(work, names, names[0])
    feet, since = work.before.position, time.time()
    side = max(SIDES, key=lambda side: _free_length(work, side))
    eye = Point(x=feet.x, y=feet.y + 1.62, z=feet.z)
    work.body.look(Point(x=eye.x + side.vector[0], y=eye.y, z=eye.z + side.vector[2]))
    tossed = throw(work, names, action.count)
    if tossed:
        work.advance(f"Tossed {tossed} {item}.", item=item, tossed=tossed)
        if _free_length(work, side) < _FLIGHT:
            _back_away(work, eye, since)
    if tossed < action.count:
        raise Failure(Code.MISSING_ITEMS, f"The bot had no more {item}.", "Ask for less.")
    return f"Tossed {tossed} {item}."


def _free_length(work: Work, side: Direction) -> int:
    feet = work.before.position.block
    rows = (
        work.body.blocks([feet.step(side, far), feet.step(side, far).offset(dy=1)])
        for far in range(1, _FLIGHT + 1)
    )
    return sum(1 for _ in takewhile(lambda row: not any(block.solid for block in row), rows))


def _back_away(work: Work, origin: Point, since: float) -> None:
    """What bounces off a wall would be picked up again."""
    resumed(work.body.pause)(0.6)
    lying, _ = work.body.drops(since, [origin], 1)
    if lying and not walk(work, goals.away(lying[0].position, _CLEAR_OF_PICKUP), Gait(budget=500)):
        work.warn("There is no room to step away, so the bot may pick the items up again.")
