"""Buildings and fills."""

import json
from itertools import product

import pytest

from support.scenery import tree
from support.stage import until

HUT = {
    "palette": {
        "#": "oak_planks",
        "L": "oak_log[axis=x]",
        "D": "oak_door[facing=north,hinge=right]",
        "s": "oak_stairs[facing=south,half=top]",
        "t": "torch[facing=south]",
        "*": "lantern[hanging=true]",
    },
    "layers": [
        ["####", "#..#", "#..#", "#D##"],
        ["####", "#t.#", "#..#", "#.##"],
        ["####", "#.*#", "#..#", "#LL#"],
        ["ssss", "####", "####", "####"],
    ],
}
HUT_ITEMS = ("oak_planks 44", "oak_log 2", "oak_door", "oak_stairs 4", "torch", "lantern")


def has_no(stage, block, top=84):
    return "No blocks" in stage.run(f"fill ~-8 64 ~-10 ~20 {top} ~16 air replace {block}")


def as_team(stage, **action):
    with stage.in_lockstep():
        results = [job.wait(240) for job in stage.fleet.submit_team(stage.bots, action)]
    assert all(result.success for result in results), results
    return results


def test_a_turned_hut_gets_every_state_and_the_site_is_cleared(stage):
    stage.give(*HUT_ITEMS, "dirt 16", "iron_shovel", "iron_pickaxe")
    stage.set(5, 64, 2, "stone")
    stage.set(4, 64, 0, "poppy")
    action = {"blueprint": HUT, "position": stage.at(4, 64, 0), "rotation": 90, "gather": False}
    data = stage.succeeds("build", **action).data
    assert (data["placed"], data["remaining"], data["scaffolding"]) == (53, 0, 0)
    assert stage.holds(4, 64, 1, "oak_door[facing=east,hinge=right,half=lower]")
    assert stage.all_hold((4, 66, 1), (4, 66, 2), "oak_log[axis=z]")
    assert stage.all_hold((7, 67, 0), (7, 67, 3), "oak_stairs[facing=west,half=top]")
    assert stage.holds(6, 65, 1, "wall_torch[facing=west]")
    assert stage.holds(6, 66, 2, "lantern[hanging=true]")
    assert stage.holds(5, 64, 2, "air") and has_no(stage, "dirt")
    assert stage.succeeds("build", **action).data["placed"] == 0


def test_a_team_builds_a_tower_from_storage_and_comes_down_unhurt(stage):
    stage.enter(stage.bob, 0, 64, 3)
    stock = ("bricks 64", "dirt 64", "diamond_shovel", "diamond_shovel")
    chest = stage.chest(0, 64, 6, *stock)
    stage.succeeds("add_storage", corners=[chest, chest])
    corners = [stage.at(5, 64, 0), stage.at(6, 71, 3)]
    results = as_team(stage, action_type="fill_area", corners=corners, block="bricks")
    assert min(result.data["placed"] for result in results) > 16
    assert stage.all_hold((5, 64, 0), (6, 71, 3), "bricks") and has_no(stage, "dirt")
    for bot in stage.bots:
        assert (stage.position(bot).y, stage.number(bot, "Health")) == (64, 20)


def test_a_bot_hands_half_of_its_blocks_to_a_teammate_with_none(stage):
    stage.enter(stage.bob, 0, 64, 2)
    stage.give("bricks 100")
    corners = [stage.at(3, 64, -4), stage.at(12, 64, 5)]
    results = as_team(stage, action_type="fill_area", corners=corners, block="bricks")
    assert results[1].data["placed"] > 12
    assert stage.all_hold((3, 64, -4), (12, 64, 5), "bricks")


def test_a_closed_box_shuts_in_neither_its_builder_nor_a_bystander(stage):
    stage.give("glass 56", "dirt 8")
    stage.enter(stage.bob, 1, 65, 1)
    stage.fill((-1, 64, -1), (2, 64, 2), "glass")
    stage.put(stage.alice, 0, 65, 0)
    stage.put(stage.bob, 1, 65, 1)
    box = {"corners": [stage.at(-1, 64, -1), stage.at(2, 67, 2)], "block": "glass", "hollow": True}
    result = stage.do("fill_area", **box)
    assert result.data["remaining"] == 1 and stage.bob in result.message
    assert stage.holds(1, 67, 1, "air")
    stage.put(stage.bob, 8, 64, 8)
    stage.succeeds("fill_area", **box)
    assert stage.all_hold((-1, 67, -1), (2, 67, 2), "glass")
    assert stage.all_hold((0, 65, 0), (1, 66, 1), "air") and stage.position().y == 64


