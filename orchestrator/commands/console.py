"""`console`."""

from typing import Annotated

from typer import Argument

from minefleet.fleet import Fleet

from ..output import AsJson, print_json, say

CONTEXT_SETTINGS = {"ignore_unknown_options": True}
"""In `console tp alice -5 64 0`, -5 is no option."""


def console(
    words: Annotated[list[str], Argument(metavar="COMMAND", help='Such as "time set day".')],
    as_json: AsJson = False,
) -> None:
    """Run a server command over RCON, and print the server's reply."""
    command = " ".join(words)
    with Fleet.connect() as fleet:
        reply = fleet.console(command)
    if as_json:
        print_json({"command": command, "reply": reply})
        return
    for text in reply.splitlines():
        say(text)
