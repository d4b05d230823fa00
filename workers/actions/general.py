"""Talking, fighting, looking and waiting."""

import math

from minefleet.actions.general import Chat, KillMob, Observe, Wait
from minefleet.actions.results import ChatData, KillData
from minefleet.plugins import Code, Failure, handler

from ..bot.client import retry_after_reflex
from ..context import JobContext
from ..needs import LONG_JOB_SECONDS
from ..skills.chat_text import chat_lines
from ..skills.combat import hunting
from ..skills.mining.harvesting import collected_text
from ..skills.sensing import line_of_sight


@handler(Chat)
def chat(context: JobContext, action: Chat) -> str:
    context.record(ChatData(lines=0))
    if not (lines := chat_lines(action.message)):
        raise Failure(Code.BAD_INPUT, "The message has nothing that can be said.", "Use text.")
    for said, line in enumerate(lines, 1):
        if not context.client.say(line):
            message = f"The server did not pass on {line!r}."
            suggestion = (
                "The bot may be muted, or the text filtered. "
                "What the server answered is in the bot's memory."
            )
            raise Failure(Code.NOT_CONFIRMED, message, suggestion)
        context.advance(f"Said {said} of {len(lines)} lines.", ChatData(lines=said))
    return f"Said: {lines[0]}" if len(lines) == 1 else f"Said {len(lines)} lines."


@handler(KillMob)
def kill_mob(context: JobContext, action: KillMob) -> str:
    context.count_gains_as("collected")
    mob = line_of_sight.find_mob(context, action.entity)
    context.report(f"Going for the {mob.name} at {mob.position.block}.")
    hunting.hunt(context, mob.id)
    context.record(KillData(killed=mob.name))
    return f"Killed a {mob.name}{collected_text(context)}"


@handler(Observe)
def observe(context: JobContext, action: Observe) -> str:
    state = context.before
    context.data |= state.model_dump(mode="json")
    vitals = f"health {state.health:g}, food {state.food}"
    return f"At {state.position.block} with {vitals} and {state.used_slots} of 36 slots used."


@handler(Wait)
def wait(context: JobContext, action: Wait) -> str:
    client = context.client
    if action.seconds < LONG_JOB_SECONDS:
        retry_after_reflex(lambda: client.pause(action.seconds - context.elapsed))()
    else:
        # Time in a shelter is waiting too.
        end = context.needs.shelters_until = client.now() + action.seconds
        context.needs.mind_night()
        retry_after_reflex(lambda: client.pause(end - client.now()))()
        context.needs.shelters_until = math.inf
    return f"Waited {action.seconds:g} s."
