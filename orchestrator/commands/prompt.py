"""`prompt`."""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.store.calls import Call, Prompt
from minefleet.thinking.goal_builder import policy_config_for
from minefleet.thinking.templates import BUILT_IN

from ..output import AsJson, print_json, print_outcome, say
from ..thinking.policies.prompting import Prompter
from ..thinking.situation import gather, with_surroundings


def prompt(
    bot: Annotated[str | None, Argument(metavar="BOT")] = None,
    call: Annotated[
        str | None, Option(metavar="ID|last", help="A prompt that was sent, with its reply.")
    ] = None,
    prompts: Annotated[
        Path | None, Option(metavar="FOLDER", help="Preview with these templates.")
    ] = None,
    copy_templates: Annotated[
        Path | None, Option(metavar="FOLDER", help="Copy the built-in templates there, to edit.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a bot's main prompt, as it would be sent now."""
    if copy_templates:
        _copy(copy_templates, as_json)
        return
    if not bot:
        raise BadInput("Name a bot, as in `minefleet prompt alice`.")
    with Fleet.connect() as fleet:
        found = _sent(fleet, bot, call) if call else main_prompt(fleet, bot, prompts)
    if as_json:
        print_json(found)
    elif isinstance(found, Prompt):
        _show(str(found))
    else:
        _show(f"{found.prompt}\n\n--- The reply of {found.model} ---\n{found.reply}")
        if found.error:
            say((found.error, "red"))


def main_prompt(fleet: Fleet, name: str, prompts: Path | None = None) -> Prompt:
    stores = fleet.stores
    with stores.database.explained():
        bot = stores.roster.find(name)
        latest = stores.goals.of(bot.name)
        goal = latest if latest and bot.name in latest.team else None
        policy_config = goal.brains[bot.name] if goal else policy_config_for(bot, stores.settings)
        if prompts:
            policy_config = policy_config.but(prompts=prompts)
        seen = with_surroundings(stores, gather(stores, bot.name, policy_config, goal))
    return Prompter(policy_config, stores.settings.thinking).build("main", seen)


def _sent(fleet: Fleet, bot: str, call_id: str) -> Call:
    if call_id.lower() != "last":
        return fleet.call(call_id)
    if calls := fleet.calls(bot, 1):
        return calls[0]
    raise BadInput(f"{bot} has called no model yet.")


def _show(text: str) -> None:
    for line in text.split("\n"):
        say(line)


def _copy(folder: Path, as_json: bool) -> None:
    try:
        shutil.copytree(BUILT_IN, folder, copy_function=shutil.copyfile)
    except OSError as error:
        raise BadInput(f"Cannot make {folder}: {error.strerror}. Name a new folder.") from None
    advice = f"Edit the templates in {folder}, delete the others, and pass --prompts {folder}."
    print_outcome(as_json, sorted(folder.iterdir()), advice)
