"""Takes down what a job's walks have built above the ground."""

from contextlib import suppress

from minefleet.game.rubble import RUBBLE
from minefleet.geometry import SIDES, Column, Position

from ..body import resumed
from ..failure import Failure
from ..work import Work
from . import breaking, goals
from .gait import Gait
from .mining import Miner
from .walking import walk

_NEARBY = Gait(budget=1500)
_FURTHEST = 24


@resumed
def take_down(work: Work, *, also_underground: bool = False) -> None:
    """The last first, so that the bot comes down its pillars and backs along its bridges."""
    miner = Miner(work)
    while work.scaffold:
        with suppress(Failure):
            if _is_an_eyesore(work, work.scaffold[-1], also_underground):
                _remove(miner, work.scaffold[-1])
        work.scaffold.pop()
    miner.collector.collect()


def _is_an_eyesore(work: Work, cell: Position, also_underground: bool) -> bool:
    """What fills a shaft or a pit, or lies in a cave, stays: it may be the way out."""
    if work.body.state().position.distance_to(cell.foot) > _FURTHEST:
        return False
    if work.body.block(cell).name not in RUBBLE:
        return False
    if also_underground:
        return True
    around = [cell.step(side, 2) for side in SIDES]
    heights = [work.body.ground_height(Column(x=place.x, z=place.z)) for place in around]
    return sum(height is not None and height <= cell.y for height in heights) >= 2


def _remove(miner: Miner, cell: Position) -> None:
    work = miner.work
    feet = work.body.state().position
    is_on_it = feet.distance_to(cell.offset(dy=1).foot) < 0.9
    if is_on_it and work.body.block(cell.offset(dy=-1)).solid:
        has_arrived = walk(work, goals.at(cell.offset(dy=1)), _NEARBY)
    else:
        has_arrived = walk(work, goals.reach([cell], step_off=is_on_it), _NEARBY)
    if has_arrived:
        miner.mine(breaking.inspect(work, cell))
