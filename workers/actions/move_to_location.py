from minefleet.actions.base import walking_time
from minefleet.actions.movement import MoveToLocation
from minefleet.results import Code

from ..failure import Failure
from ..skills.arriving import go
from ..skills.places import find_location
from ..work import Work


def run(work: Work, action: MoveToLocation) -> str:
    location = find_location(work, action.location_name)
    if location.dimension != work.dimension:
        raise Failure(
            Code.UNREACHABLE,
            f"{location.name} is in {location.dimension}, and the bot is in {work.dimension}.",
            "Bring the bot to that dimension first.",
        )
    work.clock.allow(walking_time(work.before.position, location.position))
    return f"Arrived at {location.name}, at {go(work, location.position, action.reach_distance)}."
