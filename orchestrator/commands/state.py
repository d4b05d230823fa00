"""`state`."""

from typing import Annotated

from typer import Argument

from minefleet.fleet import Fleet
from minefleet.models.state import INVENTORY_SLOTS

from ..output import AsJson, columns, note, print_json
from ..views import brief


def state(bot: Annotated[str, Argument(metavar="BOT")], as_json: AsJson = False) -> None:
    """Show a bot's position, health and inventory. It does not wait for the queue."""
    with Fleet.connect() as fleet:
        found = fleet.state(bot)
        online = any(one.online and one.name.lower() == bot.lower() for one in fleet.status().bots)
    if not online:
        note((f"{bot} is not in the game. This is its last known state.", "yellow"))
    if as_json:
        print_json(found)
        return
    place = ", ".join(filter(None, [f"{found.position} in {found.dimension}", found.biome]))
    nearby = [f"{entity.name} at {entity.distance:.0f}" for entity in found.entities]
    rows = {
        "position": place,
        "health": f"{found.health:g} of 20",
        "food": f"{found.food} of 20",
        "oxygen": f"{found.oxygen} of 20",
        "inventory": brief(found.inventory),
        "slots used": f"{found.used_slots} of {INVENTORY_SLOTS}",
        "holding": found.held_item or "nothing",
        "equipment": brief(found.equipment),
        "nearby": brief(nearby),
        "game": f"{found.version}, {found.game_mode}, time of day {found.time_of_day}",
        "as of": f"{found.time.astimezone():%Y-%m-%d %H:%M:%S}",
    }
    columns(((name, "dim"), value) for name, value in rows.items())
