"""Making items."""

from minefleet.actions import results
from minefleet.actions.base import Action, Count, GameName
from minefleet.models.geometry import Point
from minefleet.models.validation import Name


class Craft(Action):
    """Craft an item from what is carried, with the intermediate items and a table if needed."""

    result_model = results.CraftingData

    item: GameName
    count: Count = 1
    """How many more to make. A recipe that makes several may give a few extra."""

    def time_limit(self, origin: Point) -> float:
        return 120 + 2 * self.count


class Smelt(Action):
    """Smelt carried items, choosing the fuel and finding or placing a furnace."""

    result_model = results.CraftingData

    item: Name
    """What goes in, such as raw_iron, or what should come out, such as iron_ingot."""
    count: Count = 1
    """How many."""

    def time_limit(self, origin: Point) -> float:
        return 120 + 15 * self.count


class Obtain(Action):
    """Get an item by any means: explore, mine, hunt, craft and smelt, tools included."""

    result_model = results.CraftingData

    item: GameName
    count: Count = 1
    """How many to be carrying at the end. What is carried already counts."""

    def time_limit(self, origin: Point) -> float:
        return 1800 + 60 * self.count
