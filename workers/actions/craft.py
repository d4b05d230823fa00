from minefleet.actions.making import Craft
from minefleet.game.planner import Means

from ..skills.making import Maker
from ..work import Work


def run(work: Work, action: Craft) -> str:
    goal = work.names.items(action.item)
    # 橡木 names the wood block and the log that it is made of. Only the first can be meant here.
    goal = tuple(item for item in goal if item in work.registry.recipes) or goal
    maker = Maker(work, Means.CRAFT)
    made = maker.make(goal, maker.carried(goal) + action.count)
    return f"Crafted {made} {next((i for i in goal if i in work.data['gained']), goal[0])}."
