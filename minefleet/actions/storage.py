"""The containers that the user has given to the fleet."""

from typing import Annotated

from pydantic import Field

from minefleet.actions import results
from minefleet.actions.areas import _AreaAction
from minefleet.actions.base import Action, Count, GameName, walking_time
from minefleet.models.geometry import Point, Position
from minefleet.models.state import GameState
from minefleet.models.validation import Name, OneOrMany

MAX_KINDS = 54
"""The slots of a double chest."""
_ROUND_SECONDS = 600
"""For the way to storage and from chest to chest, which the sender does not know."""


class _OnStorage(Action):
    shown = "the fleet has storage"
    needs_storage = True

    def time_limit(self, origin: Point) -> float:
        return _ROUND_SECONDS


class _Unoffered(_AreaAction):
    """Only the user says which containers are the fleet's."""

    shown = "never"

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return False


class AddStorage(_Unoffered):
    """Give the chests, barrels and shulker boxes in an area to the fleet, and look into each."""

    result_model = results.StorageData

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.corners[0]) + _ROUND_SECONDS


class RemoveStorage(_Unoffered):
    """Take the containers in an area out of the fleet's storage. Their contents stay."""

    result_model = results.StorageData


class Fetch(_OnStorage):
    """Take items from storage, and hand them to someone if asked."""

    result_model = results.FetchData

    item: GameName
    count: Count = 1
    """How many."""
    to: Name | None = None
    """A player or a bot."""


class Unload(_OnStorage):
    """Put all but tools, armour and food into storage, like with like."""

    result_model = results.UnloadData

    keep: Annotated[tuple[GameName, ...], Field(max_length=MAX_KINDS), OneOrMany] = ()
    """Other items to keep."""


class SortStorage(_OnStorage):
    """Merge the stacks in storage, and put like with like."""

    result_model = results.SortData

    def time_limit(self, origin: Point) -> float:
        return 6 * _ROUND_SECONDS


class StockChest(_OnStorage):
    """Bring a chest up to these counts, from the inventory, from storage or by making them."""

    result_model = results.StockData

    position: Position
    """The chest."""
    items: Annotated[dict[Name, Count], Field(min_length=1, max_length=MAX_KINDS)]
    """The count that each item should reach, such as `{"torch": 64}`."""

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.position) + 1800 + 60 * sum(self.items.values())
