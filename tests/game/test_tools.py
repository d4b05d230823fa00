import pytest

from minefleet.game.registry import Registry
from minefleet.game.tools import attack_interval, best_tool, best_weapon, lowest_tool, yields_drop
from minefleet.local.toolchain import bridge_directory
from support.registries import run_node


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


def test_code_steps_attack_at_the_same_pace_as_actions() -> None:
    # The game gives these 4 hits a second, less 3.2, 3.1, 3.0, 2.8 and 2.4.
    rates = {"stone_axe": 0.8, "iron_axe": 0.9, "diamond_axe": 1, "iron_pickaxe": 1.2}
    rates |= {"iron_sword": 1.6, "dirt": 2}
    script = """
        const [file, ...items] = process.argv.slice(1)
        console.log(JSON.stringify(items.map((item) => require(file).attackInterval(item))))"""
    in_the_bridge = run_node("-e", script, bridge_directory() / "bot/code/fighting.js", *rates)
    expected = [1 / rate for rate in rates.values()]
    assert in_the_bridge == list(map(attack_interval, rates)) == expected
