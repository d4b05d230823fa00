from minefleet.actions.movement import Move

from ..skills.arriving import go
from ..skills.walking import Gait
from ..work import Work


def run(work: Work, action: Move) -> str:
    gait = Gait(digging=action.dig)
    return f"Arrived at {go(work, action.position, action.reach_distance, gait)}."
