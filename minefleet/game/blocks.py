"""What kind of thing a block is, judged by its id."""

import re
from functools import cache

from minefleet.game.facts import FACTS
from minefleet.game.families import FUNGI, words
from minefleet.game.registry import Registry

_AIR = frozenset(FACTS["air"])
# The plants and the bubble column exist only under water, and leave water when broken.
_WATER = frozenset(FACTS["water"] + FACTS["waterPlants"])
_LAVA = frozenset(FACTS["lava"])
_FALLING = re.compile(FACTS["patterns"]["falling"])

_GROUND = frozenset(
    words("""
    stone granite diorite andesite deepslate tuff calcite dripstone_block pointed_dripstone
    infested_stone infested_deepslate dirt grass_block coarse_dirt rooted_dirt podzol mycelium mud
    clay gravel sand red_sand sandstone red_sandstone moss_block pale_moss_block snow snow_block
    powder_snow ice packed_ice blue_ice netherrack crimson_nylium warped_nylium soul_sand
    soul_soil basalt smooth_basalt blackstone magma_block end_stone ancient_debris sculk
    sculk_vein terracotta white_terracotta orange_terracotta yellow_terracotta red_terracotta
    brown_terracotta light_gray_terracotta suspicious_sand suspicious_gravel frosted_ice
    amethyst_block budding_amethyst amethyst_cluster small_amethyst_bud medium_amethyst_bud
    large_amethyst_bud sculk_catalyst
    """)
)

FLOWERS = words("""
    dandelion poppy blue_orchid allium azure_bluet red_tulip orange_tulip white_tulip pink_tulip
    oxeye_daisy cornflower lily_of_the_valley sunflower lilac rose_bush peony pink_petals
    wildflowers open_eyeblossom closed_eyeblossom cactus_flower
""")

_REPLACEABLE_PLANTS = frozenset(
    words("""
    grass short_grass tall_grass tallgrass fern large_fern dead_bush deadbush bush short_dry_grass
    tall_dry_grass leaf_litter seagrass tall_seagrass vine glow_lichen hanging_roots crimson_roots
    warped_roots nether_sprouts snow
    """)
)

_PLANTS = frozenset(
    FLOWERS
    + words("""
    brown_mushroom red_mushroom brown_mushroom_block red_mushroom_block mushroom_stem cactus
    sugar_cane bamboo bamboo_sapling sweet_berry_bush firefly_bush lily_pad kelp kelp_plant
    sea_pickle azalea flowering_azalea moss_carpet pale_moss_carpet pale_hanging_moss cave_vines
    cave_vines_plant spore_blossom big_dripleaf big_dripleaf_stem small_dripleaf mangrove_roots
    muddy_mangrove_roots crimson_fungus warped_fungus weeping_vines weeping_vines_plant
    twisting_vines twisting_vines_plant nether_wart_block warped_wart_block chorus_plant
    chorus_flower
    """)
)

_CORALS = frozenset(
    f"{kind}_coral{form}"
    for kind in words("tube brain bubble fire horn")
    for form in ("", "_block", "_fan", "_wall_fan")
)

_NATURAL = _GROUND | _PLANTS | _REPLACEABLE_PLANTS | _CORALS

_INTANGIBLE = frozenset({"fire", "soul_fire", "light", "structure_void", "bubble_column"})

PLACED_AS = {
    "wheat_seeds": "wheat",
    "beetroot_seeds": "beetroots",
    "carrot": "carrots",
    "potato": "potatoes",
    "melon_seeds": "melon_stem",
    "pumpkin_seeds": "pumpkin_stem",
    "torchflower_seeds": "torchflower_crop",
    "pitcher_pod": "pitcher_crop",
    "cocoa_beans": "cocoa",
    "sweet_berries": "sweet_berry_bush",
    "glow_berries": "cave_vines",
    "redstone": "redstone_wire",
    "string": "tripwire",
    "powder_snow_bucket": "powder_snow",
}
"""The items whose block has another id."""


def is_air(name: str) -> bool:
    return name in _AIR


def is_water(name: str) -> bool:
    """Water itself, and the blocks that always stand in it, such as kelp."""
    return name in _WATER


def is_lava(name: str) -> bool:
    return name in _LAVA


def is_fluid(name: str) -> bool:
    return is_water(name) or is_lava(name)


@cache
def falls(name: str) -> bool:
    """Whether the block comes down when its support is taken away."""
    return bool(_FALLING.search(name))


def is_log(name: str) -> bool:
    """A trunk block, stripped or not. The six-sided wood blocks are only ever crafted."""
    kind, _, form = name.removeprefix("stripped_").rpartition("_")
    return form in ("log", "log2") or (form == "stem" and kind in FUNGI)


def is_leaves(name: str) -> bool:
    return name.endswith(("leaves", "leaves2"))


def is_ore(name: str) -> bool:
    return name.endswith("_ore") or name == "ancient_debris"


def is_ground(name: str) -> bool:
    """Rock, soil, sand and ice."""
    return name in _GROUND


def is_natural(name: str) -> bool:
    """Terrain that a bot may clear from its way. Logs, crops and saplings may be somebody's.

    So may what the generator makes only here and there, but players often build with or grow:
    obsidian, glowstone, mossy cobblestone, bone and raw metal blocks, melons and pumpkins.
    """
    return name in _NATURAL or is_ore(name) or is_leaves(name)


def is_replaceable(name: str) -> bool:
    """Whether a block can be placed into this one. Of snow, that holds for a single layer."""
    if name in ("kelp", "kelp_plant"):
        return False
    return is_air(name) or is_fluid(name) or name in _REPLACEABLE_PLANTS or name in _INTANGIBLE


def block_placed_by(item: str, registry: Registry) -> str | None:
    """The block that appears when the item is placed on the ground."""
    # The wheat item shares its id with the crop, which only seeds plant.
    if item == "wheat" or item not in registry.items or is_air(item):
        return None
    block = PLACED_AS.get(item, item)
    return block if block in registry.blocks else None
