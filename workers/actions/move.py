from minefleet.actions.movement import Move
from minefleet.geometry import Column

from ..skills.arriving import go, go_to_column
from ..skills.walking import Gait
from ..work import Work


def run(work: Work, action: Move) -> str:
    gait = Gait(digging=action.dig, building=action.build)
    place, distance = action.position, action.reach_distance
    if isinstance(place, Column):
        return f"Arrived at {go_to_column(work, place, distance, gait)}."
    return f"Arrived at {go(work, place, distance, gait)}."
