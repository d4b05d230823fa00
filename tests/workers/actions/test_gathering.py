"""Trees, drops that do not arrive, servers that lie about ore, and an honest list of steps."""

import pytest

from support.scenery import pool, tree
from support.stage import StageFleet, until


def test_fells_a_tall_spruce_from_scaffolding_and_takes_that_down(stage):
    tree(stage, 3, 0, wood="spruce", height=12)
    stage.give("diamond_axe", "diamond_shovel", "dirt 16")
    result = stage.succeeds("mine_by_type", blockType="spruce_log", count=12)
    assert result.data["mined"] == stage.count("spruce_log") == 12
    assert stage.all_hold((2, 64, -1), (4, 70, 1), "air")
    assert stage.position().y == 64


def test_obtain_finishes_a_tree_and_digs_the_rubble_to_stand_on(stage):
    tree(stage, 3, 0, height=9)
    stage.give("diamond_axe", "diamond_shovel")
    stage.succeeds("obtain", item="oak_log", count=2)
    assert stage.count("oak_log") == 9
    assert stage.all_hold((3, 64, 0), (3, 72, 0), "air")


@pytest.mark.parametrize("loses_a_drop", [False, True])
def test_leaves_a_giant_tree_standing_on_part_of_its_trunk(stage, loses_a_drop):
    tree(stage, 2, 0, wood="spruce", height=14)
    stage.fill((2, 64, 0), (3, 77, 1), "spruce_log")
    stage.give("diamond_axe")
    if loses_a_drop:
        job = stage.submit("obtain", item="spruce_log", count=6)
        until(lambda: "Killed" in stage.run("kill @e[type=item,y=64,distance=..12]"))
        assert job.wait().success
    else:
        stage.succeeds("obtain", item="spruce_log", count=6)
    columns = [(x, z) for x in (2, 3) for z in (0, 1)]
    assert any(stage.all_hold((x, 64, z), (x, 77, z), "spruce_log") for x, z in columns)


def test_swims_ashore_before_it_cuts_a_tree_on_the_bank(stage):
    pool(stage, (-3, 60, -3), (2, 63, 3))
    stage.fill((4, 64, 0), (4, 65, 0), "oak_log")
    stage.set(4, 66, 0, "oak_leaves")
    stage.give("stone_axe")
    stage.put(stage.alice, 1, 63, 0)
    job = stage.submit("obtain", item="oak_log")
    until(lambda: stage.holds(4, 64, 0, "air") or stage.holds(4, 65, 0, "air"))
    assert stage.position().y >= 64
    assert job.wait().success


def test_wastes_no_stone_on_a_snowy_slope(stage):
    for x in range(2, 8):
        stage.fill((x, 64, -4), (x, 62 + x, 4), "stone")
        stage.fill((x, 63 + x, -4), (x, 63 + x, 4), "snow[layers=3]")
    stage.fill((1, 64, -4), (1, 64, 4), "snow[layers=5]")
    stage.give("iron_pickaxe")
    stage.succeeds("obtain", item="cobblestone", count=9)
    assert stage.count("cobblestone") >= 9
    assert stage.fleet.state(stage.alice).tool_uses["iron_pickaxe"] >= 250 - 15


def test_stops_mining_when_nothing_arrives(stage):
    stage.fill((-6, 56, -6), (6, 63, 6), "stone")
    stage.give("golden_pickaxe", "diamond_pickaxe")
    stage.run("gamerule doTileDrops false")
    try:
        result = stage.do("obtain", item="cobblestone", count=9)
    finally:
        stage.run("gamerule doTileDrops true")
    assert (result.code, result.data["steps"]) == ("NOT_CONFIRMED", [])
    assert "gave only 0 cobblestone" in result.message


def test_a_deadline_leaves_only_what_was_done_in_the_steps(stage):
    stage.set(1, 64, 0, "iron_ore")
    stage.set(1, 64, 1, "iron_ore")
    stage.give("stone_pickaxe[damage=130]", "stick 2", "crafting_table", "furnace", "coal")
    stage.give("cobblestone 3")
    result = stage.submit("obtain", item="bucket", options={"timeout": 6}).wait(60)
    mined = [int(step.split()[1]) for step in result.data["steps"] if "raw_iron" in step]
    assert result.code == "DEADLINE"
    assert sum(mined) <= stage.count("raw_iron") <= 2


def test_smelts_in_several_furnaces_when_it_has_dug_the_stone_for_them(stage):
    stage.give("furnace 2", "raw_iron 2", "oak_log")
    result = stage.succeeds("obtain", item="iron_ingot", count=2)
    assert stage.count("iron_ingot") == 2
    assert len(result.data["furnaces"]) == 2


def test_does_without_a_furnace_that_later_ones_have_hidden(stage):
    # The open ground at the mouth of the tunnel is used first, and then the tunnel itself.
    stage.fill((-1, 64, -1), (1, 66, 1), "bedrock")
    stage.fill((0, 64, 0), (1, 65, 0), "air")
    stage.fill((2, 62, -2), (2, 63, 2), "air")
    stage.fill((2, 62, 0), (2, 63, 0), "bedrock")
    stage.set(2, 65, 0, "bedrock")
    stage.give("furnace 3", "raw_iron 3", "oak_log")
    result = stage.succeeds("obtain", item="iron_ingot", count=3)
    assert stage.count("iron_ingot") == 3
    assert stage.holds(2, 64, 0, "furnace")
    assert stage.at(2, 64, 0).model_dump() not in result.data["furnaces"]


@pytest.mark.practice_world
def test_a_forced_search_says_when_the_server_sends_no_buried_ore(stage):
    stage.give("diamond_pickaxe")
    result = stage.do("mine_by_type", blockType="diamond_ore", force=True)
    assert (result.code, result.data["anti_xray"]) == ("NO_BLOCK", "suspected")
    assert stage.inventory() == {"diamond_pickaxe": 1}


@pytest.mark.practice_world
@pytest.mark.slow
def test_a_forced_search_stops_tunnelling_to_fake_ore(tmp_path):
    world = {"view_distance": 3, "anti_xray": 2}
    with (
        StageFleet(tmp_path, bots=("alice",), world=world) as stage_fleet,
        stage_fleet.stage() as stage,
    ):
        stage.give("diamond_pickaxe", "diamond_shovel")
        result = stage.do("mine_by_type", blockType="diamond_ore", force=True)
        assert (result.code, result.data["anti_xray"]) == ("NO_BLOCK", "fake")
        assert "anti-xray" in result.message
        assert stage.count("cobblestone") < 30
