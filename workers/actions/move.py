from minefleet.actions.movement import Move
from minefleet.models.geometry import Column
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.movement.path_options import PathOptions
from ..skills.movement.travel import go, go_to_column


@handler(Move)
def run(context: JobContext, action: Move) -> str:
    options = PathOptions(digging=action.dig, building=action.build)
    place, distance = action.position, action.reach_distance
    if isinstance(place, Column):
        return f"Arrived at {go_to_column(context, place, distance, options)}."
    return f"Arrived at {go(context, place, distance, options)}."
