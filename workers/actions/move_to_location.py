from minefleet.actions.base import walking_time
from minefleet.actions.movement import MoveToLocation
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..context import JobContext
from ..skills.movement.named_places import find_location
from ..skills.movement.travel import go


@handler(MoveToLocation)
def run(context: JobContext, action: MoveToLocation) -> str:
    location = find_location(context, action.location_name)
    if location.dimension != context.dimension:
        raise Failure(
            Code.UNREACHABLE,
            f"{location.name} is in {location.dimension}, and the bot is in {context.dimension}.",
            "Bring the bot to that dimension first.",
        )
    context.clock.allow(walking_time(context.before.position, location.position))
    return (
        f"Arrived at {location.name}, at {go(context, location.position, action.reach_distance)}."
    )
