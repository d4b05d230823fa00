"""Facts in which our tables once differed from the game's. `make compare-data` checks them all."""

import pytest
from game.compare import world_tables

from minefleet.game.drops import block_yields, mob_yields
from minefleet.game.registry import Registry
from support.registries import registry_for

WORLD_DROPS = [
    ("blocks", "cave_vines", {"berries": True}, "", {"glow_berries": 1}),
    ("blocks", "cave_vines", {"berries": False}, "", {}),
    ("blocks", "potted_azalea_bush", {}, "", {"flower_pot": 1, "azalea": 1}),
    ("blocks", "tube_coral_block", {}, "iron_pickaxe", {"dead_tube_coral_block": 1}),
    ("blocks", "hanging_roots", {}, "", {}),
    ("blocks", "hanging_roots", {}, "shears", {"hanging_roots": 1}),
    ("blocks", "tall_grass", {"half": "lower"}, "shears", {"short_grass": 2}),
    ("blocks", "amethyst_cluster", {}, "", {"amethyst_shard": 2}),
    ("blocks", "sea_pickle", {"pickles": "3"}, "", {"sea_pickle": 3}),
    ("entities", "ravager", {}, "", {"saddle": 1}),
]


def inputs(registry: Registry, item: str) -> set[str]:
    return {
        name for recipe in registry.recipes[item] for cell in recipe.ingredients for name in cell
    }


def test_copper_ore_has_been_richer_since_1_18(registry: Registry) -> None:
    assert block_yields("deepslate_copper_ore", registry) == {"raw_copper": 3.5}
    assert block_yields("copper_ore", registry_for("1.17.1")) == {"raw_copper": 2.5}


def test_stems_and_mobs_give_what_the_game_gives(registry: Registry) -> None:
    assert block_yields("attached_melon_stem", registry) == {"melon_seeds": 1.6}
    assert mob_yields("drowned")["copper_ingot"] == 0.11


def test_a_map_is_made_from_a_compass_alone() -> None:
    assert inputs(registry_for("1.21.1"), "map") == {"paper", "compass"}


def test_any_shulker_box_or_bundle_takes_a_new_colour(any_registry: Registry) -> None:
    for plain in ("shulker_box", "bundle"):
        if (red := f"red_{plain}") in any_registry.items:
            assert inputs(any_registry, red) >= {plain, f"blue_{plain}", "red_dye"}
            assert red not in inputs(any_registry, red)


@pytest.mark.parametrize("version", ["1.21.4", "26.1"])
def test_the_pale_garden_has_its_recipes(version: str) -> None:
    registry = registry_for(version)
    assert inputs(registry, "creaking_heart") == {"pale_oak_log", "resin_block"}
    assert "closed_eyeblossom" in inputs(registry, "gray_dye") & inputs(registry, "suspicious_stew")


def test_the_practice_world_drops_and_crafts_as_the_game_does() -> None:
    def case(kind, name, state, tool, by_player=True):
        fields = {"kind": kind, "name": name, "state": state, "tool": tool}
        return fields | {"by_player": by_player, "rolls": 200}

    blazes = [case("entities", "blaze", {}, "", by_player) for by_player in (True, False)]
    world = world_tables([case(*row[:4]) for row in WORLD_DROPS] + blazes)
    *drops, hunted, fallen = world["drops"]
    assert drops == [row[4] for row in WORLD_DROPS]
    assert (set(hunted), fallen) == ({"blaze_rod"}, {})

    def cells(item):
        recipes = (recipe for recipe in world["recipes"] if recipe["result"]["name"] == item)
        return {name for recipe in recipes for cell in recipe["cells"] for name in cell}

    assert "charcoal" in cells("fire_charge")
    assert {"bundle", "blue_bundle", "red_dye"} <= cells("red_bundle")
    assert cells("air") == set()
