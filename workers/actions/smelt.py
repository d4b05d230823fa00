from minefleet.actions.making import Smelt
from minefleet.game.planner import StepKind
from minefleet.game.smelting import smelting_inputs, smelting_result
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..context import JobContext
from ..skills.crafting.crafter import Crafter


@handler(Smelt)
def run(context: JobContext, action: Smelt) -> str:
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
