"""What a walk may do on its way."""

from collections.abc import Callable
from dataclasses import dataclass

from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.models.geometry import Position


@dataclass(frozen=True)
class PathOptions:
    digging: bool = False
    """Through natural terrain only."""
    building: bool = False
    """Bridges and pillars, of carried scaffold blocks."""
    force: bool = False
    escaping: bool = False
    """For a bot with no other way out. It also digs by hand, under sand and gravel, and through
    scaffold blocks and logs, and builds with any plain block."""
    breaking_out: bool = False
    """Digs through blocks that are not natural terrain, too."""
    own_blocks: frozenset[str] = frozenset()
    """Digs through these too, where the fleet has placed them."""
    materials: tuple[str, ...] = SCAFFOLD_BLOCKS
    """What it builds with, the most expendable first."""
    before_building: Callable[[Position, Position], None] | None = None
    """Told of each block and of where the feet are. It then has the duty of taking it down."""
    avoid: tuple[Position, ...] = ()
    """Neither entered, broken nor built in."""
    max_drop: int = 3
    """With 1, the way can be walked back. Above 3, the fall hurts."""
    keep_stairs: bool = False
    """Digs around the steps that earlier walks have left."""
    hurry: bool = False
    budget: int = 40_000
    """Cells that the search may try."""


ON_FOOT = PathOptions()
MAKING_A_WAY = PathOptions(digging=True, building=True, budget=20_000)
