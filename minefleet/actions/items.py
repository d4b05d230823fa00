"""Using and handing over what is carried."""

from minefleet.actions import results
from minefleet.actions.base import Action, Count, GameName
from minefleet.models.geometry import Point
from minefleet.models.state import GameState
from minefleet.models.validation import Name


class Eat(Action):
    """Eat one item of food."""

    result_model = results.EatData
    shown = "food below 15, or below 20 with food carried"

    item: Name | None = None
    """The default is the best food carried."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.food < 15 or (state.food < 20 and state.carries_food)


class Equip(Action):
    """Hold an item, or put on a piece of armour or a shield."""

    result_model = results.EquipData
    shown = "something is carried"

    item: GameName

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return bool(state.inventory)


class GiveItem(Action):
    """Hand items to a player or another bot; done when the other one has picked them up."""

    result_model = results.GiveData
    shown = "a player or bot is near"

    to: Name
    """The receiver's name."""
    item: GameName
    count: Count = 1
    """How many."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return any(entity.kind == "player" for entity in state.entities)

    def time_limit(self, origin: Point) -> float:
        return 150


class TossItem(Action):
    """Throw items away."""

    result_model = results.TossData
    shown = "31 or more of the 36 slots are used"

    item: GameName
    count: Count = 1
    """How many."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.used_slots >= 31
