from minefleet.actions.movement import SwimToLand
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.movement import goals
from ..skills.movement.travel import note_position
from ..skills.movement.walking import no_route, walk


@handler(SwimToLand)
def run(context: JobContext, action: SwimToLand) -> str:
    if context.before.in_water:
        walk(context, goals.AIR)
    if not walk(context, goals.LAND):
        raise no_route(context, "dry ground", "Move towards a shore, or place a block to stand on.")
    return f"On land at {note_position(context)}."
