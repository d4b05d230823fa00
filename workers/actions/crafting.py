"""Making items."""

from minefleet.actions.crafting import Craft, Obtain, Smelt
from minefleet.game.planner.types import StepKind
from minefleet.game.smelting import smelting_inputs, smelting_result
from minefleet.plugins import Code, Failure, handler

from ..context import JobContext
from ..skills.crafting.crafter import Crafter
from ..skills.crafting.obtaining import Obtainer


@handler(Craft)
def craft(context: JobContext, action: Craft) -> str:
    goal = context.names.items(action.item)
    # 橡木 names the wood block and the log that it is made of. Only the first can be meant here.
    goal = tuple(item for item in goal if item in context.registry.recipes) or goal
    crafter = Crafter(context, StepKind.CRAFT)
    made = crafter.make(goal, crafter.carried(goal) + action.count)
    return f"Crafted {made} {next((i for i in goal if i in crafter.recorded.gained), goal[0])}."


@handler(Smelt)
def smelt(context: JobContext, action: Smelt) -> str:
    names, registry = context.names.items(action.item), context.registry
    inputs = [name for name in names if smelting_result(name, registry)]
    carried = [name for name in inputs if name in context.before.inventory]
    outputs = tuple(name for name in names if smelting_inputs(name, registry))
    crafter = Crafter(context, StepKind.CRAFT | StepKind.SMELT, last=StepKind.SMELT)
    if carried or (inputs and not outputs):
        product = smelting_result((carried or inputs)[0], registry)
        assert product
        outputs = (product,)
        crafter.kept = [name for name in smelting_inputs(product, registry) if name not in inputs]
    if not outputs:
        message = f"{names[0]} neither goes into a furnace nor comes out of one."
        raise Failure(Code.NO_RECIPE, message, "Try craft or obtain.")
    return f"Smelted {crafter.make(outputs, crafter.carried(outputs) + action.count)} {outputs[0]}."


@handler(Obtain)
def obtain(context: JobContext, action: Obtain) -> str:
    goal = context.names.items(action.item)
    context.needs.mind_night()
    obtainer = Obtainer(context)
    made = obtainer.make(goal, action.count)
    if context.needs.packs_stations:
        obtainer.stations.take_back()
    item = next((item for item in goal if item in context.client.last_state.inventory), goal[0])
    return f"Carrying {obtainer.carried(goal)} {item}{f', {made} of them new' if made else ''}."
