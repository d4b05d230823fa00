import pytest

from minefleet.game.registry import Registry
from minefleet.game.tools import attack_interval, best_tool, best_weapon, lowest_tool, yields_drop


def test_the_lowest_tool_follows_the_tiers(any_registry: Registry) -> None:
    expected = {
        "oak_log": None,
        "stone": "wooden_pickaxe",
        "iron_ore": "stone_pickaxe",
        "diamond_ore": "iron_pickaxe",
        "obsidian": "diamond_pickaxe",
        "snow_block": "wooden_shovel",
    }
    assert {name: lowest_tool(any_registry.blocks[name]) for name in expected} == expected


def test_dirt_in_hand_is_no_pickaxe(registry: Registry) -> None:
    assert not yields_drop(registry.blocks["stone"], "dirt")
    assert yields_drop(registry.blocks["oak_log"], None)


@pytest.mark.parametrize(
    ("block", "carried", "best"),
    [
        ("iron_ore", "golden_pickaxe stone_pickaxe", "stone_pickaxe"),
        ("stone", "golden_pickaxe stone_pickaxe", "golden_pickaxe"),
        ("diamond_ore", "wooden_pickaxe stone_pickaxe", "stone_pickaxe"),
        ("oak_log", "iron_pickaxe dirt", None),
        ("oak_log", "iron_pickaxe wooden_axe", "wooden_axe"),
        ("oak_leaves", "diamond_sword", None),
        ("cobweb", "iron_sword", "iron_sword"),
        ("oak_sapling", "iron_axe", None),
    ],
)
def test_the_best_tool_is_the_fastest_that_yields_the_drop(
    any_registry: Registry, block: str, carried: str, best: str | None
) -> None:
    assert best_tool(any_registry.blocks[block], carried.split()) == best


def test_the_best_weapon_deals_the_most_damage_a_second() -> None:
    assert best_weapon(["iron_axe", "iron_sword", "diamond_pickaxe"]) == "iron_sword"
    assert best_weapon(["wooden_pickaxe", "dirt"]) == "wooden_pickaxe"
    assert best_weapon(["dirt", "iron_ingot", "netherite_hoe"]) is None


def test_no_attack_comes_sooner_than_a_mob_can_be_hurt_again() -> None:
    weapons = ("iron_sword", "stone_axe", "dirt", None)
    assert [attack_interval(weapon) for weapon in weapons] == [0.625, 1.25, 0.5, 0.5]
