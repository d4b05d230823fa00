"""What the bridge reports about the world."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Literal

from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict

from minefleet.models.geometry import Point, Position

from .base import Cell, Message

WalkOutcome = Literal["arrived", "stalled", "changed", "paused"]
DigOutcome = Literal["broken", "refused", "changed", "out_of_reach"]
PlaceOutcome = Literal["placed", "refused", "out_of_reach", "unsupported"]
Placeability = Literal["here", "elsewhere", "unsupported"]
AttackOutcome = Literal["dead", "gone", "out_of_reach", "not_ready", "struck"]
BedOutcome = Literal[
    "asleep", "no_sleep", "not_safe", "occupied", "too_far_away", "obstructed", "refused"
]
FoundBlock = tuple[str, int, int, int]
"""Its name, x, y and z."""


class Block(Message):
    position: SkipJsonSchema[Position]
    """Known from the request, and so not sent."""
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

    @property
    def is_source(self) -> bool:
        """Of a fluid: whether it is still, and not flowing."""
        return str(self.properties.get("level", 0)) == "0"

    def __str__(self) -> str:
        return f"{self.name} at {self.position}"


class SurveyedState(Message):
    name: str
    properties: dict[str, str]
    solid: bool


class BlockSurvey(Message):
    palette: list[SurveyedState]
    """A place that the server has not sent is `unloaded`."""
    cells: str
    """An index into the palette for each place, in y, z, x order: 16 bits, base64."""


class RouteStep(Message):
    cell: Cell
    dig: tuple[Cell, ...]
    """What must be broken first, from the top down."""
    place: Cell | None = None
    """Where a block must then be put, to stand on."""


class Route(Message):
    found: bool
    """If not, the steps lead as near to the goal as was possible."""
    start: Cell | None
    steps: tuple[RouteStep, ...]
    target: tuple[float, float, float] | None
    """Which of the goal's several targets it leads to."""


class WalkReport(Message):
    outcome: WalkOutcome
    reached: int


class SeenFloor(Message):
    cell: Cell
    roof: str | None
    """The first full block above it."""


class WatchReport(Message):
    blocks: list[FoundBlock]
    floors: list[SeenFloor]


class Support(Message):
    side: str
    lasting: bool


class Drop(Message):
    id: int
    name: str
    count: int
    position: Point
    age: float
    pending: bool = False
    """The server is about to say that it was picked up, or has merged with another."""


class Pickup(Message):
    id: int
    name: str
    count: int
    by: str


class DropReport(Message):
    lying: list[Drop]
    taken: list[Pickup]


class Threat(Message):
    """A danger, or a need of upkeep."""

    kind: Literal["lava", "air", "buried", "combat", "armour", "hunger", "recover", "night"]
    entity: int | None = None
    position: Position | None = None
    """Where the bot died, while its items lie there."""


class Mob(Message):
    id: int
    name: str
    position: Point
    distance: float
    visible: bool
    hostile: bool
    threatens: bool
    """It would set off the combat reflex."""
    archer: bool
    wind_up: float | None
    """Seconds for which its bow has been drawn, or its fuse lit."""
    young: bool
    named: bool
    tamed: bool
    fleece: int | None
    """Of a sheep that has its wool: the colour's number."""

    def __str__(self) -> str:
        return f"{self.name} at {self.position.block}"


class Stack(Message):
    name: str
    count: int
    limit: int
    uses: int | None = None
    variant: str = ""
    """Stacks merge only when this is equal too."""
    enchantments: Mapping[str, int] = field(default_factory=dict)
    custom_name: str = ""

    @property
    def silk_touch(self) -> bool:
        return "silk_touch" in self.enchantments

    def merges_with(self, other: "Stack") -> bool:
        return (self.name, self.variant) == (other.name, other.variant)


class WindowView(Message):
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


class VoyagerStatus(TypedDict):
    """What the worker reads of it. The other keys are Voyager's too, and are passed on unread."""

    spawnPoint: dict[str, Any]


class VoyagerScene(TypedDict):
    voxels: list[str]
    status: VoyagerStatus
    inventory: dict[str, int]
    nearbyChests: dict[str, dict[str, int] | str]
    blockRecords: list[str]


class OpenedChest(Message):
    block: str
    position: Position
    contents: dict[str, int]


class CodeFault(Message):
    text: str
    line: int | None
    overdue: bool


class CodeReport(Message):
    events: list[list[Any]]
    """Pairs of a type and a scene, as Voyager reads them."""
    left_out: int
    chests: list[OpenedChest]
    stations: list[Position]
    """Where the code placed blocks that may be given back."""
    error: CodeFault | None
