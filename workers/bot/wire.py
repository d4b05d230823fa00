"""What the bridge reports about the world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from minefleet.models.geometry import Point, Position


def cell_at(xyz: Sequence[int]) -> Position:
    x, y, z = xyz
    return Position.model_construct(x=x, y=y, z=z)


@dataclass(frozen=True, slots=True)
class Block:
    position: Position
    name: str
    loaded: bool = True
    solid: bool = False
    """A body collides with some of it."""
    full: bool = False
    """It fills its cell, and so hides the faces of its neighbours."""
    standable: bool = False
    """The bot's feet can be in this cell."""
    water: bool = False
    """Water, or waterlogged."""
    properties: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.name} at {self.position}"


@dataclass(frozen=True, slots=True)
class RouteStep:
    cell: Position
    dig: tuple[Position, ...]
    """What must be broken first, from the top down."""
    place: Position | None = None
    """Where a block must then be put, to stand on."""


@dataclass(frozen=True, slots=True)
class Route:
    found: bool
    """If not, the steps lead as near to the goal as was possible."""
    start: Position | None
    steps: tuple[RouteStep, ...]
    target: Sequence[float] | None
    """Which of the goal's several targets it leads to."""


@dataclass(frozen=True, slots=True)
class Drop:
    id: int
    name: str
    count: int
    position: Point
    age: float
    pending: bool = False
    """The server is about to say that it was picked up, or has merged with another."""


@dataclass(frozen=True, slots=True)
class Pickup:
    id: int
    name: str
    count: int
    by: str


@dataclass(frozen=True, slots=True)
class Threat:
    kind: Literal["lava", "air", "buried", "combat"]
    entity: int | None = None


@dataclass(frozen=True, slots=True)
class Stack:
    name: str
    count: int
    limit: int
    uses: int | None = None
    variant: str = ""

    def merges_with(self, other: "Stack") -> bool:
        return (self.name, self.variant) == (other.name, other.variant)


@dataclass(frozen=True, slots=True)
class WindowView:
    """A window as the server last sent it."""

    id: int
    slots: tuple[Stack | None, ...]
    cursor: Stack | None
    own_start: int
    held: int
    properties: Mapping[str, int]
    picked_up: Mapping[str, int] = field(default_factory=dict)
    """All that the bot has picked up from the ground since it joined."""

    @property
    def own(self) -> range:
        """The bot's 36 slots, of which the last nine are the hotbar."""
        return range(self.own_start, self.own_start + 36)

    @property
    def other(self) -> range:
        return range(self.own_start)
