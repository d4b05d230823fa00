from minefleet.actions.presence import Observe
from minefleet.plugins import handler

from ..context import JobContext


@handler(Observe)
def run(context: JobContext, action: Observe) -> str:
    state = context.before
    context.data |= state.model_dump(mode="json")
    vitals = f"health {state.health:g}, food {state.food}"
    return f"At {state.position.block} with {vitals} and {state.used_slots} of 36 slots used."
