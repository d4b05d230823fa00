"""`do` and `run`."""

from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minefleet.fleet import Fleet
from minefleet.job import Job
from minefleet.models.validation import comma_separated

from ..arguments import read_action
from ..output import AsJson
from ..plugin_lookup import available_plugins
from ..sending import NoWait, send


def do(
    bot: Annotated[str, Argument(metavar="BOT", help="One, several with commas, or `all`.")],
    action: Annotated[
        str, Argument(metavar="ACTION", help="One of `minefleet actions`, or a JSON object.")
    ],
    pairs: Annotated[
        list[str] | None, Argument(metavar="KEY=VALUE", help="Its parameters.")
    ] = None,
    no_wait: NoWait = False,
    urgent: Annotated[bool, Option("--urgent", help="Run it next, ahead of the queue.")] = False,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Replace the action's own deadline.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Have a bot or a team do one action, and wait for the result. Ctrl-C cancels it.

    \b
    minefleet do alice mine_by_type blockType=iron_ore count=5
    minefleet do alice,bob clear_area corners=0,63,0,11,58,11
    minefleet do alice '{"action_type": "move", "x": 10, "y": 64, "z": -3}'
    """
    parsed = read_action(action, pairs or [], cache(available_plugins))
    with Fleet.connect() as fleet:
        names = comma_separated(bot)
        is_single = names == [bot] and not fleet.stores.roster.means_all(names)

        def submit() -> list[Job]:
            if is_single:
                return [fleet.submit(bot, parsed, urgent=urgent, timeout=timeout)]
            return fleet.submit_team(names, parsed, urgent=urgent, timeout=timeout)

        send(fleet, submit, no_wait=no_wait, as_json=as_json, single=is_single)


def run(
    file: Annotated[Path, Argument(metavar="JOBS_FILE", help="JSON, JSON Lines or TOML.")],
    bot: Annotated[
        str | None, Option("--bot", metavar="BOT", help="The bot for jobs that name none.")
    ] = None,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Run a file of jobs, and wait for them all. Ctrl-C cancels what is left."""
    with Fleet.connect() as fleet:
        send(fleet, lambda: fleet.submit_file(file, bot), no_wait=no_wait, as_json=as_json)
