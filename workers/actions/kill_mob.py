from minefleet.actions.presence import KillMob
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.combat import fighting
from ..skills.mining.harvesting import collected_text
from ..skills.sensing import line_of_sight


@handler(KillMob)
def run(context: JobContext, action: KillMob) -> str:
    context.count_gains_as("collected")
    mob = line_of_sight.find_mob(context, action.entity)
    context.report(f"Going for the {mob.name} at {mob.position.block}.")
    fighting.hunt(context, mob)
    context.data["killed"] = mob.name
    return f"Killed a {mob.name}{collected_text(context)}"
