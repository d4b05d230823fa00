"""Going to a position, however far."""

from minefleet.geometry import Position
from minefleet.results import Code

from ..failure import Failure
from ..work import Work
from . import goals
from .walking import ON_FOOT, Gait, approach, no_way, walk

_TRIES = 3


def go(work: Work, place: Position, distance: float, gait: Gait = ON_FOOT) -> Position:
    """Returns where the server lets the bot stand."""
    try:
        approach(work, place, gait)
        target = place if distance >= 1 or gait.digging else _standing_room(work, place)
        for _ in range(_TRIES):
            if not walk(work, goals.near([target.foot], distance), gait):
                break
            # A server that disagrees with a move puts the bot back.
            if work.body.state(confirmed=True).position.distance_to(target.foot) < distance + 1.2:
                return note_position(work)
        raise no_way(work, str(place))
    except Failure:
        note_position(work)
        raise


def note_position(work: Work) -> Position:
    position = work.body.state().position
    work.data["position"] = position.model_dump()
    return position.block


def _standing_room(work: Work, place: Position) -> Position:
    """People name the block that they stand on as often as the one that their feet are in."""
    blocks = work.body.blocks([place, place.offset(dy=1), place.offset(dy=-1)])
    if room := next((block for block in blocks if block.standable), None):
        return room.position
    why = f"it is inside {blocks[0].name}" if blocks[0].solid else "there is no footing or headroom"
    raise Failure(
        Code.UNREACHABLE,
        f"Nobody can stand at {place}: {why}.",
        "Check y, stop near it with reachDistance, or pass dig=true.",
    )
