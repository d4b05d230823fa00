"""What a bot and its fleet look like at one moment."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict

from minefleet.models.geometry import Point, Position
from minefleet.models.validation import FrozenModel

INVENTORY_SLOTS = 36


class Record(FrozenModel):
    """Data that minefleet wrote itself."""


class Entity(Record):
    id: int
    name: str
    """A player's name, or a mob's id such as `zombie`."""
    kind: Literal["player", "hostile", "mob"]
    position: Point
    distance: float


class ItemDetail(Record):
    """A stack that is worn, enchanted or named."""

    item: str
    count: int
    uses_left: int | None = None
    enchantments: dict[str, int] = {}
    custom_name: str = ""

    def __str__(self) -> str:
        traits = [f"named {self.custom_name!r}"] if self.custom_name else []
        traits += [f"{name} {level}" for name, level in self.enchantments.items()]
        traits += [] if self.uses_left is None else [f"{self.uses_left} uses left"]
        return f"{self.item} ({', '.join(traits)})"


class Location(Record):
    name: str
    position: Position
    dimension: str
    info: str
    set_by: str


class GameState(Record):
    """What the server has told one bot."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    time: datetime
    version: str
    dimension: str
    game_mode: str
    position: Point
    health: float
    food: int
    oxygen: int
    """Like health and food, from 0 to 20."""
    inventory: dict[str, int]
    """The backpack, the hotbar and the off hand. Armour that is worn is in `equipment`."""
    used_slots: int
    tool_uses: dict[str, int] = {}
    """Uses left, summed over the tools of each name."""
    silk_touch_uses: dict[str, int] = {}
    """Those of them that are in tools with Silk Touch."""
    carries_food: bool = False
    held_item: str | None = None
    equipment: dict[str, str] = {}
    on_ground: bool = True
    in_water: bool = False
    in_lava: bool = False
    underground: bool = False
    """Under a roof of ground, or more than a jump below the land all around."""
    drops_nearby: int = 0
    """Stacks of items that lie within 16 blocks."""
    time_of_day: int = 0
    biome: str = ""
    entities: tuple[Entity, ...] = ()
    """The nearest players and mobs within 32 blocks, nearest first."""


Phase = Literal["down", "joining", "signing_in", "online", "reconnecting", "gave_up"]
Speed = float | Literal["max"]


class Presence(Record):
    """What a worker says of itself while it holds its bot's lease."""

    phase: Phase = "down"
    reason: str = ""
    """Why the bot is not online."""
    blocked: str = ""
    """Why its worker starts no job, even when the bot is online."""
    failed_joins: int = 0
    """In a row."""
    reflex: str | None = None
    """Such as `combat`, `air` or `hunger`, while a reflex or upkeep has the bot."""
    speed: Speed = 1.0
    """How many times the normal rate the server is set to, or `max` for lockstep."""
    actual_speed: float | None = None
    """The same as measured, while the server falls over a tenth behind."""
    host: str | None = None
    worker_pid: int | None = None
    bridge_pid: int | None = None


Mode = str
"""`main`, `combat`, or the mode of a container, such as `chest`."""


class Spend(Record):
    """What model calls have taken."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0
    """US dollars, for the calls whose price is known."""
    unpriced_calls: int = 0
    seconds: float = 0


class GoalSummary(Record):
    """A goal, as one of its bots stands in it."""

    id: str
    text: str
    status: str
    """`active`, or the outcome that ended it."""
    message: str
    progress: float
    task: str | None
    turns: int
    policy: str
    shared_with: tuple[str, ...]


class BotStatus(Presence):
    name: str
    online: bool
    queued: int
    running: str | None
    """The id of the running job."""
    mode: Mode = "main"
    goal: GoalSummary | None = None
    """The latest, which may have ended."""
    spend: Spend = Spend()
    """Over all its goals."""


class FleetStatus(Record):
    name: str
    bots: tuple[BotStatus, ...]
    urls: dict[str, str | None]
    redis_url: str
    server: str | None
    rcon: str | None
    speed: Speed = 1.0
    actual_speed: float | None = None
