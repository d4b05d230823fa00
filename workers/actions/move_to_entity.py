from minefleet.actions.movement import MoveToEntity
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..skills import looking
from ..skills.arriving import note_position
from ..skills.chasing import close_in
from ..skills.walking import no_way
from ..work import Work

_MOST_FRUITLESS = 4
_SLACK = 0.3


def run(work: Work, action: MoveToEntity) -> str:
    first = looking.find_entity(work, action.entity_name)
    distance, fruitless = max(1, action.follow_distance), 0
    work.data["entity"] = first.name
    while entity := looking.entity_by_id(work, first.id):
        place = note_position(work)
        if entity.distance <= distance + _SLACK:
            if not action.continuous:
                return f"Arrived at {place}, {entity.distance:g} blocks from {entity.name}."
        elif close_in(work, entity, distance):
            fruitless = 0
            continue
        elif (fruitless := fruitless + 1) >= _MOST_FRUITLESS and not action.continuous:
            raise no_way(work, f"{entity.name} at {entity.position.block}")
        resumed(work.body.pause)(0.25)
    raise Failure(Code.NO_ENTITY, f"{first.name} has gone out of sight.", "Look for it again.")
