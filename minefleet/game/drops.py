"""What blocks and mobs leave behind. Fortune and Looting are not counted on."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from minefleet.game.blocks import PLACED_AS, is_leaves
from minefleet.game.families import words
from minefleet.game.registry import Registry

Yields = Mapping[str, float]
"""The average number of each item from one block or mob, the usual drop first."""


def _each(names: str, yields: Yields) -> dict[str, Yields]:
    return dict.fromkeys(words(names), yields)


_ORES: dict[str, Yields] = {
    "coal_ore": {"coal": 1},
    "iron_ore": {"raw_iron": 1},
    "gold_ore": {"raw_gold": 1},
    "copper_ore": {"raw_copper": 3.5},
    "diamond_ore": {"diamond": 1},
    "emerald_ore": {"emerald": 1},
    "lapis_ore": {"lapis_lazuli": 6.5},
    "redstone_ore": {"redstone": 4.5},
    "nether_gold_ore": {"gold_nugget": 4},
    "nether_quartz_ore": {"quartz": 1},
}

# Crops are taken to be ripe.
_BLOCKS: dict[str, Yields] = {
    "stone": {"cobblestone": 1},
    "deepslate": {"cobbled_deepslate": 1},
    **_each("grass_block podzol mycelium farmland dirt_path grass_path", {"dirt": 1}),
    **_each("crimson_nylium warped_nylium", {"netherrack": 1}),
    **_each("grass short_grass tall_grass fern large_fern", {"wheat_seeds": 0.125}),
    **_each("cave_vines cave_vines_plant", {"glow_berries": 0.11}),
    **_each("water_cauldron lava_cauldron powder_snow_cauldron", {"cauldron": 1}),
    **_each("weeping_vines weeping_vines_plant", {"weeping_vines": 0.33}),
    **_each("twisting_vines twisting_vines_plant", {"twisting_vines": 0.33}),
    "gravel": {"gravel": 0.9, "flint": 0.1},
    "gilded_blackstone": {"gilded_blackstone": 0.9, "gold_nugget": 0.35},
    "clay": {"clay_ball": 4},
    "snow": {"snowball": 1},
    "snow_block": {"snowball": 4},
    "glowstone": {"glowstone_dust": 3},
    "sea_lantern": {"prismarine_crystals": 2.5},
    "amethyst_cluster": {"amethyst_shard": 4},
    "melon": {"melon_slice": 5},
    "bookshelf": {"book": 3},
    "ender_chest": {"obsidian": 8},
    "campfire": {"charcoal": 2},
    "soul_campfire": {"soul_soil": 1},
    "creaking_heart": {"resin_clump": 2},
    "cobweb": {"string": 1},
    "dead_bush": {"stick": 1},
    "brown_mushroom_block": {"brown_mushroom": 0.33},
    "red_mushroom_block": {"red_mushroom": 0.33},
    "chorus_plant": {"chorus_fruit": 0.5},
    "kelp_plant": {"kelp": 1},
    "bamboo_sapling": {"bamboo": 1},
    "big_dripleaf_stem": {"big_dripleaf": 1},
    "wheat": {"wheat": 1, "wheat_seeds": 2.7},
    "beetroots": {"beetroot": 1, "beetroot_seeds": 2.7},
    "carrots": {"carrot": 3.7},
    "potatoes": {"potato": 3.7, "poisonous_potato": 0.02},
    "nether_wart": {"nether_wart": 3},
    "cocoa": {"cocoa_beans": 3},
    "sweet_berry_bush": {"sweet_berries": 2.5},
    **_each("melon_stem attached_melon_stem", {"melon_seeds": 1.6}),
    **_each("pumpkin_stem attached_pumpkin_stem", {"pumpkin_seeds": 1.6}),
    "pitcher_crop": {"pitcher_plant": 1},
}

_DROPS_NOTHING = (
    r"(.*stained_)?glass(_pane)?|(.*_)?ice|infested_.*|suspicious_.*|.*_amethyst_bud|.*_coral(_fan)?"
    r"|sculk(_.*)?|calibrated_sculk_sensor|budding_amethyst|(trial_)?spawner|vault|cake|bee_nest"
    r"|turtle_egg|frogspawn|reinforced_deepslate|chiseled_bookshelf|mushroom_stem|powder_snow|vine"
    r"|glow_lichen|(tall_)?seagrass|hanging_roots|pale_hanging_moss|nether_sprouts|small_dripleaf"
    r"|bush|.*_dry_grass|structure_void"
)

_CUT_BY_SHEARS = (
    r".*_leaves|(short_)?grass|fern|dead_bush|cobweb|vine|seagrass|glow_lichen|hanging_roots|bush"
    r"|pale_hanging_moss|nether_sprouts|small_dripleaf|.*_dry_grass|(weeping|twisting)_vines"
)
_CUT_IN_TWO = {"tall_grass": "short_grass", "large_fern": "fern", "tall_seagrass": "seagrass"}
_KEPT_BY_SILK_TOUCH = (
    r".*_(ore|leaves|nylium|bud|coral|coral_block|coral_fan|mushroom_block)|.*glass(_pane)?|(.*_)?ice"
    r"|.*sculk.*|infested_.*|mushroom_stem|(chiseled_)?bookshelf|(soul_)?campfire|stone|deepslate"
    r"|grass_block|podzol|mycelium|gravel|clay|glowstone|sea_lantern|melon|cobweb|snow(_block)?"
    r"|amethyst_cluster|gilded_blackstone|creaking_heart|ender_chest|bee_nest|turtle_egg"
)

# What a kill by a player leaves, from the mob that is easiest to find and to beat.
_MOBS: dict[str, Yields] = {
    "cow": {"beef": 2, "leather": 1},
    "pig": {"porkchop": 2},
    # Four in five sheep are white.
    "sheep": {"mutton": 1.5, "white_wool": 0.8},
    "chicken": {"chicken": 1, "feather": 1},
    "rabbit": {"rabbit": 1, "rabbit_hide": 0.5, "rabbit_foot": 0.1},
    "mooshroom": {"beef": 2, "leather": 1},
    "cod": {"cod": 1},
    "salmon": {"salmon": 1},
    "tropical_fish": {"tropical_fish": 1},
    "pufferfish": {"pufferfish": 1},
    "squid": {"ink_sac": 2},
    "glow_squid": {"glow_ink_sac": 2},
    **_each("zombie husk", {"rotten_flesh": 1}),
    "drowned": {"rotten_flesh": 1, "copper_ingot": 0.11},
    "skeleton": {"bone": 1, "arrow": 1},
    **_each("stray bogged", {"bone": 1, "arrow": 1, "tipped_arrow": 0.5}),
    **_each("spider cave_spider", {"string": 1, "spider_eye": 0.33}),
    "creeper": {"gunpowder": 1},
    "slime": {"slime_ball": 1},
    "enderman": {"ender_pearl": 0.5},
    "phantom": {"phantom_membrane": 0.5},
    "magma_cube": {"magma_cream": 0.25},
    "blaze": {"blaze_rod": 0.5},
    "breeze": {"breeze_rod": 1.5},
    "ghast": {"ghast_tear": 0.5, "gunpowder": 1},
    "guardian": {"prismarine_shard": 1, "prismarine_crystals": 0.4, "cod": 0.415},
    "shulker": {"shulker_shell": 0.5},
    "wither_skeleton": {"bone": 1, "coal": 0.33, "wither_skeleton_skull": 0.025},
}


def drops_of(block: str, registry: Registry) -> tuple[str, ...]:
    """Every item that the block may drop, the usual one first."""
    return tuple(block_yields(block, registry))


def blocks_dropping(item: str, registry: Registry) -> tuple[str, ...]:
    """Every block that may drop the item, whether nature or a player put it there."""
    return _blocks_by_drop(registry).get(item, ())


def mobs_dropping(item: str) -> tuple[str, ...]:
    """The mobs worth hunting for the item. Pets, mounts, villagers and golems are never listed."""
    return tuple(mob for mob, yields in _MOBS.items() if item in yields)


def mob_yields(mob: str) -> Yields:
    return _MOBS.get(mob, {})


def block_yields(block: str, registry: Registry) -> Yields:
    known = registry.blocks.get(block)
    if known is None or not known.breakable:
        return {}
    if block.endswith("copper_ore") and not registry.is_at_least(1, 18):
        return {"raw_copper": 2.5}
    if ore := _ORES.get(block.removeprefix("deepslate_")):
        # Before 1.17 there was no raw metal, and the ore dropped itself.
        yields = ore if all(item in registry.items for item in ore) else {block: 1}
    else:
        yields = _BLOCKS.get(block) or _yields_by_rule(block)
    return {item: average for item, average in yields.items() if item in registry.items}


def sheared_yields(block: str, registry: Registry) -> Yields:
    """What shears cut from the block. Empty where they make no difference."""
    if block in _CUT_IN_TWO:
        return {_CUT_IN_TWO[block]: 2} if _CUT_IN_TWO[block] in registry.items else {}
    return {block: 1} if block in registry.items and re.fullmatch(_CUT_BY_SHEARS, block) else {}


@cache
def is_kept_by_silk_touch(block: str) -> bool:
    """Whether Silk Touch makes it drop something else than it does otherwise."""
    return bool(re.fullmatch(_KEPT_BY_SILK_TOUCH, block))


def _yields_by_rule(block: str) -> Yields:
    # What hangs on a wall is the same item as what stands on the floor.
    block = block.replace("wall_", "")
    if re.fullmatch(_DROPS_NOTHING, block):
        return {}
    if is_leaves(block):
        return _yields_of_leaves(block.removesuffix("_leaves"))
    if block.startswith("potted_"):
        plant = block.removeprefix("potted_").replace("azalea_bush", "azalea")
        return {"flower_pot": 1, plant: 1}
    if block.endswith("candle_cake"):
        return {block.removesuffix("_cake"): 1}
    if block.endswith("_coral_block"):
        return {f"dead_{block.removeprefix('dead_')}": 1}
    return {next((item for item, placed in PLACED_AS.items() if placed == block), block): 1}


def _yields_of_leaves(tree: str) -> Yields:
    sapling = tree if tree.endswith("azalea") else f"{tree}_sapling"
    apples = {"apple": 0.005} if tree in ("oak", "dark_oak") else {}
    return {sapling: 0.025 if tree == "jungle" else 0.05, "stick": 0.03, **apples}


@lru_cache(maxsize=4)
def _blocks_by_drop(registry: Registry) -> dict[str, tuple[str, ...]]:
    blocks: dict[str, tuple[str, ...]] = {}
    for block in registry.blocks:
        for item in block_yields(block, registry):
            blocks[item] = (*blocks.get(item, ()), block)
    return blocks
