"""The items that a blueprint's blocks take."""

import re
from collections import Counter

from minefleet.blueprints.model import Blueprint
from minefleet.blueprints.renaming import name_in
from minefleet.game.block_states import BlockState, parse_block_state
from minefleet.game.blocks import PLACED_AS
from minefleet.game.placement import standing_form
from minefleet.game.registry import Registry

_ITEMS = {
    **{block: item for item, block in PLACED_AS.items()},
    **dict.fromkeys(("farmland", "dirt_path", "grass_path"), "dirt"),
    **dict.fromkeys(("water_cauldron", "lava_cauldron", "powder_snow_cauldron"), "cauldron"),
    **{f"attached_{fruit}_stem": f"{fruit}_seeds" for fruit in ("melon", "pumpkin")},
    "water": "water_bucket",
    "lava": "lava_bucket",
    "kelp_plant": "kelp",
    "cave_vines_plant": "glow_berries",
    "bamboo_sapling": "bamboo",
    "tall_seagrass": "seagrass",
}
_COUNTED_BY = ("candles", "pickles", "eggs", "layers", "flower_amount", "segment_amount")
_CREATIVE_ONLY = (
    r"bedrock|barrier|light|jigsaw|structure_block|(trial_)?spawner|vault|budding_amethyst"
    r"|reinforced_deepslate|end_portal_frame|infested_.*|petrified_oak_slab|player_(wall_)?head"
)


def bill_of_materials(
    blueprint: Blueprint, registry: Registry
) -> tuple[Counter[str], Counter[str]]:
    """The items, and the blocks for which there are none."""
    items, unplaceable = Counter[str](), Counter[str]()
    for text, count in blueprint.counts().items():
        state = parse_block_state(text)
        name = name_in(registry, state.name)
        needed = items_for(BlockState(name, state.properties)) if name else None
        if needed is None or not needed.keys() <= registry.items.keys():
            unplaceable[state.name] += count
        else:
            items.update({item: each * count for item, each in needed.items()})
    return items, unplaceable


def items_for(state: BlockState) -> dict[str, int] | None:
    """Nothing for what comes with another block, such as a door's upper half."""
    name, properties = state.name, state.properties
    is_flowing = name in ("water", "lava") and properties.get("level", "0") != "0"
    is_second = properties.get("half") == "upper" or properties.get("part") == "head"
    if is_flowing or is_second or name in ("piston_head", "bubble_column"):
        return {}
    if re.fullmatch(_CREATIVE_ONLY, name):
        return None
    if name.startswith("potted_"):
        return {"flower_pot": 1, name.removeprefix("potted_").replace("azalea_bush", "azalea"): 1}
    if name.endswith("candle_cake"):
        return {"cake": 1, name.removesuffix("_cake"): 1}
    piled = (int(properties[key]) for key in _COUNTED_BY if properties.get(key, "").isdecimal())
    count = next(piled, 2 if properties.get("type") == "double" else 1)
    return {_ITEMS.get(name) or standing_form(name): count}
