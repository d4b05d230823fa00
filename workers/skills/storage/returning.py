"""The way back to the work, after a trip for supplies."""

from collections.abc import Callable
from contextlib import suppress

from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...context import JobContext
from ..movement.goals import Goal
from ..movement.path_options import MAKING_A_WAY, ON_FOOT
from ..movement.walking import approach, walk


def walk_back(
    context: JobContext, place: Position, goal: Callable[[], Goal], *, by_surface: bool = False
) -> None:
    """On foot, or else by making a way. `goal` is asked once the place is in sight."""
    for options in (ON_FOOT, MAKING_A_WAY):
        with suppress(Failure):
            approach(context, place, options)
            if walk(context, goal(), options):
                return
        if by_surface:
            with suppress(Failure):
                context.run({"action_type": "go_to_surface"})
