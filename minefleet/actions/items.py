"""Using and handing over what is carried."""

from typing import Self

from pydantic import model_validator

from minefleet.actions import results
from minefleet.actions.base import Action, Count, GameName, Radius, walking_time
from minefleet.models.geometry import Point, Position
from minefleet.models.state import GameState
from minefleet.models.validation import Name

_USABLE = ("_hoe", "_axe", "_shovel", "bucket", "shears", "bone_meal")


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


class UseItem(Action):
    """Use a hoe, a bucket, shears, bone meal or an axe on a block or a mob."""

    result_model = results.UseData
    shown = "a hoe, an axe, a shovel, a bucket, shears or bone meal is carried"

    item: GameName
    position: Position | None = None
    """The block. A full bucket is emptied there, or on top of it if it is solid."""
    entity: Name | None = None
    """A kind of mob, in place of a position. The nearest that takes the item is chosen."""

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if (self.position is None) == (self.entity is None):
            raise ValueError("give either position or entity")
        return self

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return any(name.endswith(_USABLE) for name in state.inventory)

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.position) if self.position else 120


class UseBlock(Action):
    """Use a lever, a button, a door, a gate or a berry bush."""

    result_model = results.UseBlockData

    position: Position
    """The block."""

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.position)


class CollectItems(Action):
    """Pick up the items that lie on the ground nearby."""

    result_model = results.CollectedData
    shown = "items lie within 16 blocks"

    radius: Radius = 16
    """How far from the starting point to go."""
    item: Name | None = None
    """Only this kind."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.drops_nearby > 0

    def time_limit(self, origin: Point) -> float:
        return 120 + 6 * self.radius
