"""Questions that change nothing in the world."""

from math import prod
from typing import Annotated, Self

from pydantic import Field, model_validator

from minefleet.actions import results
from minefleet.actions.base import Action, Corners, Count, GameName, walking_time
from minefleet.models.geometry import Point, Region
from minefleet.models.validation import NoBoolean

MAX_LOOK_RADIUS, MAX_LOOK_SIDE, MAX_LOOK_BLOCKS = 16, 32, 4096


class Look(Action):
    """Show the ground's heights and the blocks around the bot, or every layer between corners."""

    result_model = results.LookData

    corners: Corners = Field(default=(), validate_default=False)
    """Two opposite corners. Up to 32 blocks a side, and 4,096 in all. The bot walks into range."""
    radius: Annotated[int, Field(ge=1, le=MAX_LOOK_RADIUS), NoBoolean] = 8
    """Without corners: how far to look."""

    @property
    def region(self) -> Region | None:
        return Region(corners=(self.corners[0], self.corners[1])) if self.corners else None

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        sides = self.region.sides if self.region else (1,)
        if max(sides) > MAX_LOOK_SIDE or prod(sides) > MAX_LOOK_BLOCKS:
            raise ValueError(
                f"corners span {' x '.join(map(str, sides))} blocks. A look takes {MAX_LOOK_SIDE} "
                f"a side, and {MAX_LOOK_BLOCKS:,} in all. Look at one part at a time"
            )
        return self

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.corners[0]) if self.corners else 30


class Recipe(Action):
    """Show how `obtain` would get an item, and what is missing. It does nothing."""

    result_model = results.RecipeData

    item: GameName
    count: Count = 1
    """How many to make."""
