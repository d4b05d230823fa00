"""Quarries."""

import pytest

from support.scenery import tree


def quarry(stage, first, last):
    return [stage.at(*first), stage.at(*last)]


def test_a_team_clears_a_pit_stores_the_spoil_and_walks_out(stage):
    stage.fill((0, 56, -6), (10, 63, 4), "stone")
    stage.enter(stage.bob, 0, 64, 2)
    chest = stage.chest(-3, 64, 0, "iron_pickaxe", "iron_pickaxe")
    stage.succeeds("add_storage", corners=[chest, chest])
    stage.give("iron_pickaxe[damage=245]")
    action = {"action_type": "clear_area", "corners": quarry(stage, (3, 63, -2), (6, 60, 1))}
    with stage.in_lockstep():
        results = [job.wait() for job in stage.fleet.submit_team(stage.bots, action)]
    assert all(result.success for result in results), results
    assert stage.all_hold((3, 60, -2), (6, 63, 1), "air")
    shares = [result.data["mined"] for result in results]
    assert sum(shares) == 64 and min(shares) > 10
    assert stage.contents(chest)["cobblestone"] >= 64
    stage.put(stage.alice, 5, 60, 0)
    stage.succeeds("move", position=stage.at(-2, 64, 0))
    assert stage.succeeds(**action).data["mined"] == 0


def test_it_leaves_what_others_built_unless_forced(stage):
    stage.give("iron_axe", "iron_shovel", "iron_pickaxe", "cobblestone")
    stage.fill((3, 64, 0), (4, 64, 1), "dirt")
    stage.set(3, 65, 0, "oak_planks")
    stage.succeeds("place_block", block="cobblestone", position=stage.at(4, 65, 1))
    corners = quarry(stage, (3, 64, 0), (4, 65, 1))
    result = stage.do("clear_area", corners=corners)
    assert (result.status, result.code) == ("partial", "PROTECTED")
    assert (result.data["remaining"], result.data["kept"]) == (1, {"oak_planks": 1})
    stage.succeeds("clear_area", corners=corners, force=True)
    assert stage.all_hold((3, 64, 0), (4, 65, 1), "air")


def test_a_protected_region_is_checked_before_any_work(stage):
    result = stage.do("clear_area", corners=quarry(stage, (0, 63, 2), (2, 63, 20)), force=True)
    assert (result.status, result.code) == ("failed", "PROTECTED")
    assert stage.holds(0, 63, 2, "grass_block")


@pytest.mark.long
def test_it_seals_water_and_lava(stage):
    stage.give("diamond_pickaxe", "cobblestone 32")
    stage.fill((0, 56, -6), (10, 63, 4), "stone")
    stage.fill((6, 61, -1), (8, 62, 0), "water")
    stage.set(4, 62, 2, "lava")
    stage.succeeds("clear_area", corners=quarry(stage, (3, 63, -2), (6, 61, 1)))
    stage.tick(40)
    assert stage.all_hold((3, 61, -2), (6, 63, 1), "air")
    assert stage.number(stage.alice, "Health") == 20


@pytest.mark.long
def test_it_fells_a_tree_that_stands_in_the_area(stage):
    stage.give("diamond_axe", "diamond_hoe", "diamond_shovel", "dirt 16")
    tree(stage, 5, 0, height=7)
    stage.succeeds("clear_area", corners=quarry(stage, (3, 64, -2), (7, 72, 2)))
    assert "No blocks" in stage.run("fill ~0 64 ~-6 ~12 72 ~6 air replace dirt")
    assert stage.all_hold((3, 64, -2), (7, 71, 2), "air")


@pytest.mark.long
def test_a_quarry_of_864_blocks_is_one_command(stage):
    stage.fill((0, 55, -10), (19, 63, 9), "stone")
    stage.enter(stage.bob, 0, 64, 2)
    chest = stage.chest(-3, 64, 0, *["iron_pickaxe"] * 6)
    stage.succeeds("add_storage", corners=[chest, chest])
    action = {"action_type": "clear_area", "corners": quarry(stage, (4, 63, -6), (15, 58, 5))}
    with stage.in_lockstep():
        results = [job.wait() for job in stage.fleet.submit_team(stage.bots, action)]
    assert all(result.success for result in results), results
    assert "No blocks" in stage.run("fill ~4 58 ~-6 ~15 63 ~5 air replace stone")
    assert stage.contents(chest)["cobblestone"] >= 864
