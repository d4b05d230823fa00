"""Gives a running fleet a fresh practice world, without restarting a process."""

import re
import time

from minefleet.control.errors import NotSupported, Unreachable
from minefleet.fleet import Fleet
from minefleet.store.forgetting import forget_world

_REJOINING_SECONDS = 60
_ONLY_PRACTICE = "Only the practice world can be made fresh. Remove fresh_world."


def regenerate_world(fleet: Fleet, generator: str | None = None, seed: int | None = None) -> None:
    """Returns when the bots stand in it. What is left out stays as it is."""
    before = fleet.status()
    bots = [bot.name for bot in before.bots if bot.online]
    command = " ".join(str(part) for part in ("regenerate", generator, seed) if part is not None)
    if not before.rcon or "Regenerated" not in fleet.console(command):
        raise NotSupported(_ONLY_PRACTICE)
    give_up = time.monotonic() + _REJOINING_SECONDS
    with fleet.database.explained():
        forget_world(fleet.database, fleet.stores.settings.world_key)
        while not _have_joined(fleet, bots):
            if time.monotonic() > give_up:
                raise Unreachable("The bots did not join the fresh world. See `minefleet status`.")
            time.sleep(0.01)


def _have_joined(fleet: Fleet, bots: list[str]) -> bool:
    """The server first: a worker may still call itself online in the old world."""
    present = re.findall(r"\w+", fleet.console("list").partition(":")[2])
    statuses = fleet.stores.roster.statuses(bots)
    return all(bot.name in present and bot.online for bot in statuses)
