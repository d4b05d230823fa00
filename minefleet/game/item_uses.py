"""What a bot gets by using an item: shears, buckets, an axe on a log, water on concrete powder."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from minefleet.game.drops import sheared_yields
from minefleet.game.families import COLOURS, words
from minefleet.game.registry import Registry
from minefleet.game.sources import is_wild
from minefleet.game.tools import tool_rank

_FISH = words("cod salmon pufferfish tropical_fish axolotl tadpole")


class UseKind(Enum):
    CUT = auto()
    """Mine the source with the tool."""
    SHEAR = auto()
    FILL = auto()
    """Fill the bucket at the source block."""
    ON_MOB = auto()
    REWORK = auto()
    """Place the input, use the tool on it, and mine it again."""
    SOAK = auto()
    """Place the input in water, and mine it with the tool."""
    IN_AIR = auto()
    SIGN = auto()


@dataclass(frozen=True, slots=True)
class ItemUse:
    item: str
    """What it brings."""
    kind: UseKind
    source: str = ""
    """The block or the mob, if one must be found. A sheep is named with its colour."""
    input: str | None = None
    """One is used up each time."""
    tools: tuple[str, ...] = ()
    """Any one of them is needed, and wears. The cheapest comes first."""
    average: float = 1


def uses_for(item: str, registry: Registry) -> tuple[ItemUse, ...]:
    return _uses_by_item(registry).get(item, ())


def tools_of_kind(kind: str, registry: Registry) -> tuple[str, ...]:
    """Such as every `axe`, the cheapest first."""
    return tuple(sorted((n for n in registry.items if n.endswith(f"_{kind}")), key=tool_rank))


@lru_cache(maxsize=4)
def _uses_by_item(registry: Registry) -> dict[str, tuple[ItemUse, ...]]:
    found: dict[str, tuple[ItemUse, ...]] = {}
    for use in _all_uses(registry):
        if {use.item, use.input or use.item, *use.tools} <= registry.items.keys():
            found[use.item] = (*found.get(use.item, ()), use)
    return found


def _all_uses(registry: Registry) -> Iterator[ItemUse]:
    shears, axes = ("shears",), tools_of_kind("axe", registry)
    pickaxes = tools_of_kind("pickaxe", registry)
    for block in registry.blocks:
        if is_wild(block):
            for item, average in sheared_yields(block, registry).items():
                yield ItemUse(item, UseKind.CUT, block, tools=shears, average=average)
        if block.startswith("stripped_"):
            yield ItemUse(block, UseKind.REWORK, input=block.removeprefix("stripped_"), tools=axes)
    yield ItemUse("carved_pumpkin", UseKind.REWORK, input="pumpkin", tools=shears)
    for colour in COLOURS:
        yield ItemUse(f"{colour}_wool", UseKind.SHEAR, f"{colour}_sheep", tools=shears, average=2)
        powder = f"{colour}_concrete_powder"
        yield ItemUse(f"{colour}_concrete", UseKind.SOAK, input=powder, tools=pickaxes)
    for block in ("water", "lava", "powder_snow"):
        yield ItemUse(f"{block}_bucket", UseKind.FILL, block, "bucket")
    yield ItemUse("milk_bucket", UseKind.ON_MOB, "cow", "bucket")
    for fish in _FISH:
        yield ItemUse(f"{fish}_bucket", UseKind.ON_MOB, fish, "water_bucket")
    yield ItemUse("filled_map", UseKind.IN_AIR, input="map")
    yield ItemUse("written_book", UseKind.SIGN, input="writable_book")
