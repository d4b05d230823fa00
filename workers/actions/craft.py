from minefleet.actions.making import Craft
from minefleet.game.planner import StepKind
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.crafting.crafter import Crafter


@handler(Craft)
def run(context: JobContext, action: Craft) -> str:
    goal = context.names.items(action.item)
    # 橡木 names the wood block and the log that it is made of. Only the first can be meant here.
    goal = tuple(item for item in goal if item in context.registry.recipes) or goal
    crafter = Crafter(context, StepKind.CRAFT)
    made = crafter.make(goal, crafter.carried(goal) + action.count)
    return f"Crafted {made} {next((i for i in goal if i in context.data['gained']), goal[0])}."
