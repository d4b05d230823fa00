"""The blocks, items, mobs and recipes of one game version, as the connected bot reports them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from sys import intern
from types import MappingProxyType
from typing import Self

from typing_extensions import TypedDict

from minefleet.game.recipes import CraftingRecipe, missing_recipes, restore_alternatives


class StateTable(TypedDict):
    blocks: list[str]
    properties: list[tuple[str, list[str], str]]


class RegistryTables(TypedDict):
    """What `describeRegistry` in bridge/bot/registry.js returns. It is stored in this form."""

    version: str
    blocks: list[tuple[str, str, float, bool, bool, int, int]]
    states: list[StateTable]
    items: list[tuple[str, str, int, int, int, float]]
    entities: list[tuple[str, str, bool, bool]]
    recipes: list[tuple[str, int, list[list[int]]]]
    itemLists: list[list[str]]
    speedTables: list[dict[str, float]]


@dataclass(frozen=True, slots=True)
class BlockType:
    name: str
    display_name: str
    hardness: float
    """-1 for bedrock and its like."""
    breakable: bool
    """False for bedrock and its like, and for air and fluids, which cannot be dug either."""
    solid: bool
    """The bounding box is `block`: a body collides with it. Slabs and fences count."""
    harvest_tools: frozenset[str]
    """The tools that yield its drop. Empty when the hand does."""
    tool_speeds: Mapping[str, float]
    """The tools that beat the hand, whose speed is 1."""

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(frozen=True, slots=True)
class BlockProperty:
    values: tuple[str, ...]
    default: str


@dataclass(frozen=True, slots=True)
class ItemType:
    name: str
    display_name: str
    stack_size: int
    max_durability: int
    """0 for an item that does not wear."""
    food_points: int
    """0 for an item that is not food."""
    saturation: float


@dataclass(frozen=True, slots=True)
class EntityType:
    name: str
    display_name: str
    hostile: bool
    """Attacks unprovoked. Endermen and zombified piglins do not, and are best left alone."""
    living: bool


@dataclass(frozen=True, eq=False, repr=False)
class Registry:
    """Each table is keyed by id, without the `minecraft:` namespace."""

    version: str
    blocks: Mapping[str, BlockType]
    items: Mapping[str, ItemType]
    entities: Mapping[str, EntityType]
    reported_recipes: tuple[CraftingRecipe, ...]
    block_properties: Mapping[str, Mapping[str, BlockProperty]] = field(default_factory=dict)
    """Only of the blocks that have any. Empty before 1.13."""

    @classmethod
    def from_json(cls, data: RegistryTables) -> Self:
        lists = [tuple(map(intern, names)) for names in data["itemLists"]]
        speeds = [MappingProxyType(dict(table)) for table in data["speedTables"]]
        tool_sets: dict[int, frozenset[str]] = {}
        blocks = {}
        for name, shown, hardness, breakable, solid, tools, speed in data["blocks"]:
            harvest_tools = tool_sets.setdefault(tools, frozenset(lists[tools]))
            blocks[intern(name)] = BlockType(
                intern(name),
                intern(shown),
                hardness,
                breakable,
                solid,
                harvest_tools,
                speeds[speed],
            )
        items = {
            intern(row[0]): ItemType(intern(row[0]), intern(row[1]), *row[2:])
            for row in data["items"]
        }
        entities = {row[0]: EntityType(*row) for row in data["entities"]}
        recipes = tuple(
            CraftingRecipe(
                intern(item), makes, tuple(tuple(lists[cell] for cell in row) for row in rows)
            )
            for item, makes, rows in data["recipes"]
        )
        properties: dict[str, Mapping[str, BlockProperty]] = {}
        for row in data.get("states", ()):
            shared = {key: BlockProperty(tuple(v), usual) for key, v, usual in row["properties"]}
            properties |= dict.fromkeys(map(intern, row["blocks"]), shared)
        return cls(data["version"], blocks, items, entities, recipes, properties)

    def properties_of(self, block: str) -> Mapping[str, BlockProperty]:
        return self.block_properties.get(block, {})

    @cached_property
    def recipes(self) -> Mapping[str, tuple[CraftingRecipe, ...]]:
        """The crafting recipes by what they make, with every ingredient the game accepts."""
        by_item: dict[str, tuple[CraftingRecipe, ...]] = {}
        for reported in self.reported_recipes:
            recipe = restore_alternatives(reported, self.items, redyeing=self.is_at_least(1, 20))
            if recipe not in (known := by_item.get(recipe.item, ())):
                by_item[recipe.item] = (*known, recipe)
        for recipe in missing_recipes(self.items):
            known = by_item.get(recipe.item, ())
            if not any(other.takes_all_of(recipe) for other in known):
                by_item[recipe.item] = (*known, recipe)
        return by_item

    def is_at_least(self, *version: int) -> bool:
        return tuple(map(int, re.findall(r"\d+", self.version))) >= version

    def __repr__(self) -> str:
        return f"Registry({self.version})"
