from minefleet.actions.presence import Wait
from minefleet.plugins import handler

from ..bot.client import resumed
from ..context import JobContext


@handler(Wait)
def run(context: JobContext, action: Wait) -> str:
    resumed(lambda: context.client.pause(action.seconds - context.elapsed))()
    return f"Waited {action.seconds:g} s."
