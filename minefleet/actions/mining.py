"""Breaking and placing blocks."""

from minefleet.actions import results
from minefleet.actions.base import Action, Count, Radius, walking_time
from minefleet.models.geometry import Direction, Point, Position
from minefleet.models.validation import BlockName

SECONDS_PER_BLOCK = 20
"""Obsidian takes a diamond pickaxe 9.4 s; the rest is for walking and picking up."""


class _Mining(Action):
    force: bool = False
    """Skip the safety checks, and tunnel to hidden blocks."""
    collect: bool = True
    """Pick up the drops."""


class MineAtPosition(_Mining):
    """Mine the block at a position."""

    result_model = results.MiningData

    position: Position
    """The block."""
    count: Count = 1
    """How often: the same place is mined again each time it refills."""

    def time_limit(self, origin: Point) -> float:
        way = walking_time(origin, self.position) * (4 if self.force else 1)
        # By hand, as `force` allows, obsidian takes 250 s.
        return way + self.count * (300 if self.force else SECONDS_PER_BLOCK)


class MineByType(_Mining):
    """Mine blocks of one kind nearby, following veins."""

    result_model = results.MineByTypeData

    block_type: BlockName
    """An id or a name. It may carry states: `wheat[age=3]`. Without any, a crop must be ripe."""
    count: Count = 1
    """How many blocks."""
    radius: Radius = 32
    """How far from the starting point to look."""
    direction: Direction | None = None
    """Keep to this side of the starting point, nearest the axis first."""

    def time_limit(self, origin: Point) -> float:
        return (30 + self.radius + self.count * SECONDS_PER_BLOCK) * (4 if self.force else 1)


class MineInDirection(_Mining):
    """Dig a tunnel two blocks high, or a shaft up or down."""

    result_model = results.TunnelData

    direction: Direction
    """Also east, west, up, down, south or north."""
    count: Count = 10
    """How many blocks to advance."""

    def time_limit(self, origin: Point) -> float:
        return 30 + self.count * SECONDS_PER_BLOCK


class FindBlock(Action):
    """List the nearest blocks of one kind that can be seen."""

    result_model = results.FindBlockData

    block: BlockName
    """An id or a name. It may carry states: `wheat[age=7]`."""
    radius: Radius = 32
    """How far to look."""
    count: Count = 1
    """How many to list."""

    def time_limit(self, origin: Point) -> float:
        return 60


class PlaceBlock(Action):
    """Place a block from the inventory."""

    result_model = results.PlaceData

    block: BlockName
    """The block, or the item that places it, such as wheat_seeds. It may carry states:
    `oak_stairs[facing=east,half=top]`."""
    position: Position
    """Where. It needs a solid neighbour."""

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.position)
