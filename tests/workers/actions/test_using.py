"""Using items and blocks, and the plans that do so."""

import pytest

from support.scenery import pool

SILKEN = "diamond_pickaxe[enchantments={levels:{silk_touch:1}}]"


@pytest.mark.parametrize(
    ("item", "before", "after"),
    [
        ("stone_hoe", "grass_block", "farmland"),
        ("stone_axe", "oak_log", "stripped_oak_log"),
        ("bucket", "water", "air"),
    ],
)
def test_use_item_changes_a_block(stage, item, before, after):
    stage.give(item)
    result = stage.succeeds("use_item", item=item, position=stage.set(7, 63, 0, before))
    assert result.data["block"] == after
    assert stage.holds(7, 63, 0, after)


def test_use_item_fails_when_nothing_changes_and_in_a_protected_region(stage):
    stage.give("stone_hoe")
    stone = stage.set(2, 63, 0, "stone")
    assert stage.do("use_item", item="stone_hoe", position=stone).code == "NOT_CONFIRMED"
    assert stage.do("use_item", item="stone_hoe", position=stage.at(0, 63, 21)).code == "PROTECTED"
    assert stage.holds(0, 63, 21, "grass_block")


def test_use_item_milks_a_cow_and_bone_meal_makes_wheat_grow(stage):
    stage.give("bucket", "bone_meal")
    stage.summon("cow", 6, 64, 0)
    stage.succeeds("use_item", item="bucket", entity="cow")
    stage.set(0, 63, 3, "farmland")
    stage.succeeds("use_item", item="bone_meal", position=stage.set(0, 64, 3, "wheat"))
    assert stage.inventory() == {"milk_bucket": 1}
    assert not stage.holds(0, 64, 3, "wheat[age=0]")


def test_use_block_pulls_a_lever_and_picks_berries(stage):
    stage.give("dirt")
    stage.succeeds("use_block", position=stage.set(6, 64, 0, "lever[face=floor]"))
    assert stage.holds(6, 64, 0, "lever[powered=true]")
    stage.succeeds("use_block", position=stage.set(0, 64, 4, "sweet_berry_bush[age=3]"))
    assert stage.count("sweet_berries") >= 2
    assert stage.holds(0, 64, 4, "sweet_berry_bush[age=1]")
    assert "use_chest" in stage.do("use_block", position=stage.chest(2, 64, 2)).suggestion


def test_collect_items_takes_what_is_named_and_within_the_radius(stage):
    for item, x in (("diamond", 5), ("stick", -5), ("diamond", 14)):
        stage.summon("item", x, 64, 0, f'{{Item:{{id:"{item}",count:2}}}}')
    assert stage.succeeds("collect_items", item="diamond", radius=8).data["collected"] == {
        "diamond": 2
    }
    stage.succeeds("collect_items")
    assert stage.inventory() == {"diamond": 4, "stick": 2}


@pytest.mark.parametrize(
    ("item", "given"),
    [
        ("water_bucket", ["bucket"]),
        ("milk_bucket", ["bucket"]),
        ("stripped_birch_log", ["birch_log", "stone_axe"]),
        ("red_concrete", ["red_concrete_powder", "stone_pickaxe"]),
        ("oak_leaves", ["shears"]),
        ("written_book", ["writable_book"]),
        ("firework_star", ["gunpowder", "red_dye"]),
    ],
)
def test_obtain_uses_what_it_carries(stage, item, given):
    pool(stage, (4, 63, 2), (6, 63, 4))
    stage.set(-3, 64, 0, "oak_leaves")
    stage.summon("cow", 0, 64, -5, "{NoAI:1b}")
    stage.give(*given)
    stage.succeeds("obtain", item=item)
    assert stage.count(item) == 1


def test_silk_touch_is_not_spent_where_it_loses_the_wanted_drop(stage):
    stage.give(SILKEN, "stone_pickaxe")
    stage.fill((3, 64, 0), (3, 64, 1), "coal_ore")
    stage.succeeds("obtain", item="coal", count=2)
    assert (stage.count("coal"), stage.count("coal_ore")) == (2, 0)
    stage.succeeds("mine_at_position", position=stage.set(-2, 64, 0, "glass"))
    assert stage.count("glass") == 1


def test_eat_prefers_the_porkchop_in_the_off_hand_to_a_spider_eye(stage):
    stage.run(f"item replace entity {stage.alice} weapon.offhand with cooked_porkchop 2")
    stage.give("spider_eye")
    stage.starve(to=14)
    assert stage.succeeds("observe").data["inventory"]["cooked_porkchop"] == 2
    stage.succeeds("eat")
    assert stage.inventory() == {"cooked_porkchop": 1, "spider_eye": 1}
