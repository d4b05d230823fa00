"""Work on every block between two corners."""

from minefleet.actions.areas import ClearArea
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.areas.quarry import Quarry
from ..skills.mining.harvesting import mining_job


@handler(ClearArea)
def clear_area(context: JobContext, action: ClearArea) -> str:
    context.needs.packs_stations = True
    context.needs.mind_night()
    with mining_job(context, force=False, collect=action.collect) as harvester:
        Quarry(harvester, action.region, force=action.force).clear()
    return f"The area is clear. This bot mined {harvester.mined} blocks."
