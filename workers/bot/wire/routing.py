"""Where a route may end, and what it may do on the way. bot/navigation/goals.js judges the ends."""

from dataclasses import field
from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from .base import Cell, Message, Spot

Box = list[tuple[int, int]]
"""The lowest and the highest cell on each axis."""


class BlockChoice(Message):
    name: str
    properties: dict[str, str]
    """What is left out may come as it will."""


class Placement(Message):
    cell: Cell
    choices: list[BlockChoice]


class WalkPurpose(Message):
    """A walk ends early once this drop is picked up, or this block is in reach."""

    drop: int | None = None
    block: Cell | None = None


class BaseGoal(Message):
    until: SkipJsonSchema[WalkPurpose | None] = field(default=None, kw_only=True)
    """For the walk, and not for the search."""


class NearGoal(BaseGoal):
    points: list[Spot]
    range: float
    kind: Literal["near"] = "near"


class ThrowGoal(BaseGoal):
    point: Spot
    nearest: float
    furthest: float
    kind: Literal["throw"] = "throw"


class ReachGoal(BaseGoal):
    cells: list[Cell]
    step_off: bool
    """If not, the first cell that can be touched from here wins."""
    dry: bool
    kind: Literal["reach"] = "reach"


class PlaceGoal(BaseGoal):
    cell: Cell
    choices: list[BlockChoice] | None = None
    kind: Literal["place"] = "place"


class PlaceAnyGoal(BaseGoal):
    placements: list[Placement]
    plainly: bool = False
    """With no jump, and no leaning over an edge, each of which takes about a second."""
    kind: Literal["placeAny"] = "placeAny"


class PickupGoal(BaseGoal):
    points: list[Spot]
    kind: Literal["pickup"] = "pickup"


class ColumnGoal(BaseGoal):
    x: int
    z: int
    range: float
    kind: Literal["column"] = "column"


class LevelGoal(BaseGoal):
    y: int
    kind: Literal["level"] = "level"


class AwayGoal(BaseGoal):
    point: Spot
    range: float
    kind: Literal["away"] = "away"


class EscapeGoal(BaseGoal):
    kind: Literal["air", "land", "surface"]


RouteGoal = (
    NearGoal
    | ThrowGoal
    | ReachGoal
    | PlaceGoal
    | PlaceAnyGoal
    | PickupGoal
    | ColumnGoal
    | LevelGoal
    | AwayGoal
    | EscapeGoal
)


class DiggingRules(Message):
    seconds: dict[str, float]
    """For each block that may be broken."""
    falling: list[str]
    natural: list[str]
    """What may rest on a block that is broken."""
    decoys: list[str]
    """What a server's anti-xray may show in place of hidden rock."""
    scaffold_sources: list[str]
    """What drops a block to build with."""
    spared: list[Box]
    keep_stairs: bool
    """Whether to go round the steps of a staircase."""
    undermine: bool
    """Whether to dig under sand and gravel, and clear what comes down."""


class BuildingRules(Message):
    blocks: int
    """How many are carried."""
    replaceable: list[str]
    spared: list[Box]


class RouteRules(Message):
    max_drop: float
    """Below 2, every step can be walked back."""
    digging: DiggingRules | None
    building: BuildingRules | None
    avoid: tuple[Cell, ...]
