from minefleet.actions.presence import Wait

from ..bot.client import resumed
from ..context import JobContext


def run(context: JobContext, action: Wait) -> str:
    resumed(lambda: context.client.pause(action.seconds - context.clock.elapsed))()
    return f"Waited {action.seconds:g} s."
