"""What a walk may do on its way."""

from dataclasses import dataclass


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
    max_drop: int = 3
    """With 1, the way can be walked back."""
    keep_stairs: bool = False
    """Digs around the steps that earlier walks have left."""
    hurry: bool = False
    budget: int = 40_000
    """Cells that the search may try."""


ON_FOOT = PathOptions()
