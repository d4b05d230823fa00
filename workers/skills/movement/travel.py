"""Going to a position, however far."""

from itertools import takewhile

from minefleet.actions.results import MoveData
from minefleet.game.blocks import is_ground
from minefleet.models.geometry import Column, Position
from minefleet.plugins import Code, Failure

from ...context import JobContext
from . import goals
from .path_options import ON_FOOT, PathOptions
from .walking import approach, no_route, plan, walk

_TRIES = 3
_BESIDE = 2
_HIGHEST_BUILDING = 48
_ROOF_BUDGET = 6000


def go(
    context: JobContext, place: Position, distance: float, options: PathOptions = ON_FOOT
) -> Position:
    """Returns where the server lets the bot stand."""
    try:
        approach(context, place, options)
        target = place if distance >= 1 else _standing_room(context, place, options)
        for _ in range(_TRIES):
            if not walk(context, goals.near([target.foot], distance), options):
                break
            # A server that disagrees with a move puts the bot back.
            if context.state().position.distance_to(target.foot) < distance + 1.2:
                return note_position(context)
        raise no_route(context, str(place), options=options)
    except Failure:
        note_position(context)
        raise


def go_to_column(
    context: JobContext, place: Column, distance: float, options: PathOptions = ON_FOOT
) -> Position:
    """To the surface there. Under a tree, or a roof with no way up, that is the ground."""
    try:
        approach(context, Position(x=place.x, y=context.feet().y, z=place.z), options)
        if (y := context.client.ground_height(place)) is None:
            message = f"There is no surface at {place}."
            raise Failure(Code.UNREACHABLE, message, "Give y as well, or choose another place.")
    except Failure:
        note_position(context)
        raise
    top = Position(x=place.x, y=y, z=place.z)
    if floor := _floor_under_roof(context, top):
        # A deck that is walked on, such as a bridge's, is the surface. A roof is not.
        route = plan(context, goals.near([top.foot], distance), PathOptions(budget=_ROOF_BUDGET))
        if not route.found:
            return go(context, floor, distance, options)
    return _go_on_top(context, top, distance, options)


def _floor_under_roof(context: JobContext, top: Position) -> Position | None:
    """The lowest room to stand between something built and the ground that it is built on."""
    column = context.client.blocks([top.offset(dy=-down) for down in range(1, _HIGHEST_BUILDING)])
    built = takewhile(lambda block: not is_ground(block.name), column)
    rooms = [block.position for block in built if block.standable]
    return rooms[-1] if rooms else None


def _go_on_top(
    context: JobContext, cell: Position, distance: float, options: PathOptions
) -> Position:
    blocks = context.client.blocks([cell, cell.offset(dy=-1), cell.offset(dy=1)])
    if room := next((block for block in blocks if block.standable), None):
        return go(context, room.position, distance, options)
    # A trunk or a cactus stands there.
    return go(context, cell, max(distance, _BESIDE), options)


def note_position(context: JobContext) -> Position:
    position = context.client.state().position
    context.record(MoveData(position=position))
    return position.block


def _standing_room(context: JobContext, place: Position, options: PathOptions) -> Position:
    """People name the block that they stand on as often as the one that their feet are in."""
    blocks = context.client.blocks([place, place.offset(dy=1), place.offset(dy=-1)])
    # Digging or building can make room at the very place.
    if options.digging or (options.building and not blocks[0].solid):
        return place
    if room := next((block for block in blocks if block.standable), None):
        return room.position
    why = f"it is inside {blocks[0].name}" if blocks[0].solid else "there is no footing or headroom"
    raise Failure(
        Code.UNREACHABLE,
        f"Nobody can stand at {place}: {why}.",
        "Check y, stop near it with reachDistance, or pass dig=true.",
    )
