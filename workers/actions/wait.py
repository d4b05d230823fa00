from minefleet.actions.presence import Wait

from ..body import resumed
from ..work import Work


def run(work: Work, action: Wait) -> str:
    resumed(lambda: work.body.pause(action.seconds - work.clock.elapsed))()
    return f"Waited {action.seconds:g} s."
