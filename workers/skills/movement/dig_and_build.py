"""What a walk may break and place, and how. The bridge plans routes with these rules."""

from collections.abc import Collection, Iterable, Mapping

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
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS, is_plain_block, yields_scaffold_block
from minefleet.game.tools import dig_seconds, yields_drop
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.wire.routing import BuildingRules, DiggingRules
from ...context import JobContext
from .. import protection
from ..inventory import holding
from ..mining import breaking
from ..mining.safety import refusal
from .path_options import PathOptions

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


def digging_rules(context: JobContext, options: PathOptions) -> DiggingRules:
    """What a route may dig through, and how long each block takes."""
    registry = context.registry
    tools = [
        name for name in context.client.state().inventory if registry.items[name].max_durability
    ]
    kinds = [kind for kind in registry.blocks.values() if _may_break(kind.name, options)]
    seconds, harvested = {}, []
    for kind in filter(lambda kind: kind.breakable, kinds):
        time, harvests = _digging_time(context, kind, tools)
        if harvests or time < _QUICK_SECONDS or options.force or options.escaping:
            seconds[kind.name] = time
        if harvests and options.building and yields_scaffold_block(kind.name, registry):
            harvested.append(kind.name)
    unaffected = ("air", "cave_air", "bedrock", "obsidian", "scaffold", *SCAFFOLD_BLOCKS)
    return DiggingRules(
        seconds=seconds,
        falling=[kind.name for kind in kinds if falls(kind.name)],
        natural=[*(kind.name for kind in kinds), *unaffected],
        decoys=[*filter(is_ore, registry.blocks), *_DECOYS],
        scaffold_sources=harvested,
        spared=protection.protected_boxes(context),
        keep_stairs=options.keep_stairs,
        undermine=options.escaping,
    )


def building_rules(context: JobContext, options: PathOptions) -> BuildingRules:
    inventory = context.client.state().inventory
    return BuildingRules(
        blocks=sum(inventory[name] for name in _materials(context, options, inventory)),
        replaceable=list(filter(is_replaceable, context.registry.blocks)),
        spared=protection.protected_boxes(context),
    )


def clear(
    context: JobContext, cell: Position, options: PathOptions, then: Iterable[Position] = ()
) -> bool:
    """Breaks what is in the cell, and what then falls into it. False if it is out of reach."""
    for _ in range(_MOST_FALLS):
        site = breaking.inspect(context, cell)
        name = site.target.name
        if is_air(name) or (is_fluid(name) and not site.kind.breakable):
            return True
        # The route may have been planned through a decoy, or the block may have changed since.
        if not _may_break(name, options) or _is_foreign(context, name, cell, options):
            raise Failure(
                Code.PROTECTED, f"The {site.target} is not natural terrain.", "Go around it."
            )
        waived = ["tool", "falling"] if options.escaping else []
        if _digging_time(context, site.kind, site.carried)[0] < _QUICK_SECONDS:
            waived.append("tool")
        if failure := refusal(site, force=options.force, waived=waived):
            raise failure
        if breaking.dig(context, site, force=True, then=then) == "out_of_reach":
            return False
        if not falls(site.neighbours[Direction.UP].name):
            return True
        context.client.pause(_FALLING_SECONDS)
    return False


def build(context: JobContext, cell: Position, feet: Position, options: PathOptions) -> bool:
    """Places a block to stand on: where the feet are, or beside the block under them."""
    protection.refuse_if_protected(context, cell)
    client = context.client
    if not _materials(context, options, client.state().inventory):
        # The route counts on what has just been dug overhead.
        client.pause(_PICKUP_SECONDS)
    if not (materials := _materials(context, options, client.state().inventory)):
        return False
    if options.before_building:
        options.before_building(cell, feet)
    holding.hold(context, materials[0])
    placed = (
        client.pillar(cell) if cell == feet else client.place_over_edge(cell, feet.offset(dy=-1))
    )
    if placed == "placed":
        if not options.before_building:
            context.scaffold.append(cell)
        context.shared(lambda known: known.note_placed(context.dimension, materials[0], cell))
    return placed == "placed"


def _materials(
    context: JobContext, options: PathOptions, inventory: Mapping[str, int]
) -> list[str]:
    """What is carried, the most expendable first."""
    names = [name for name in options.materials if name in inventory]
    if options.escaping:
        others = (name for name in inventory if is_plain_block(name, context.registry))
        names += sorted(set(others) - set(names), key=lambda name: (-inventory[name], name))
    return names


def _may_break(name: str, options: PathOptions) -> bool:
    if is_natural(name) or name in options.own_blocks:
        return True
    if options.breaking_out:
        return not is_fluid(name) and not is_air(name)
    return options.escaping and (
        name in SCAFFOLD_BLOCKS or name in _FOUND_UNDERGROUND or is_log(name)
    )


def _is_foreign(context: JobContext, name: str, cell: Position, options: PathOptions) -> bool:
    if name not in options.own_blocks or is_natural(name):
        return False
    return not context.shared(lambda known: known.were_placed(context.dimension, [(name, cell)]))[0]


def _digging_time(
    context: JobContext, kind: BlockType, carried: Collection[str]
) -> tuple[float, bool]:
    """In seconds, and whether the block then drops anything."""
    tool = holding.tool_for(context, kind, carried)
    return dig_seconds(kind, tool), yields_drop(kind, tool)
