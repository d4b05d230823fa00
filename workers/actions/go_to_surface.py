from minefleet.actions.movement import GoToSurface
from minefleet.plugins import Failure, handler

from ..context import JobContext
from ..skills.movement.surfacing import go_to_surface
from ..skills.movement.travel import note_position


@handler(GoToSurface)
def run(context: JobContext, action: GoToSurface) -> str:
    try:
        go_to_surface(context, force=action.force)
    except Failure:
        note_position(context)
        raise
    return f"On the surface at {note_position(context)}."
