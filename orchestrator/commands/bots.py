"""`add`, `remove` and `health`."""

from typing import Annotated

from typer import Argument, Exit, Option

from minefleet.fleet import Fleet
from minefleet.interrupts import uninterrupted

from ..output import FAILED, AsJson, print_json, print_outcome, say
from ..views import bot_line

Bots = Annotated[list[str], Argument(metavar="BOT...")]


def add(
    bots: Bots,
    no_wait: Annotated[bool, Option("--no-wait", help="Do not wait until they join.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add bots to a running fleet. An `up` of that fleet starts their workers."""
    with Fleet.connect() as fleet:
        added = fleet.add_bots(bots, wait=not no_wait)
    if as_json:
        print_json(added)
    else:
        for bot in added:
            say(bot_line(bot))


def remove(bots: Bots, as_json: AsJson = False) -> None:
    """Remove bots from a running fleet. Their jobs are cancelled, and their memory is kept."""
    with Fleet.connect() as fleet:
        names = list(dict.fromkeys(fleet.bot(bot).name for bot in bots))
        with uninterrupted():
            for name in names:
                fleet.remove_bot(name)
    print_outcome(as_json, {"removed": names}, f"Removed {', '.join(names)}.")


def health(bots: Annotated[list[str] | None, Argument(metavar="[BOT]...")] = None) -> None:
    """Succeed when the fleet answers and these bots are in the game. For health checks."""
    with Fleet.connect() as fleet:
        missing = [bot for bot in map(fleet.bot, bots or []) if not bot.online or bot.blocked]
    for bot in missing:
        say(bot_line(bot))
    if missing:
        raise Exit(FAILED)
