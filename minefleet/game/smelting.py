"""What furnaces make and what they burn. minecraft-data has neither."""

import re
from functools import cache

from minefleet.game.families import COLOURS, FUNGI, TREES, logs_of, wood_of, words
from minefleet.game.registry import Registry

SMELT_TICKS = 200
"""For one item in a furnace. A smoker or blast furnace takes half, and burns fuel twice as fast."""

# Each table maps a result to its inputs, the usual input first.
_FOODS = {
    "cooked_beef": "beef",
    "cooked_porkchop": "porkchop",
    "cooked_mutton": "mutton",
    "cooked_chicken": "chicken",
    "cooked_rabbit": "rabbit",
    "cooked_cod": "cod",
    "cooked_salmon": "salmon",
    "baked_potato": "potato",
    "dried_kelp": "kelp",
}
_ORES = {
    "iron_ingot": "raw_iron iron_ore deepslate_iron_ore",
    "gold_ingot": "raw_gold gold_ore deepslate_gold_ore nether_gold_ore",
    "copper_ingot": "raw_copper copper_ore deepslate_copper_ore",
    "netherite_scrap": "ancient_debris",
    "coal": "coal_ore deepslate_coal_ore",
    "diamond": "diamond_ore deepslate_diamond_ore",
    "emerald": "emerald_ore deepslate_emerald_ore",
    "lapis_lazuli": "lapis_ore deepslate_lapis_ore",
    "redstone": "redstone_ore deepslate_redstone_ore",
    "quartz": "nether_quartz_ore",
}
_OTHERS = {
    "glass": "sand red_sand",
    "stone": "cobblestone",
    "smooth_stone": "stone",
    "deepslate": "cobbled_deepslate",
    "smooth_sandstone": "sandstone",
    "smooth_red_sandstone": "red_sandstone",
    "smooth_quartz": "quartz_block",
    "smooth_basalt": "basalt",
    "cracked_stone_bricks": "stone_bricks",
    "cracked_nether_bricks": "nether_bricks",
    "cracked_deepslate_bricks": "deepslate_bricks",
    "cracked_deepslate_tiles": "deepslate_tiles",
    "cracked_polished_blackstone_bricks": "polished_blackstone_bricks",
    "brick": "clay_ball",
    "terracotta": "clay",
    "nether_brick": "netherrack",
    "resin_brick": "resin_clump",
    "green_dye": "cactus",
    "lime_dye": "sea_pickle",
    "sponge": "wet_sponge",
    "popped_chorus_fruit": "chorus_fruit",
}
_GEAR = words("""
    pickaxe axe shovel hoe sword spear helmet chestplate leggings boots horse_armor nautilus_armor
""")
_NUGGETS = {
    "iron": "iron_nugget",
    "chainmail": "iron_nugget",
    "golden": "gold_nugget",
    "copper": "copper_nugget",
}

_FUELS = {
    "lava_bucket": 20_000,
    "coal_block": 16_000,
    "dried_kelp_block": 4_001,
    "blaze_rod": 2_400,
    "coal": 1_600,
    "charcoal": 1_600,
    **dict.fromkeys(
        words("""
        crafting_table cartography_table fletching_table smithing_table loom bookshelf lectern
        chiseled_bookshelf composter chest trapped_chest barrel daylight_detector jukebox
        note_block ladder bow crossbow fishing_rod
        """),
        300,
    ),
    **dict.fromkeys(words("stick bowl dead_bush azalea flowering_azalea leaf_litter"), 100),
    "bamboo": 50,
    "scaffolding": 50,
}
# By the end of the id, for what is made of a wood that burns. The first match counts.
_WOODEN_FUELS = (
    (r"boat|raft", 1_200),
    (r"hanging_sign", 800),
    (r"log|wood|block|planks|mosaic|stairs|fence|gate|trapdoor|plate|shelf|roots", 300),
    (r"door|sign", 200),
    (r"slab", 150),
    (r"button|sapling|propagule", 100),
)


def smelting_result(item: str, registry: Registry) -> str | None:
    result = _results().get(item)
    return result if item in registry.items and result in registry.items else None


def smelting_inputs(item: str, registry: Registry) -> tuple[str, ...]:
    """Everything that smelts into the item, the usual input first."""
    if item not in registry.items:
        return ()
    return tuple(name for name in _inputs().get(item, ()) if name in registry.items)


def can_cook(furnace: str, item: str, registry: Registry) -> bool:
    """Whether a `furnace`, `smoker` or `blast_furnace` takes the item as its input."""
    result = smelting_result(item, registry)
    if furnace == "smoker":
        return result in _FOODS
    if furnace == "blast_furnace":
        return result in _ORES or result in _NUGGETS.values()
    return furnace == "furnace" and result is not None


@cache
def burn_ticks(item: str) -> int:
    """How long one of the item keeps a furnace lit, or 0 if it is no fuel."""
    if item in _FUELS:
        return _FUELS[item]
    if item.startswith("wooden_"):
        return 200
    colour, _, form = item.rpartition("_")
    if colour in COLOURS:
        return {"banner": 300, "wool": 100, "carpet": 67}.get(form, 0)
    if wood_of(item) in (None, *FUNGI):
        return 0
    return next((ticks for end, ticks in _WOODEN_FUELS if re.search(f"_({end})$", item)), 0)


@cache
def _inputs() -> dict[str, tuple[str, ...]]:
    inputs = {result: words(names) for result, names in (_FOODS | _ORES | _OTHERS).items()}
    inputs["charcoal"] = tuple(log for tree in TREES for log in logs_of(tree))
    for colour in COLOURS:
        inputs[f"{colour}_glazed_terracotta"] = (f"{colour}_terracotta",)
    for metal, nugget in _NUGGETS.items():
        inputs[nugget] = inputs.get(nugget, ()) + tuple(f"{metal}_{gear}" for gear in _GEAR)
    inputs["leaf_litter"] = tuple(
        f"{tree}_leaves" for tree in (*TREES, "azalea", "flowering_azalea")
    )
    return inputs


@cache
def _results() -> dict[str, str]:
    return {name: result for result, names in _inputs().items() for name in names}
