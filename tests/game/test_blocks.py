import pytest

from minefleet.game import blocks
from minefleet.game.registry import Registry


def test_every_gravity_block_falls_and_no_near_miss_does(registry: Registry) -> None:
    falling = set(filter(blocks.falls, registry.blocks))
    assert sum(name.endswith("_concrete_powder") for name in falling) == 16
    assert {"sand", "suspicious_gravel", "chipped_anvil", "dragon_egg"} <= falling
    assert not falling & {"sandstone", "soul_sand", "dripstone_block", "red_concrete"}


def test_air_and_fluids_are_told_from_blocks_that_sound_like_them() -> None:
    assert blocks.is_air("cave_air") and not blocks.is_air("oak_stairs")
    assert blocks.is_water("kelp") and not blocks.is_water("water_cauldron")
    assert blocks.is_fluid("lava") and not blocks.is_fluid("lava_cauldron")


def test_only_trunks_are_logs() -> None:
    names = ["oak_log", "warped_stem", "melon_stem", "mushroom_stem", "oak_wood", "oak_planks"]
    assert list(filter(blocks.is_log, names)) == ["oak_log", "warped_stem"]


def test_terrain_is_natural_and_building_blocks_are_not() -> None:
    terrain = ["stone", "deepslate_iron_ore", "grass_block", "oak_leaves", "poppy", "gravel"]
    built = ["oak_log", "cobblestone", "oak_planks", "glass", "chest", "farmland", "wheat", "torch"]
    assert list(filter(blocks.is_natural, terrain + built)) == terrain


def test_geodes_and_reefs_are_natural_and_what_players_hoard_is_not(registry: Registry) -> None:
    terrain = ["budding_amethyst", "calcite", "smooth_basalt", "tube_coral_block", "fire_coral_fan"]
    hoarded = ["raw_iron_block", "obsidian", "glowstone", "melon", "hay_block"]
    assert {*terrain, *hoarded} <= registry.blocks.keys()
    assert list(filter(blocks.is_natural, terrain + hoarded)) == terrain


def test_a_block_can_be_placed_into_grass_but_not_into_a_flower() -> None:
    names = ["air", "water", "short_grass", "poppy", "kelp", "torch", "grass_block"]
    assert list(filter(blocks.is_replaceable, names)) == ["air", "water", "short_grass"]


@pytest.mark.parametrize(
    ("item", "block"),
    [
        ("wheat_seeds", "wheat"),
        ("redstone", "redstone_wire"),
        ("stone", "stone"),
        ("wheat", None),
        ("stick", None),
        ("water", None),
    ],
)
def test_an_item_places_its_block(any_registry: Registry, item: str, block: str | None) -> None:
    assert blocks.block_placed_by(item, any_registry) == block
