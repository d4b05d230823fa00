"""What each action puts into `Result.data`. Handlers write it with `context.record`."""

from typing import Any, Literal

from pydantic import Field

from minefleet.models.geometry import Point, Position
from minefleet.models.state import ItemDetail, Location, Record

ItemCounts = dict[str, int]
SafetyCheck = Literal["fluid", "unbreakable", "falling", "tool", "visibility", "drop"]
AntiXray = Literal["fake", "suspected"]


def _key(default: Any, meaning: str) -> Any:
    """Not a docstring under the field: parsing those would slow every command by 10 ms."""
    return Field(default, description=meaning)


class ActionData(Record):
    """A job that ends early lacks some keys, so every field has a default."""


class FailureData(ActionData):
    """What any action may add when it does not succeed."""

    check: SafetyCheck | None = _key(None, "The safety check that refused to break a block.")
    nearest: list[str] = _key([], "With `UNKNOWN_NAME`: the most similar ids.")
    cause: str = _key("", "With `DIED`: what killed the bot.")
    position: Position | None = _key(None, "With `DIED`: where it died.")
    began: bool = _key(True, "With `DISCONNECTED`: false if the job had not done anything yet.")


class ItemStack(Record):
    name: str
    count: int


class NamedBlock(Record):
    name: str
    position: Position


class FoundBlock(NamedBlock):
    distance: float


class LeftDrop(Record):
    item: str
    count: int
    position: Position


class DropsData(ActionData):
    left: list[LeftDrop] = _key([], "Drops that the bot could not pick up, if there are any.")


class CollectedData(DropsData):
    collected: ItemCounts = _key({}, "Gained by the inventory during the job, from any source.")


class MiningData(CollectedData):
    mined: int = _key(0, "Blocks broken.")


class MineByTypeData(MiningData):
    anti_xray: AntiXray | None = _key(None, "With `force`: signs that the server hides ore.")


class TunnelData(MiningData):
    advanced: int = _key(0, "Blocks that the bot has moved along the tunnel or shaft.")


class KillData(CollectedData):
    killed: str = _key("", "The mob's id.")


class FindBlockData(ActionData):
    blocks: list[FoundBlock] = _key([], "Those in sight, nearest first.")
    remembered: list[FoundBlock] = _key([], "When none is in sight: those that the fleet has seen.")


class LookData(ActionData):
    lines: list[str] = _key([], "What the bot sees, as text.")


class RecipeData(ActionData):
    lines: list[str] = _key([], "The steps, in order.")
    missing: ItemCounts = _key({}, "What neither the bot nor storage has for them.")


class PlaceData(DropsData):
    item: str = _key("", "The item that was used.")
    position: Position | None = _key(None, "Where it was placed.")
    block: str = _key("", "The block that the server shows there.")
    state: dict[str, str] = _key({}, "That block's properties.")


class MoveData(ActionData):
    position: Point | None = _key(None, "Where the bot's feet are.")


class MoveToBlockData(MoveData):
    block: NamedBlock | None = _key(None, "The block that it walked to.")


class MoveToEntityData(MoveData):
    entity: str = _key("", "The player's name, or the mob's id.")


class LocationData(ActionData):
    location: Location | None = _key(None, "The place as it is stored. Absent after `delete`.")


class ContainerData(ActionData):
    put: ItemCounts = _key({}, "What went in.")
    taken: ItemCounts = _key({}, "What came out.")
    contents: ItemCounts = _key({}, "What it holds afterwards, unless a transfer was interrupted.")


class ChestData(ContainerData):
    free_slots: int = _key(0, "Its empty slots.")
    details: list[ItemDetail] = _key([], "Its worn, enchanted or named stacks, if there are any.")


class FurnaceData(ContainerData):
    input: ItemStack | None = _key(None, "What is being smelted, or null.")
    fuel: ItemStack | None = _key(None, "The fuel that has not been lit yet, or null.")
    output: ItemStack | None = _key(None, "What is ready, or null.")
    progress: float = _key(0, "Of the item that is being smelted, from 0 to 1.")
    burning: bool = _key(False, "Whether it is lit.")


class CraftingData(DropsData):
    item: str = _key("", "The id of the item to make.")
    made: int = _key(0, "How many more of it the bot carries.")
    steps: list[str] = _key([], "The steps that were done, such as `craft 4 stick`.")
    step_seconds: list[float] = _key([], "How long each step took.")
    gained: ItemCounts = _key({}, "Gained by the inventory during the job, from any source.")
    missing: ItemCounts = _key({}, "With `MISSING_ITEMS`: what the bot lacks.")
    furnace: Position | None = _key(None, "The one used, where a stopped job leaves its items.")
    furnaces: list[Position] = _key([], "All of them, when several were used at once.")


