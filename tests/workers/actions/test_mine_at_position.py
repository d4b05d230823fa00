import pytest

from support.stage import PROTECTED_Z, until


def test_walks_to_the_block_and_collects_its_drop(stage):
    stage.give("iron_pickaxe")
    result = stage.succeeds("mine_at_position", position=stage.set(12, 64, 5, "iron_ore"))
    assert result.data == {"mined": 1, "collected": {"raw_iron": 1}}
    assert stage.holds(12, 64, 5, "air")
    assert stage.count("raw_iron") == 1


def test_comes_back_to_a_dig_from_which_it_was_carried_off(stage):
    stage.give("dirt", "wooden_pickaxe")
    job = stage.submit("mine_at_position", position=stage.set(2, 64, 0, "deepslate"))
    until(lambda: stage.number(stage.alice, "SelectedItemSlot") == 1)
    stage.tick(5)
    stage.put(stage.alice, -8, 64, 0)
    assert job.wait(240).success
    assert stage.count("cobbled_deepslate") == 1


def test_takes_the_tool_that_yields_the_drop_over_a_faster_one(stage):
    stage.give("golden_pickaxe", "dirt", "iron_pickaxe")
    stage.succeeds("mine_at_position", position=stage.set(2, 64, 0, "diamond_ore"))
    assert stage.count("diamond") == 1


def test_finds_a_tool_outside_the_hotbar(stage):
    stage.run(f"item replace entity {stage.alice} inventory.20 with stone_pickaxe")
    stage.succeeds("mine_at_position", position=stage.set(2, 64, 0, "stone"))
    assert stage.count("cobblestone") == 1


@pytest.mark.parametrize("air", ["air", "cave_air"])
def test_any_air_is_no_block(stage, air):
    result = stage.do("mine_at_position", position=stage.set(2, 64, 0, air))
    assert (result.status, result.code, result.data["mined"]) == ("failed", "NO_BLOCK", 0)


def test_leaves_the_drop_when_told_not_to_collect(stage):
    result = stage.succeeds("mine_at_position", position=stage.set(4, 64, 0, "dirt"), collect=False)
    assert result.data["collected"] == {}
    assert stage.how_many("item") == 1


def test_mines_a_place_again_each_time_it_refills(stage):
    stage.give("iron_pickaxe")
    job = stage.submit("mine_at_position", position=stage.set(2, 64, 0, "cobblestone"), count=3)
    until(lambda: job.result().data.get("mined") == 1)
    stage.set(2, 64, 0, "cobblestone")
    result = job.wait()
    assert (result.status, result.code, result.data["mined"]) == ("partial", "NO_BLOCK", 2)
    assert stage.count("cobblestone") == 2


def test_adventure_mode_is_a_refusal_by_the_server(stage):
    stage.run(f"gamemode adventure {stage.alice}")
    result = stage.do("mine_at_position", position=stage.set(2, 64, 0, "dirt"))
    assert (result.status, result.code) == ("failed", "DIG_ERROR")
    assert "server refused" in result.message
    assert stage.holds(2, 64, 0, "dirt")


def test_a_drop_at_full_reach_is_fetched(stage):
    stage.give("iron_pickaxe")
    stage.succeeds("mine_at_position", position=stage.set(4, 65, 1, "iron_ore"))
    assert stage.count("raw_iron") == 1


def test_a_drop_that_falls_into_a_deep_hole_is_reported_as_left(stage):
    stage.give("iron_pickaxe")
    stage.fill((2, 54, -1), (4, 63, 1), "obsidian")
    stage.fill((3, 55, 0), (3, 63, 0), "air")
    stage.fill((3, 64, -1), (4, 64, 1), "obsidian")
    # Below the rim, since a drop hops as it appears and could land on it.
    ore = stage.set(3, 62, 0, "iron_ore")
    stage.set(3, 64, 0, "air")
    stage.put(stage.alice, 2, 64, 0)
    result = stage.succeeds("mine_at_position", position=ore)
    assert stage.count("raw_iron") == 0
    assert result.data["left"] == [
        {"item": "raw_iron", "count": 1, "position": stage.at(3, 55, 0).model_dump()}
    ]
    assert str(stage.at(3, 55, 0)) in result.warnings[0]


def test_a_drop_in_a_shallow_hole_is_fetched(stage):
    stage.give("iron_pickaxe")
    stage.succeeds("mine_at_position", position=stage.set(3, 63, 0, "iron_ore"))
    assert stage.count("raw_iron") == 1


def test_a_full_inventory_refuses_before_the_block_is_lost(stage):
    stage.give("iron_pickaxe", f"stick {35 * 64}")
    result = stage.do("mine_at_position", position=stage.set(2, 64, 0, "iron_ore"))
    assert result.code == "INVENTORY_FULL"
    assert stage.holds(2, 64, 0, "iron_ore")


def test_a_block_in_plain_sight_but_too_high_is_unreachable(stage):
    result = stage.do("mine_at_position", position=stage.set(3, 75, 0, "dirt"))
    assert result.code == "UNREACHABLE"


def test_a_protected_region_holds_even_with_force(stage):
    result = stage.do("mine_at_position", position=stage.at(0, 63, PROTECTED_Z[0]), force=True)
    assert result.code == "PROTECTED"
    assert "garden" in result.message
    assert stage.holds(0, 63, PROTECTED_Z[0], "grass_block")


@pytest.mark.practice_world
def test_spawn_protection_is_a_refusal_by_the_server(stage):
    stage.run(f"tp {stage.alice} 0 64 0")
    result = stage.do("mine_at_position", x=2, y=63, z=0)
    assert (result.status, result.code, result.data["mined"]) == ("failed", "DIG_ERROR", 0)
    assert "server refused" in result.message
    assert "passed" in stage.run("execute if block 2 63 0 grass_block")


def test_a_block_that_turns_into_another_during_the_dig_is_not_counted(stage):
    stage.give("wooden_pickaxe")
    job = stage.submit("mine_at_position", position=stage.set(2, 64, 0, "obsidian"), force=True)
    until(lambda: job.result().status == "running")
    stage.tick(10)
    stage.set(2, 64, 0, "stone")
    assert job.wait().data == {"mined": 1, "collected": {"cobblestone": 1}}
