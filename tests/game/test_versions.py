"""The data of each version against that of 1.21.4, on which the actions are tested.

Whatever differs is either a change in the game, listed here, or a fault in the data, to be mended.
"""

import re
from collections.abc import Callable, Mapping

import pytest

from minefleet.game.blocks import falls
from minefleet.game.families import COLOURS
from minefleet.game.registry import Registry
from minefleet.game.tools import lowest_tool

TOOLS = ("iron_pickaxe", "iron_axe", "iron_shovel", "iron_hoe", "shears")

FACTS: dict[str, Callable[[Registry], Mapping[str, object]]] = {
    "hardness": lambda game: {n: (b.hardness, b.breakable) for n, b in game.blocks.items()},
    "solid": lambda game: {n: b.solid for n, b in game.blocks.items()},
    "tier": lambda game: {n: lowest_tool(b) for n, b in game.blocks.items()},
    "speed": lambda game: {
        n: [b.tool_speeds.get(tool) for tool in TOOLS] for n, b in game.blocks.items() if b.hardness
    },
    "item": lambda game: {n: (i.stack_size, i.max_durability) for n, i in game.items.items()},
    "mob": lambda game: {n: (e.living, e.hostile) for n, e in game.entities.items()},
    "recipe": lambda game: {
        n: {(recipe.makes, recipe.needs_table) for recipe in game.recipes.get(n, ())}
        for n in game.items
    },
}

# A version may hold the next one's blocks as an experiment, which is off: no tool, no recipe.
_TRAILS = (
    r".*(cherry|bamboo_).*|suspicious_sand|brush|chiseled_bookshelf|decorated_pot"
    r"|.*_hanging_sign|.*_smithing_template"
)
_TRIALS = r".*tuff.*|.*chiseled_copper|.*copper_(door|trapdoor|grate|bulb)|crafter|heavy_core"
_DOORS_AND_LAMPS = (
    r"(stone|polished_blackstone|.*_weighted)_pressure_plate|(iron|.*copper)_door|brewing_stand"
    r"|ender_chest|bell|(soul_)?lantern"
)

CHANGES = [
    # Which facts, the first version that differs, the first that no longer does, and for what.
    ("hardness speed", "1.16", "1.17", r"infested_.*"),
    ("recipe", "1.16", "1.17", r"firework_rocket"),
    ("speed", "1.16", "1.19", r"conduit|flowering_azalea_leaves"),
    ("item", "1.16", "1.19", r"crossbow"),
    ("speed", "1.16", "1.20", r"polished_blackstone_button"),
    ("recipe", "1.16", "1.20", r".*_carpet|white_bed"),
    ("speed recipe", "1.19.3", "1.20", _TRAILS),
    ("item", "1.19.4", "1.20.3", r"decorated_pot"),
    ("speed tier recipe", "1.20.3", "1.21", rf"{_TRIALS}|mace|wind_charge|.*_banner_pattern"),
    ("recipe", "1.20.5", "1.21", r"(flow|bolt)_armor_trim_smithing_template"),
    ("recipe", "1.16", "1.21.2", r"bundle|suspicious_stew"),
    ("tier", "1.16", "1.21.4", _DOORS_AND_LAMPS),
    ("speed", "1.17", "1.21.4", r"moss_carpet"),
    ("hardness speed recipe", "1.21.2", "1.21.4", r".*pale_.*|creaking_heart"),
    ("recipe", "1.16", "1.21.4", r"gray_dye"),
    ("recipe", "1.21.6", "99", r"saddle"),
    ("recipe", "1.21.9", "99", r"copper_(ingot|trapdoor)"),
    ("recipe", "26.1", "99", r"name_tag"),
]


def changed_in_the_game(game: Registry, fact: str, name: str) -> bool:
    def reached(version: str) -> bool:
        return game.is_at_least(*map(int, version.split(".")))

    return any(
        fact in facts.split() and reached(first) and not reached(end) and re.fullmatch(names, name)
        for facts, first, end, names in CHANGES
    )


@pytest.mark.parametrize("fact", FACTS)
def test_a_version_differs_only_where_the_game_changed(
    any_registry: Registry, registry: Registry, fact: str
) -> None:
    ours, usual = FACTS[fact](any_registry), FACTS[fact](registry)
    differing = {
        name: (ours[name], usual[name])
        for name in ours.keys() & usual.keys()
        if ours[name] != usual[name] and not changed_in_the_game(any_registry, fact, name)
    }
    assert differing == {}


def test_the_unbreakable_blocks_are_the_known_ones(any_registry: Registry) -> None:
    expected = {
        *("bedrock", "barrier", "moving_piston", "structure_block", "jigsaw", "nether_portal"),
        *("end_portal", "end_portal_frame", "end_gateway"),
        *("command_block", "chain_command_block", "repeating_command_block"),
    }
    if any_registry.is_at_least(1, 17):
        expected |= {"light"}
    if any_registry.is_at_least(1, 21, 5):
        expected |= {"test_block", "test_instance_block"}
    assert {name for name, block in any_registry.blocks.items() if block.hardness < 0} == expected


def test_the_blocks_that_fall_are_the_known_ones(any_registry: Registry) -> None:
    """The data says nothing of gravity, so a new block with a telling name must be looked at."""
    telling = r"(.*_)?(sand|gravel|anvil|powder)|dragon_egg|scaffolding|pointed_.*"
    suspects = {name for name in any_registry.blocks if re.fullmatch(telling, name)}
    assert suspects >= {"sand", "gravel", "anvil", *(f"{c}_concrete_powder" for c in COLOURS)}
    assert set(filter(falls, any_registry.blocks)) == suspects - {"soul_sand"}
