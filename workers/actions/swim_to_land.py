from minefleet.actions.movement import SwimToLand

from ..skills import goals
from ..skills.arriving import note_position
from ..skills.walking import no_way, walk
from ..work import Work


def run(work: Work, action: SwimToLand) -> str:
    if work.before.in_water:
        walk(work, goals.AIR)
    if not walk(work, goals.LAND):
        raise no_way(work, "dry ground", "Move towards a shore, or place a block to stand on.")
    return f"On land at {note_position(work)}."
