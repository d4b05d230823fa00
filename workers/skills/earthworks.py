"""What a walk may break and place, and how. bridge/bot/earthworks.js plans with these rules."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from minefleet.game.blocks import (
    falls,
    is_air,
    is_fluid,
    is_log,
    is_natural,
    is_ore,
    is_replaceable,
)
from minefleet.game.registry import BlockType
from minefleet.game.rubble import RUBBLE, is_plain_block, yields_rubble
from minefleet.game.tools import yields_drop
from minefleet.geometry import Direction, Position
from minefleet.results import Code

from ..failure import Failure
from ..safety import refusal
from ..work import Work
from . import bounds, breaking, hands
from .gait import Gait

_QUICK_SECONDS = 1.1
"""What breaks this quickly, such as snow, is cleared even where it drops nothing."""
_FALLING_SECONDS = 0.7
_MOST_FALLS = 12
_PICKUP_SECONDS = 0.8
_FOUND_UNDERGROUND = ("mossy_cobblestone", "obsidian", "cobweb", "amethyst_block")
# The defaults of Paper's anti-xray, beside the ores.
_DECOYS = (
    "raw_copper_block",
    "raw_iron_block",
    "mossy_cobblestone",
    "obsidian",
    "clay",
    "oak_planks",
)


def digging_rules(work: Work, gait: Gait) -> dict[str, Any]:
    """What a route may dig through, and how long each block takes."""
    registry = work.registry
    tools = [name for name in work.body.state().inventory if registry.items[name].max_durability]
    kinds = [kind for kind in registry.blocks.values() if _may_break(kind.name, gait)]
    seconds, harvested = {}, []
    for kind in filter(lambda kind: kind.breakable, kinds):
        time, harvests = _digging_time(work, kind, tools)
        if harvests or time < _QUICK_SECONDS or gait.force or gait.escaping:
            seconds[kind.name] = time
        if harvests and gait.building and yields_rubble(kind.name, registry):
            harvested.append(kind.name)
    unaffected = ("air", "cave_air", "bedrock", "obsidian", "scaffold", *RUBBLE)
    return {
        "seconds": seconds,
        "falling": [kind.name for kind in kinds if falls(kind.name)],
        "natural": [*(kind.name for kind in kinds), *unaffected],
        "decoys": [*filter(is_ore, registry.blocks), *_DECOYS],
        "rubble": harvested,
        "spared": bounds.protected_boxes(work),
        "keepStairs": gait.keep_stairs,
        "undermine": gait.escaping,
    }


def building_rules(work: Work, gait: Gait) -> dict[str, Any]:
    inventory = work.body.state().inventory
    return {
        "blocks": sum(inventory[name] for name in _materials(work, gait, inventory)),
        "replaceable": list(filter(is_replaceable, work.registry.blocks)),
        "spared": bounds.protected_boxes(work),
    }


def clear(work: Work, cell: Position, gait: Gait, then: Iterable[Position] = ()) -> bool:
    """Breaks what is in the cell, and what then falls into it. False if it is out of reach."""
    for _ in range(_MOST_FALLS):
        site = breaking.inspect(work, cell)
        name = site.target.name
        if is_air(name) or (is_fluid(name) and not site.kind.breakable):
            return True
        # The route may have been planned through a decoy, or the block may have changed since.
        if not _may_break(name, gait):
            raise Failure(
                Code.PROTECTED, f"The {site.target} is not natural terrain.", "Go round it."
            )
        waived = ["tool", "falling"] if gait.escaping else []
        if _digging_time(work, site.kind, site.carried)[0] < _QUICK_SECONDS:
            waived.append("tool")
        if failure := refusal(site, force=gait.force, waived=waived):
            raise failure
        if breaking.dig(work, site, force=True, then=then) == "out_of_reach":
            return False
        if not falls(site.neighbours[Direction.UP].name):
            return True
        work.body.pause(_FALLING_SECONDS)
    return False


def build(work: Work, cell: Position, feet: Position, gait: Gait) -> bool:
    """Places a block to stand on: where the feet are, or beside the block under them."""
    bounds.refuse_if_protected(work, cell)
    body = work.body
    if not _materials(work, gait, body.state().inventory):
        # The route counts on what has just been dug overhead.
        body.pause(_PICKUP_SECONDS)
    if not (materials := _materials(work, gait, body.state().inventory)):
        return False
    hands.hold(work, materials[0])
    placed = body.pillar(cell) if cell == feet else body.bridge(cell, feet.offset(dy=-1))
    if placed == "placed":
        work.scaffold.append(cell)
    return placed == "placed"


def _materials(work: Work, gait: Gait, inventory: Mapping[str, int]) -> list[str]:
    """What is carried, the most expendable first."""
    names = [name for name in RUBBLE if name in inventory]
    if gait.escaping:
        others = (name for name in inventory if is_plain_block(name, work.registry))
        names += sorted(set(others) - set(names), key=lambda name: (-inventory[name], name))
    return names


def _may_break(name: str, gait: Gait) -> bool:
    if is_natural(name):
        return True
    if gait.breaking_out:
        return not is_fluid(name) and not is_air(name)
    return gait.escaping and (name in RUBBLE or name in _FOUND_UNDERGROUND or is_log(name))


def _digging_time(work: Work, kind: BlockType, carried: Collection[str]) -> tuple[float, bool]:
    """In seconds, and whether the block then drops anything."""
    tool = hands.tool_for(work, kind, carried)
    harvests = yields_drop(kind, tool)
    return kind.hardness * (1.5 if harvests else 5) / kind.tool_speeds.get(tool or "", 1), harvests
