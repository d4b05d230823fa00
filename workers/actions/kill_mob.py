from minefleet.actions.presence import KillMob

from ..skills import combat, looking
from ..skills.mining import haul
from ..work import Work


def run(work: Work, action: KillMob) -> str:
    work.count_gains_as("collected")
    mob = looking.find_mob(work, action.entity)
    work.report(f"Going for the {mob.name} at {mob.position.block}.")
    combat.hunt(work, mob)
    work.data["killed"] = mob.name
    return f"Killed a {mob.name}{haul(work)}"
