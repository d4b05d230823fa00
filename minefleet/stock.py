"""The part of `Fleet` that knows where items are."""

from datetime import datetime
from typing import TYPE_CHECKING

from minefleet.errors import FleetUnavailable
from minefleet.models.geometry import Position
from minefleet.models.state import ItemDetail, Record
from minefleet.store.database import Database, explained
from minefleet.store.knowledge import Container, total_in
from minefleet.store.stores import FleetStores

if TYPE_CHECKING:
    from minefleet.game.names import Names
    from minefleet.game.registry import Registry


class Holding(Record):
    """Some of an item, in one container or with one bot."""

    item: str
    count: int
    holder: str
    """A bot's name, or a container's block."""
    position: Position
    dimension: str
    is_bot: bool = False
    is_storage: bool = False
    details: tuple[ItemDetail, ...] = ()
    """Its worn, enchanted or named stacks. Known for containers only."""
    seen_at: datetime


def any_game(stores: FleetStores) -> "tuple[Registry, Names]":
    if game := stores.any_game():
        return game
    raise FleetUnavailable(
        "No bot has been in the game yet, so its items are unknown. See `minefleet status`."
    )


class StockClient:
    _database: Database

    @explained
    def storage(self) -> list[Container]:
        """The containers that have been given to the fleet, with what they last held."""
        stores = FleetStores(self._database)
        return stores.knowledge.storage(stores.settings.storage)

    def stock(self) -> dict[str, int]:
        """What storage last held, in all."""
        return dict(total_in(self.storage()))

    @explained
    def where(self, item: str) -> list[Holding]:
        """The known containers and the bots that hold an item, the largest amount first."""
        stores = FleetStores(self._database)
        names = any_game(stores)[1].items(item)
        given = stores.knowledge.storage(stores.settings.storage)
        storage = {(box.dimension, box.position) for box in given}
        found = [
            Holding(
                item=name,
                count=box.contents[name],
                holder=box.block,
                position=box.position,
                dimension=box.dimension,
                is_storage=(box.dimension, box.position) in storage,
                details=tuple(one for one in box.details if one.item == name),
                seen_at=box.seen_at,
            )
            for box in stores.knowledge.containers()
            for name in names
            if name in box.contents
        ]
        found += [
            Holding(
                item=name,
                count=state.inventory[name],
                holder=bot.name,
                position=state.position.block,
                dimension=state.dimension,
                is_bot=True,
                seen_at=state.time,
            )
            for bot in stores.roster.bots()
            if (state := stores.memory.state(bot.name))
            for name in names
            if name in state.inventory
        ]
        return sorted(found, key=lambda holding: -holding.count)
