from minefleet.actions.movement import GoToSurface

from ..context import JobContext
from ..failure import Failure
from ..skills.movement.surfacing import go_to_surface
from ..skills.movement.travel import note_position


def run(context: JobContext, action: GoToSurface) -> str:
    try:
        go_to_surface(context, force=action.force)
    except Failure:
        note_position(context)
        raise
    return f"On the surface at {note_position(context)}."
