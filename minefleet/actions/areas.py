"""Work on every block between two corners."""

from math import prod
from typing import Self

from pydantic import model_validator

from minefleet.actions import results
from minefleet.actions.base import Action, Corners, walking_time
from minefleet.models.geometry import Point, Region
from minefleet.models.validation import BlockName

MAX_AREA_SIDE, MAX_AREA_BLOCKS = 64, 131_072
"""A wider area would reach beyond the chunks that a server sends."""


class _AreaAction(Action):
    corners: Corners
    """Two opposite corners, both included. Up to 64 blocks wide, and 131,072 in all."""

    @property
    def region(self) -> Region:
        return Region(corners=(self.corners[0], self.corners[1]))

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        x, y, z = self.region.sides
        if max(x, z) > MAX_AREA_SIDE or x * y * z > MAX_AREA_BLOCKS:
            raise ValueError(
                f"corners span {x} x {y} x {z} blocks. An area may be {MAX_AREA_SIDE} wide, and "
                f"hold {MAX_AREA_BLOCKS:,}. Divide it into several jobs"
            )
        return self


class ClearArea(_AreaAction):
    """Dig out an area from the top down, sealing fluids and leaving stairs beside it."""

    result_model = results.ClearAreaData

    force: bool = False
    """Also break what is not natural terrain. The safety checks still apply."""
    collect: bool = True
    """Pick up the drops."""

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.corners[0]) + 600 + 12 * prod(self.region.sides)


class FillArea(_AreaAction):
    """Fill an area with one block: a floor, a wall, a bridge or a box."""

    result_model = results.BuildData

    block: BlockName
    """An id or a name, with states if wanted."""
    hollow: bool = False
    """Only the outermost blocks. What is inside is left as it is."""
    replace: bool = False
    """Also where there is natural terrain, or a block that the fleet placed."""
    gather: bool = False
    """Obtain what neither the team nor storage has."""
    force: bool = False
    """With `replace`, also break what others have built."""

    def time_limit(self, origin: Point) -> float:
        each = 60 if self.gather else 12
        return walking_time(origin, self.corners[0]) + 1800 + each * prod(self.region.sides)
