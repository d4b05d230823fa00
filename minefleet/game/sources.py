"""Where things are found in an untouched world, and how long the search takes."""

import re
from collections.abc import Container, Sequence
from math import inf

from minefleet.game.blocks import is_log, is_natural
from minefleet.game.families import words
from minefleet.game.registry import Registry

# Rough seconds of searching for each block or mob that is not in sight. Only their order matters.
_EVERYWHERE = 3
_NEARBY = 6
_UNDERGROUND = 15
_SCARCE = 60
_RARE = 200
FAR_AWAY = 400

_SEARCHES = (
    (_EVERYWHERE, r"stone|dirt|grass_block|(short_)?grass|oak_(log|leaves)|log"),
    (FAR_AWAY, r"(nether|crimson|warped|soul|weeping|twisting|chorus|end_|magma|wither).*"),
    (FAR_AWAY, r"blackstone|basalt|glowstone|shroomlight|ancient_debris|blaze|ghast|shulker"),
    (FAR_AWAY, r"breeze|guardian|mooshroom"),
    (_NEARBY, r".*_log|log2|sand|gravel|dandelion|poppy|cow|pig|(white_)?sheep|chicken|water"),
    (_RARE, r"wheat|carrots|potatoes|beetroots|(black|brown|(light_)?gray)_sheep"),
    (FAR_AWAY, r".*_sheep"),
    (_UNDERGROUND, r"(deepslate_)?(coal|iron|copper)_ore|deepslate|granite|diorite|andesite"),
)

# Wild, though not terrain that a bot may clear from its way.
_LANDMARKS = frozenset(
    words("pumpkin melon cocoa obsidian glowstone shroomlight amethyst_cluster mangrove_propagule")
)
WILD_STATES = {"mangrove_propagule": {"hanging": "true", "age": "4"}}
"""In any other state the block has been planted, or drops nothing."""

# The best y before 1.18, and since.
_ORE_DEPTHS = {
    "coal_ore": (40, 44),
    "copper_ore": (48, 48),
    "iron_ore": (32, 16),
    "lapis_ore": (15, 0),
    "gold_ore": (16, -16),
    "redstone_ore": (11, -58),
    # Lower still is richer, but bedrock starts at -60.
    "diamond_ore": (11, -58),
    "emerald_ore": (16, 100),
    "nether_gold_ore": (40, 40),
    "nether_quartz_ore": (40, 40),
    "ancient_debris": (15, 15),
}
_ROCK_DEPTHS = {"deepslate": -4, "tuff": -4, "granite": 40, "diorite": 40, "andesite": 40}
# From 1.18, these have a second band in the mountains. From this y up, it is the nearer one.
_MOUNTAIN_BANDS = {"iron_ore": 120, "coal_ore": 80}
_SOIL_DEPTH = 8


def is_wild(block: str) -> bool:
    """Whether the world grows this block by itself. A plan never harvests buildings."""
    is_trunk = is_log(block) and not block.startswith("stripped_")
    return is_trunk or is_natural(block) or block in _LANDMARKS


def search_seconds(source: str, in_sight: Container[str]) -> int:
    if source in in_sight:
        return 0
    return next((seconds for seconds, names in _SEARCHES if re.fullmatch(names, source)), _SCARCE)


def ore_depth(block: str, registry: Registry) -> int | None:
    """The best y at which to look for an ore, or None if the block is no ore.

    An ore's plain id stands for both its forms, so `diamond_ore` is sought in the deepslate.
    """
    ore = block.removeprefix("deepslate_")
    if ore not in _ORE_DEPTHS or block not in registry.blocks:
        return None
    before, since = _ORE_DEPTHS[ore]
    if not registry.is_at_least(1, 18):
        return before if ore == block else min(before, 11)
    # Deepslate takes over between y=8 and y=0, and there is no coal below 0.
    return since if ore == block else min(since, 2 if ore == "coal_ore" else -2)


def digging_depth(blocks: Sequence[str], registry: Registry, y: int) -> int | None:
    """Where one who stands at `y` digs for the blocks, or None if they lie on the surface."""
    if "stone" in blocks:
        return max(8, min(50, y - _SOIL_DEPTH))
    if registry.is_at_least(1, 18) and y >= _MOUNTAIN_BANDS.get(blocks[0], inf):
        return y - _SOIL_DEPTH
    depth = ore_depth(blocks[0], registry)
    return _ROCK_DEPTHS.get(blocks[0]) if depth is None else depth
