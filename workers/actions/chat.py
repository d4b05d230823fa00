from minefleet.actions.presence import Chat
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..context import JobContext
from ..skills.chat_text import chat_lines


@handler(Chat)
def run(context: JobContext, action: Chat) -> str:
    context.data["lines"] = 0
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
        context.advance(f"Said {said} of {len(lines)} lines.", lines=said)
    return f"Said: {lines[0]}" if len(lines) == 1 else f"Said {len(lines)} lines."
