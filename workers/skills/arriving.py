"""Going to a position, however far."""

from itertools import takewhile

from minefleet.game.blocks import is_ground
from minefleet.geometry import Column, Position
from minefleet.results import Code

from ..failure import Failure
from ..work import Work
from . import goals
from .walking import ON_FOOT, Gait, approach, no_way, plan, walk

_TRIES = 3
_BESIDE = 2
_HIGHEST_BUILDING = 48
_ROOF_BUDGET = 6000


def go(work: Work, place: Position, distance: float, gait: Gait = ON_FOOT) -> Position:
    """Returns where the server lets the bot stand."""
    try:
        approach(work, place, gait)
        target = place if distance >= 1 else _standing_room(work, place, gait)
        for _ in range(_TRIES):
            if not walk(work, goals.near([target.foot], distance), gait):
                break
            # A server that disagrees with a move puts the bot back.
            if work.body.state(confirmed=True).position.distance_to(target.foot) < distance + 1.2:
                return note_position(work)
        raise no_way(work, str(place), gait=gait)
    except Failure:
        note_position(work)
        raise


def go_to_column(work: Work, place: Column, distance: float, gait: Gait = ON_FOOT) -> Position:
    """To the surface there. Under a tree, or a roof with no way up, that is the ground."""
    try:
        approach(work, Position(x=place.x, y=work.body.state().position.block.y, z=place.z), gait)
        if (y := work.body.ground_height(place)) is None:
            message = f"There is no surface at {place}."
            raise Failure(Code.UNREACHABLE, message, "Give y as well, or choose another place.")
    except Failure:
        note_position(work)
        raise
    top = Position(x=place.x, y=y, z=place.z)
    if floor := _floor_under_roof(work, top):
        # A deck that is walked on, such as a bridge's, is the surface. A roof is not.
        route = plan(work, goals.near([top.foot], distance), Gait(budget=_ROOF_BUDGET))
        if not route.found:
            return go(work, floor, distance, gait)
    return _go_on_top(work, top, distance, gait)


def _floor_under_roof(work: Work, top: Position) -> Position | None:
    """The lowest room to stand between something built and the ground that it is built on."""
    column = work.body.blocks([top.offset(dy=-down) for down in range(1, _HIGHEST_BUILDING)])
    built = takewhile(lambda block: not is_ground(block.name), column)
    rooms = [block.position for block in built if block.standable]
    return rooms[-1] if rooms else None


def _go_on_top(work: Work, cell: Position, distance: float, gait: Gait) -> Position:
    blocks = work.body.blocks([cell, cell.offset(dy=-1), cell.offset(dy=1)])
    if room := next((block for block in blocks if block.standable), None):
        return go(work, room.position, distance, gait)
    # A trunk or a cactus stands there.
    return go(work, cell, max(distance, _BESIDE), gait)


def note_position(work: Work) -> Position:
    position = work.body.state().position
    work.data["position"] = position.model_dump()
    return position.block


def _standing_room(work: Work, place: Position, gait: Gait) -> Position:
    """People name the block that they stand on as often as the one that their feet are in."""
    blocks = work.body.blocks([place, place.offset(dy=1), place.offset(dy=-1)])
    # Digging or building can make room at the very place.
    if gait.digging or (gait.building and not blocks[0].solid):
        return place
    if room := next((block for block in blocks if block.standable), None):
        return room.position
    why = f"it is inside {blocks[0].name}" if blocks[0].solid else "there is no footing or headroom"
    raise Failure(
        Code.UNREACHABLE,
        f"Nobody can stand at {place}: {why}.",
        "Check y, stop near it with reachDistance, or pass dig=true.",
    )
