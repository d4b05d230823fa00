from minefleet.actions.movement import GoToSurface

from ..failure import Failure
from ..skills.arriving import note_position
from ..skills.surfacing import go_to_surface
from ..work import Work


def run(work: Work, action: GoToSurface) -> str:
    try:
        go_to_surface(work, force=action.force)
    except Failure:
        note_position(work)
        raise
    return f"On the surface at {note_position(work)}."
