"""Brings a world and its bots to a task's start, and checks that they are there."""

import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

from minefleet.actions.unlisted import ResetOptions
from minefleet.blueprints.inline import read_inline
from minefleet.control import reset_bots
from minefleet.errors import BadInput, ServerUnavailable
from minefleet.fleet import Fleet
from minefleet.game.gamerules import run_in_either_spelling
from minefleet.models.settings import FleetSettings
from minefleet.models.state import Speed
from minefleet.rcon import Rcon
from minefleet.stock import any_game
from minefleet.store.blueprints import BlueprintStore

from ..spec.checks import RCON_PASSWORD
from ..spec.experiment import ExperimentServer
from ..spec.kitchen import kitchen_commands
from ..spec.tasks import BotStart, ExperimentTask

_LOADING_SECONDS = 10
_RESET_SECONDS = 120
_LEAVING_SECONDS = 15
_REFUSED = re.compile(
    r"<--\[HERE\]|^(Unknown|Incorrect|Invalid|Expected|Too many|No player was found|Unable to)"
    r"|not loaded|out of this world|is not a container|does not have slot"
)
_USUAL_START = ("time set day", "kill @e[type=item]")


class ServerBusy(ServerUnavailable):
    pass


def fleet_settings(
    task: ExperimentTask,
    bots: Sequence[str],
    seed: int,
    server: ExperimentServer | None,
    speed: Speed | None = None,
) -> FleetSettings:
    """Only what a trial needs, and nothing from the user's own fleet or environment."""
    fields: dict[str, Any] = {"bots": list(bots), "flower": False, "orchestrator": False}
    if server:
        fields["server"] = server.model_dump(exclude={"rcon", "reset"})
        fields["rcon"] = {"address": server.rcon, "password": os.environ.get(RCON_PASSWORD)}
    elif task.save:
        fields["world"] = {"save": task.save, "speed": speed}
    else:
        fields["world"] = {"generator": task.world, "seed": seed, "speed": speed}
    return FleetSettings.read(fields, "The trial's fleet")


def await_empty(server: ExperimentServer) -> None:
    """Redis keeps our own trials apart. This keeps out a player, or a stranger's experiment."""
    give_up = time.monotonic() + _LEAVING_SECONDS
    with closing(Rcon(server.rcon, os.environ.get(RCON_PASSWORD, ""))) as rcon:
        while others := players_in(rcon.run("list")):
            if time.monotonic() > give_up:
                raise ServerBusy(f"{server.address} is not empty: {others} playing.")
            time.sleep(0.5)


def players_in(listing: str) -> int:
    found = re.search(r"\d+", re.sub("§.", "", listing))
    return int(found[0]) if found else 0


def stage(
    fleet: Fleet,
    task: ExperimentTask,
    team: Mapping[str, BotStart],
    seed: int,
    server: ExperimentServer | None,
) -> list[tuple[str, str]]:
    """Returns each command with the server's reply. Raises BadInput when the task is at fault."""
    survival = (f"gamemode survival {bot}" for bot in team)
    first = [*server.reset, *_USUAL_START, *survival] if server else []
    replies = [_checked(fleet.console, command) for command in (*first, *task.setup)]
    options = {
        bot: ResetOptions(**{name: getattr(start, name) for name in ResetOptions.model_fields})
        for bot, start in team.items()
    }
    reset_bots(fleet, options, seed=seed, timeout=_RESET_SECONDS)
    for name, given in task.blueprints.items():
        blueprint = read_inline(given, name, *any_game(fleet.stores))
        BlueprintStore(fleet.database).add(blueprint, replace=True)
    at_feet = f"execute at {next(iter(team))} run"
    last = (*(kitchen_commands(seed) if task.scene else ()), *task.on_start)
    return replies + [_checked(fleet.console, f"{at_feet} {command}") for command in last]


def _checked(run: Callable[[str], str], command: str) -> tuple[str, str]:
    give_up = time.monotonic() + _LOADING_SECONDS
    # After `forceload`, a server takes a moment.
    while "not loaded" in (reply := run_in_either_spelling(run, command)):
        if time.monotonic() >= give_up:
            break
        time.sleep(0.25)
    if _REFUSED.search(reply):
        fix = "Put a `forceload add` before it." if "not loaded" in reply else "Fix it."
        raise BadInput(f"The server refused `{command}`: {' '.join(reply.split())} {fix}")
    return command, reply
