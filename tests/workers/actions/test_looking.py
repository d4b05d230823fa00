import pytest

from minefleet import BadInput


def test_look_shows_heights_and_blocks_but_nothing_that_is_buried(stage):
    stage.fill((2, 64, -1), (2, 65, -1), "stone")
    stage.set(-2, 63, 1, "water")
    chest = stage.chest(1, 64, 1)
    stage.set(0, 61, 0, "diamond_ore")
    lines = stage.succeeds("look", radius=2).data["lines"]
    assert lines[2:5] == ["z=-1: 64 64 64 64 66", "z=0: 64 64 64 64 64", "z=1: ~ 64 64 64* 64"]
    assert lines[-1].startswith(f"Blocks: chest at {chest}; water")
    assert "diamond" not in str(lines)


def test_look_between_corners_gives_layers_as_a_blueprint_has_them(stage):
    stage.set(3, 64, 0, "oak_stairs[facing=east]")
    stage.set(4, 62, 0, "gold_ore")
    key, *layers = stage.succeeds("look", corners=[stage.at(3, 62, 0), stage.at(4, 64, 1)]).data[
        "lines"
    ]
    assert key.endswith("# grass_block, a oak_stairs[half=bottom,facing=east]")
    assert layers == ["y=62: ?? ??", "y=63: ?# ##", "y=64: a. .."]
    with pytest.raises(BadInput, match="one part at a time"):
        stage.submit("look", corners=[stage.at(0, 0, 0), stage.at(40, 0, 0)])


def test_recipe_gives_the_plan_and_what_is_missing_and_does_nothing(stage):
    stage.give("oak_planks 2")
    result = stage.succeeds("recipe", item="stick")
    assert result.data == {"lines": ["craft 4 stick from 2 oak_planks"], "missing": {}}
    assert stage.succeeds("recipe", item="furnace").data["missing"]["cobblestone"] == 8
    assert stage.do("recipe", item="elytra").code == "NO_RECIPE"
    assert stage.inventory() == {"oak_planks": 2}


def test_a_living_tree_stays_one_when_the_fleet_builds_against_it(stage):
    stage.fill((3, 64, 0), (3, 66, 0), "oak_log")
    stage.set(3, 67, 0, "oak_leaves[distance=1,persistent=false]")
    stage.give("oak_planks")
    stage.succeeds("place_block", block="oak_planks", position=stage.at(3, 64, 1))
    stage.succeeds("mine_by_type", blockType="oak_log")
    assert stage.count("oak_log") == 1
