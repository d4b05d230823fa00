"""Fields and animals."""

from math import prod
from typing import Self

from pydantic import model_validator

from minefleet.actions import results
from minefleet.actions.base import Action, Corners, Count, walking_time
from minefleet.models.geometry import Point, Region
from minefleet.models.state import GameState
from minefleet.models.validation import Name

MAX_FIELD_SIDE, MAX_FIELD_HEIGHT = 64, 32


class Farm(Action):
    """Harvest what is ripe in an area and replant it. With a crop, also till and sow bare soil."""

    result_model = results.FarmData
    shown = "above the ground"

    corners: Corners
    """Two opposite corners, at the height of the soil or of the plants. Up to 64 blocks a side."""
    crop: Name | None = None
    """wheat, carrot, potato or beetroot."""
    water: bool = False
    """With a crop: dig holes and pour water where the soil would be dry."""
    gather: bool = False
    """Obtain the hoe, the seeds and the water that the bot lacks."""

    @model_validator(mode="after")
    def _is_a_field(self) -> Self:
        x, y, z = self._sides()
        if max(x, z) > MAX_FIELD_SIDE or y > MAX_FIELD_HEIGHT:
            raise ValueError(
                f"corners span {x} x {y} x {z} blocks, and a field may span {MAX_FIELD_SIDE} x "
                f"{MAX_FIELD_HEIGHT} x {MAX_FIELD_SIDE}. Divide it into several jobs"
            )
        if self.water and not self.crop:
            raise ValueError("water is for new fields. Name a crop too")
        return self

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return not state.underground

    def time_limit(self, origin: Point) -> float:
        each = 40 if self.gather else 8
        work = each * prod(self._sides()[::2]) + (1800 if self.gather else 60)
        return walking_time(origin, self.corners[0]) + work

    def _sides(self) -> list[int]:
        return Region(corners=(self.corners[0], self.corners[1])).sides


class Breed(Action):
    """Feed pairs of animals from the inventory, so that they have young."""

    result_model = results.BreedData
    shown = "two animals of one kind are near, and something is carried"

    entity: Name
    """A kind of animal, such as cow."""
    count: Count = 1
    """How many pairs."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        names = [entity.name for entity in state.entities if entity.kind == "mob"]
        return bool(state.inventory) and len(set(names)) < len(names)

    def time_limit(self, origin: Point) -> float:
        return 60 + 60 * self.count


class Shear(Action):
    """Shear the nearest sheep that have wool, and pick it up."""

    result_model = results.ShearData
    shown = "shears are carried, and a sheep is near"

    count: Count = 1
    """How many sheep."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return "shears" in state.inventory and any(one.name == "sheep" for one in state.entities)

    def time_limit(self, origin: Point) -> float:
        return 60 + 30 * self.count
