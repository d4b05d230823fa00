from minefleet.actions.making import Obtain

from ..skills.obtaining import Obtainer
from ..work import Work


def run(work: Work, action: Obtain) -> str:
    goal = work.names.items(action.item)
    obtainer = Obtainer(work)
    made = obtainer.make(goal, action.count)
    item = next((item for item in goal if item in work.body.last_state.inventory), goal[0])
    return f"Carrying {obtainer.carried(goal)} {item}{f', {made} of them new' if made else ''}."
