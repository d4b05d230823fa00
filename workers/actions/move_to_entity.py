from minefleet.actions.movement import MoveToEntity
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..bot.client import resumed
from ..context import JobContext
from ..skills.movement.chasing import close_in
from ..skills.movement.travel import note_position
from ..skills.movement.walking import no_route
from ..skills.sensing import line_of_sight

_MOST_FAILED_TRIES = 4
_SLACK = 0.3


@handler(MoveToEntity)
def run(context: JobContext, action: MoveToEntity) -> str:
    first = line_of_sight.find_entity(context, action.entity_name)
    distance, failed_tries = max(1, action.follow_distance), 0
    context.data["entity"] = first.name
    while entity := line_of_sight.entity_by_id(context, first.id):
        place = note_position(context)
        if entity.distance <= distance + _SLACK:
            if not action.continuous:
                return f"Arrived at {place}, {entity.distance:g} blocks from {entity.name}."
        elif close_in(context, entity, distance):
            failed_tries = 0
            continue
        elif (failed_tries := failed_tries + 1) >= _MOST_FAILED_TRIES and not action.continuous:
            raise no_route(context, f"{entity.name} at {entity.position.block}")
        resumed(context.client.pause)(0.25)
    raise Failure(Code.NO_ENTITY, f"{first.name} has gone out of sight.", "Look for it again.")
