from minefleet.actions.presence import Observe

from ..work import Work


def run(work: Work, action: Observe) -> str:
    state = work.before
    work.data |= state.model_dump(mode="json")
    vitals = f"health {state.health:g}, food {state.food}"
    return f"At {state.position.block} with {vitals} and {state.used_slots} of 36 slots used."