def test_what_is_missing_foreign_or_unplaceable_is_reported(stage):
    stage.give("spruce_planks 2")
    stage.set(7, 64, 0, "gold_block")
    row = {"palette": {"#": "oak_planks", "b": "bedrock"}, "layers": [["###b#"]]}
    action = {"blueprint": row, "position": stage.at(3, 64, 0), "gather": False}
    result = stage.do("build", **action, substitutes={"oak": "spruce"})
    assert (result.status, result.code) == ("partial", "MISSING_ITEMS")
    assert (result.data["remaining"], result.data["wrong"]) == (2, 1)
    assert result.data["missing"] == {"spruce_planks": 2}
    assert result.data["unplaceable"] == {"bedrock": 1}
    assert stage.holds(7, 64, 0, "gold_block")


def test_a_fill_replaces_terrain_only_when_asked_and_never_in_a_protected_region(stage):
    stage.give("bricks 2", "iron_shovel")
    floor = {"corners": [stage.at(3, 63, 0), stage.at(3, 64, 0)], "block": "bricks"}
    assert stage.succeeds("fill_area", **floor).data["placed"] == 1
    assert stage.holds(3, 63, 0, "grass_block")
    stage.succeeds("fill_area", **floor, replace=True)
    assert stage.holds(3, 63, 0, "bricks")
    result = stage.do("fill_area", corners=[stage.at(0, 64, 2), stage.at(0, 64, 20)], block="dirt")
    assert (result.status, result.code) == ("failed", "PROTECTED")


def test_a_bot_goes_on_from_the_top_of_a_build_that_was_cancelled(stage):
    stage.give("bricks 40", "dirt 32", "diamond_shovel")
    tower = {"corners": [stage.at(4, 64, 0), stage.at(5, 73, 1)], "block": "bricks"}
    # The deadline stops the job at the same tick on any machine.
    with stage.in_lockstep():
        stopped = stage.submit("fill_area", options={"timeout": 14}, **tower).wait(240)
    assert stopped.status == "timed_out" and stage.position().y > 67
    stage.succeeds("fill_area", **tower)
    assert stage.all_hold((4, 64, 0), (5, 73, 1), "bricks") and has_no(stage, "dirt")
    assert (stage.position().y, stage.number(stage.alice, "Health")) == (64, 20)


def test_a_bot_walks_clear_of_a_long_site_to_set_up_its_crafting_table(stage):
    for z in (-3, 3):
        stage.fill((-12, 64, z), (12, 66, z), "bedrock")
    stage.give("oak_planks 12")
    row = {"palette": {"c": "chest"}, "layers": [["........c...."]]}
    stage.succeeds("build", blueprint=row, position=stage.at(-6, 64, 0))
    assert stage.holds(2, 64, 0, "chest")


@pytest.mark.long
def test_it_gathers_its_materials_fells_a_tree_on_the_site_and_waters_a_field(stage, tmp_path):
    for x, z in ((5, 1), *product((-8, -14), (0, 8))):
        tree(stage, x, z)
    stage.give("iron_axe", "water_bucket", "wheat_seeds")
    palette = {"#": "oak_planks", "f": "farmland", "~": "water", "w": "wheat", "c": "chest"}
    layers = [["#####", "#f~##", "#####"], ["..c..", ".w...", "....."], *[["....."] * 3] * 5]
    (file := tmp_path / "plot.json").write_text(json.dumps({"palette": palette, "layers": layers}))
    stage.fleet.add_blueprint(file, replace=True)
    stage.succeeds("build", blueprint="PLOT", position=stage.at(3, 63, 0))
    assert stage.holds(4, 64, 1, "wheat") and stage.holds(5, 63, 1, "water")
    assert stage.holds(5, 64, 0, "chest") and stage.all_hold((3, 65, 0), (7, 69, 2), "air")


@pytest.mark.long
def test_a_platform_floats_where_nothing_holds_it(stage):
    stage.give("bricks 9", "dirt 24")
    stage.succeeds("fill_area", corners=[stage.at(4, 72, 0), stage.at(6, 72, 2)], block="bricks")
    assert stage.all_hold((4, 72, 0), (6, 72, 2), "bricks") and has_no(stage, "dirt")
    until(lambda: stage.position().y == 64)
