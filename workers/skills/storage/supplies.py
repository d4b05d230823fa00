"""What a job gets from storage, and what it gives up to it."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

from minefleet.game.food import is_food, is_ordinary
from minefleet.game.planner.types import MineStep, Step, UseStep, exchange
from minefleet.game.registry import BlockType
from minefleet.game.tools import best_tool, lowest_tool, yields_drop
from minefleet.plugins import Failure

from ...context import JobContext
from .storeroom import Storeroom

NEARBY = 128
"""Further away, storage is not worth the walk in the middle of other work."""
_MEALS = 8


def spare_items(context: JobContext, keep: Collection[str] = ()) -> Counter[str]:
    """All that is carried but tools, armour and food."""
    registry = context.registry
    return Counter(
        {
            item: count
            for item, count in context.client.inventory().items()
            if item not in keep
            and not registry.items[item].max_durability
            and not (is_food(item, registry) and is_ordinary(item))
        }
    )


def is_equipped(context: JobContext, kind: BlockType) -> bool:
    return yields_drop(kind, best_tool(kind, context.client.state().inventory))


def equip(context: JobContext, storeroom: Storeroom, kind: BlockType, *, or_make: bool) -> bool:
    """For a bot with no tool for the block. Returns whether it can now make the block drop."""
    carried = best_tool(kind, context.client.state().inventory)
    if carried and yields_drop(kind, carried):
        return True
    if (tool := best_tool(kind, storeroom.stock())) and yields_drop(kind, tool):
        storeroom.take([tool], 1)
    if or_make and not is_equipped(context, kind):
        with suppress(Failure):
            tool = (lowest_tool(kind) or "").replace("wooden_", "stone_")
            context.run({"action_type": "obtain", "item": tool})
    return is_equipped(context, kind)


def fetch_food(context: JobContext, storeroom: Storeroom) -> bool:
    items, reserved = context.registry.items, context.needs.reserved
    stocked = (item for item in storeroom.stock() if item in items and item not in reserved)
    meals = [item for item in stocked if items[item].food_points and is_ordinary(item)]
    best = max(meals, key=lambda item: items[item].food_points, default=None)
    return bool(best and storeroom.take([best], _MEALS))


def drawn_from(
    context: JobContext, steps: Sequence[Step], stock: Counter[str], stations: Collection[str]
) -> Counter[str]:
    """What a plan that counts on the stock takes from it. `stations` stand nearby."""
    have, drawn = Counter(context.client.last_state.inventory), Counter[str]()
    for step in steps:
        takes, gives, station = exchange(step)
        tools: Sequence[str | None] = [] if station in stations else [station]
        if isinstance(step, UseStep):
            tools = step.use.tools
        elif isinstance(step, MineStep):
            kind = context.registry.blocks[step.blocks[0]]
            has_tool = yields_drop(kind, best_tool(kind, +have))
            tools = [] if has_tool else [best_tool(kind, stock)]
        stocked = [tool for tool in tools if tool and stock[tool]]
        is_lacking = stocked and not any(tool and have[tool] for tool in tools)
        lacking = (takes - have) + Counter(stocked[:1] if is_lacking else ())
        drawn += lacking
        have = have + lacking - takes + gives
    return drawn & stock
