from minefleet.actions.making import Obtain
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.crafting.obtaining import Obtainer


@handler(Obtain)
def run(context: JobContext, action: Obtain) -> str:
    goal = context.names.items(action.item)
    obtainer = Obtainer(context)
    made = obtainer.make(goal, action.count)
    item = next((item for item in goal if item in context.client.last_state.inventory), goal[0])
    return f"Carrying {obtainer.carried(goal)} {item}{f', {made} of them new' if made else ''}."
