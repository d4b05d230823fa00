"""The blocks that a bot builds with when it only needs something to stand on."""

from minefleet.game.blocks import falls, is_leaves, is_log, is_ore
from minefleet.game.drops import drops_of
from minefleet.game.registry import Registry

SCAFFOLD_BLOCKS = (
    *("cobblestone", "cobbled_deepslate", "dirt", "netherrack", "andesite", "diorite", "granite"),
    *("tuff", "stone", "deepslate", "blackstone", "end_stone", "sandstone", "red_sandstone"),
    *("coarse_dirt", "rooted_dirt", "calcite", "basalt", "smooth_basalt", "dripstone_block"),
)
"""Cheap ones, the most expendable first."""

_PLAIN_ENDINGS = (
    *("_block", "_planks", "_wood", "_wool", "_concrete", "terracotta", "bricks", "_tiles"),
    *("glass", "sandstone", "cobblestone", "_stone", "obsidian", "clay", "podzol", "mycelium"),
    *("andesite", "diorite", "granite", "deepslate", "prismarine", "packed_mud", "bookshelf"),
)
_UNFIT = ("magma_block", "honey_block", "slime_block", "command_block", "structure_block")


def yields_scaffold_block(block: str, registry: Registry) -> bool:
    return any(item in SCAFFOLD_BLOCKS for item in drops_of(block, registry)[:1])


def is_plain_block(item: str, registry: Registry) -> bool:
    """Whether the item places a whole cube that does no harm, and holds nothing."""
    if item not in registry.blocks or item.endswith(_UNFIT):
        return False
    is_whole = is_log(item) or is_leaves(item) or is_ore(item) or item.endswith(_PLAIN_ENDINGS)
    return (
        is_whole
        or item in SCAFFOLD_BLOCKS
        or (falls(item) and item.endswith(("sand", "gravel", "powder")))
    )
