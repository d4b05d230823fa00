"""Going back for what a death has dropped."""

from collections import Counter
from contextlib import suppress

from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...context import JobContext
from ..inventory.containers import listed
from ..mining.collecting import AreaCollector
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import approach, walk

_FURTHEST = 800
"""Items vanish after five minutes, and this is what a bot walks in four."""
_SCATTER = 12
_BESIDE = 3
_ANY_WAY = PathOptions(digging=True, building=True, budget=20_000)


def recover(context: JobContext, grave: Position | None) -> str | None:
    """The upkeep. A second death on the way is not followed by another try."""
    state = context.client.synchronise()
    if grave and state.inventory and state.position.distance_to(grave.foot) > 2 * _SCATTER:
        # The server lets players keep their items.
        return None
    if grave is None or state.position.distance_to(grave.foot) > _FURTHEST:
        return "Its items lie too far away to be fetched in time."
    context.report(f"Going back for the items at {grave}.", always=True)
    with suppress(Failure):
        approach(context, grave)
        collector = AreaCollector(context, grave.foot, _SCATTER)
        if state.inventory and not collector.lying():
            return None
        there = goals.near([grave.foot], _BESIDE)
        if walk(context, there) or (collector.lying() and walk(context, there, _ANY_WAY)):
            collector.collect()
    gained = Counter(context.client.inventory()) - Counter(state.inventory)
    return f"Went back to {grave}, and recovered {listed(gained)}."
