"""Getting somewhere, and naming places."""

import math

from minefleet.actions.base import walking_time
from minefleet.actions.movement import (
    GoToSurface,
    Move,
    MoveToBlock,
    MoveToEntity,
    MoveToLocation,
    SetLocation,
    SwimToLand,
)
from minefleet.actions.results import LocationData, MoveToBlockData, MoveToEntityData
from minefleet.errors import hint
from minefleet.models.geometry import Column
from minefleet.models.state import Location
from minefleet.plugins import Code, Failure, handler

from ..bot.client import retry_after_reflex
from ..context import JobContext
from ..skills.movement import goals, surfacing
from ..skills.movement.chasing import close_in
from ..skills.movement.path_options import PathOptions
from ..skills.movement.travel import go, go_to_column, note_position
from ..skills.movement.walking import approach, no_route, plan, target_of, walk
from ..skills.sensing import line_of_sight

_LONG_WALK = 500
_CANDIDATES = 16
_TOUCHING = 1.5
"""Nobody stands inside a block, so a smaller distance means beside it."""
_MOST_FAILED_TRIES = 4
_SLACK = 0.3


@handler(Move)
def move(context: JobContext, action: Move) -> str:
    options = PathOptions(digging=action.dig, building=action.build)
    place, distance = action.position, action.reach_distance
    here = context.before.position
    if math.hypot(place.x - here.x, place.z - here.z) >= _LONG_WALK:
        context.needs.mind_night()
    if isinstance(place, Column):
        return f"Arrived at {go_to_column(context, place, distance, options)}."
    return f"Arrived at {go(context, place, distance, options)}."


@handler(GoToSurface)
def go_to_surface(context: JobContext, action: GoToSurface) -> str:
    try:
        surfacing.go_to_surface(context, force=action.force)
    except Failure:
        note_position(context)
        raise
    return f"On the surface at {note_position(context)}."


@handler(MoveToBlock)
def move_to_block(context: JobContext, action: MoveToBlock) -> str:
    names, radius = line_of_sight.blocks_named(context, action.block_type), action.search_radius
    what = line_of_sight.describe(names)
    seen = line_of_sight.visible_blocks(context, names, radius, _CANDIDATES)
    if not seen:
        known = line_of_sight.remembered_blocks(context, names)[:1]
        if not known or context.before.position.distance_to(known[0].position.foot) > radius:
            raise line_of_sight.none_in_sight(what, radius)
        seen = known
    approach(context, seen[0].position)
    # What was only remembered, or seen from afar, may have gone.
    blocks = context.client.blocks([one.position for one in seen])
    fitting = {now.position for now in blocks if line_of_sight.matches(now, names)}
    if not (seen := [one for one in seen if one.position in fitting]):
        raise line_of_sight.none_in_sight(what, radius)
    distance = max(_TOUCHING, action.reach_distance)
    goal = goals.near([one.position.foot for one in seen], distance)
    route = plan(context, goal)
    if not route.found:
        raise no_route(context, f"the {seen[0].name} at {seen[0].position}")
    target = next(one for one in seen if one.position == target_of(route))
    if not walk(context, goals.near([target.position.foot], distance), planned=route):
        raise no_route(context, f"the {target.name} at {target.position}")
    context.record(MoveToBlockData(block=target))
    return f"Arrived at {note_position(context)}, by the {target.name} at {target.position}."


@handler(MoveToLocation)
def move_to_location(context: JobContext, action: MoveToLocation) -> str:
    location = _find_location(context, action.location_name)
    if location.dimension != context.dimension:
        raise Failure(
            Code.UNREACHABLE,
            f"{location.name} is in {location.dimension}, and the bot is in {context.dimension}.",
            "Bring the bot to that dimension first.",
        )
    context.clock.allow(walking_time(context.before.position, location.position))
    place = go(context, location.position, action.reach_distance)
    return f"Arrived at {location.name}, at {place}."


@handler(MoveToEntity)
def move_to_entity(context: JobContext, action: MoveToEntity) -> str:
    first = line_of_sight.find_entity(context, action.entity_name)
    distance, failed_tries = max(1, action.follow_distance), 0
    context.record(MoveToEntityData(entity=first.name))
    while entity := line_of_sight.entity_by_id(context, first.id):
        place = note_position(context)
        if entity.distance <= distance + _SLACK:
            if not action.continuous:
                return f"Arrived at {place}, {entity.distance:g} blocks from {entity.name}."
        elif close_in(context, entity.position, distance):
            failed_tries = 0
            continue
        elif (failed_tries := failed_tries + 1) >= _MOST_FAILED_TRIES and not action.continuous:
            raise no_route(context, f"{entity.name} at {entity.position.block}")
        retry_after_reflex(context.client.pause)(0.25)
    raise Failure(Code.NO_ENTITY, f"{first.name} has gone out of sight.", "Look for it again.")


@handler(SwimToLand)
def swim_to_land(context: JobContext, action: SwimToLand) -> str:
    if context.before.in_water:
        walk(context, goals.AIR)
    if not walk(context, goals.LAND):
        raise no_route(context, "dry ground", "Move towards a shore, or place a block to stand on.")
    return f"On land at {note_position(context)}."


@handler(SetLocation)
def set_location(context: JobContext, action: SetLocation) -> str:
    if action.type == "set":
        old = Location(
            name=action.name,
            position=context.before.position.block,
            dimension=context.dimension,
            info="",
            set_by=context.bot,
        )
    else:
        old = _find_location(context, action.name)
    if action.type == "delete":
        context.shared(lambda known: known.delete_location(old.name))
        return f"Deleted the place {old.name}."
    location = Location(
        name=old.name,
        position=action.position or old.position,
        dimension=context.dimension if action.position else old.dimension,
        info=old.info if action.info is None else action.info,
        set_by=context.bot,
    )
    context.shared(lambda known: known.set_location(location))
    context.record(LocationData(location=location))
    return f"{location.name} is at {location.position}."


def _find_location(context: JobContext, name: str) -> Location:
    if location := context.shared(lambda known: known.location(name)):
        return location
    names = [location.name for location in context.shared(lambda known: known.locations())]
    advice = hint(name, names[:50]) if names else "Name one first, with set_location."
    raise Failure(Code.NO_LOCATION, f"No place is called {name!r}.", advice)