class ItemData(ActionData):
    item: str = _key("", "The item's id.")


class EatData(ItemData):
    food: int = _key(0, "The food level afterwards, from 0 to 20.")


class EquipData(ItemData):
    slot: str = _key("", "`hand`, `off_hand`, `head`, `chest`, `legs` or `feet`.")


class GiveData(DropsData, ItemData):
    given: int = _key(0, "How many the receiver has picked up.")
    in_the_air: int = _key(0, "If the job was stopped after a throw: how many were thrown.")


class TossData(ItemData):
    tossed: int = _key(0, "How many were thrown.")


class UseData(CollectedData, ItemData):
    block: str = _key("", "The block that the server shows there afterwards.")
    state: dict[str, str] = _key({}, "That block's properties.")
    entity: str = _key("", "The id of the mob that the item was used on.")


class UseBlockData(CollectedData):
    block: str = _key("", "The block that the server shows there afterwards.")
    state: dict[str, str] = _key({}, "That block's properties.")


class SleepData(DropsData):
    bed: Position | None = _key(None, "Where it lay down.")
    time_of_day: int = _key(0, "When it got up, from 0 to 23,999.")


class GuardData(ActionData):
    killed: dict[str, int] = _key({}, "The hostile mobs that it killed, by id.")


class FarmData(CollectedData):
    harvested: int = _key(0, "Ripe plants that this bot took.")
    planted: int = _key(0, "Seeds that it planted, on new soil or in their place.")
    tilled: int = _key(0, "Blocks that it turned into farmland.")
    watered: int = _key(0, "Buckets of water that it poured.")
    growing: int = _key(0, "Plants in the area that are not ripe yet.")
    remaining: int = _key(0, "Places in the area that still need work.")
    missing: ItemCounts = _key({}, "With `MISSING_ITEMS`: what the bot lacks.")


class BreedData(ActionData):
    fed: int = _key(0, "Animals that took food.")
    born: int = _key(0, "Young that the server showed.")


class ShearData(CollectedData):
    sheared: int = _key(0, "Sheep that were sheared.")


class ClearAreaData(MiningData):
    remaining: int = _key(0, "Blocks that are still in the area, whoever is to break them.")
    kept: ItemCounts = _key({}, "Those of them that are not natural terrain, by id.")
    sealed: int = _key(0, "Blocks that this bot placed against water or lava.")
    stored: ItemCounts = _key({}, "What it put into storage.")


class BuildData(MiningData):
    placed: int = _key(0, "Blocks of the work that this bot placed.")
    remaining: int = _key(0, "Places that still differ from what is wanted, whoever is to do them.")
    wrong: int = _key(0, "Those of them that hold another block, or the block in another state.")
    first_remaining: list[NamedBlock] = _key([], "Up to 20 such places, with what is wanted there.")
    missing: ItemCounts = _key({}, "What the rest takes, and neither the team nor storage has.")
    unplaceable: ItemCounts = _key({}, "Blocks that a bot cannot place, by id. Not in `remaining`.")
    scaffolding: int = _key(0, "Blocks of scaffolding that are still standing.")


class StorageData(ActionData):
    containers: list[NamedBlock] = _key([], "Those that were added or removed.")
    contents: ItemCounts = _key({}, "All that the fleet's storage is known to hold now.")


class FetchData(ActionData):
    taken: ItemCounts = _key({}, "From storage.")
    given: int = _key(0, "With `to`: how many the receiver picked up.")


class UnloadData(ActionData):
    stored: ItemCounts = _key({}, "What it put into storage.")


class SortData(ActionData):
    moved: int = _key(0, "Items that it carried from one container to another.")
    freed: int = _key(0, "How many more slots are empty than before.")


class StockData(ActionData):
    put: ItemCounts = _key({}, "What it put into the chest.")
    contents: ItemCounts = _key({}, "What the chest held when the bot last looked.")
    missing: ItemCounts = _key({}, "What the chest still lacks.")


class ChatData(ActionData):
    lines: int = _key(0, "The lines that the server has passed on.")


class ResetData(MoveData):
    inventory: ItemCounts = {}


HIDDEN = "hidden"


class GridData(Record):
    palette: list[str]
    """Block ids, and HIDDEN for what the bot cannot see."""
    solid: list[bool]
    cells: list[int]
    """By y, z and x."""


class SenseData(ActionData):
    grid: GridData | None = _key(None, "The blocks in a cube around the bot's feet.")
    scene: dict[str, Any] = {}
    item_ids: dict[str, tuple[str, ...]] = {}


class CodeData(ActionData):
    events: list[Any] = []
    line: int | None = _key(None, "Where the code failed.")
