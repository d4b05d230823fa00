"""`where`."""

from typing import Annotated

from typer import Argument

from minefleet.fleet import Fleet
from minefleet.stock import Holding

from ..output import AsJson, print_outcome, table


def where(item: Annotated[str, Argument(metavar="ITEM")], as_json: AsJson = False) -> None:
    """Show which containers and bots hold an item, and when that was seen."""
    with Fleet.connect() as fleet:
        found = fleet.where(item)
    if as_json or not found:
        print_outcome(
            as_json, found, f"No bot has any {item}, nor does a container that one has opened."
        )
    else:
        table(("COUNT", "ITEM", "HELD BY", "AT", "SEEN"), map(_row, found))


def _row(one: Holding) -> tuple[str, ...]:
    holder = f"{one.holder} (storage)" if one.is_storage else one.holder
    place = str(one.position) + ("" if one.dimension == "overworld" else f" in {one.dimension}")
    return str(one.count), one.item, holder, place, f"{one.seen_at.astimezone():%Y-%m-%d %H:%M:%S}"
