"""Drops that the bot cannot simply walk up to."""

import pytest


@pytest.mark.parametrize(
    ("floor", "roof"),
    [
        pytest.param("snow[layers=5]", "stone", id="snow under a roof"),
        pytest.param("air", "snow_block", id="a roof of snow"),
        pytest.param("air", "oak_leaves[persistent=true]", id="leaves"),
        pytest.param("air", "stone", id="a gap one high"),
    ],
)
def test_clears_the_way_to_a_drop(stage, floor, roof):
    """The ore is mined through a slit at the height of the eyes, or along the ground."""
    stage.give("iron_pickaxe")
    stage.fill((2, 64, -3), (8, 68, 3), "obsidian")
    height = 64 if floor == "air" else 65
    stage.fill((2, 64, 0), (4, 64, 0), floor)
    stage.fill((2, 65, 0), (4, 66, 0), "air")
    stage.fill((2, height + 1, 0), (4, 67, 0), roof)
    stage.set(5, 64, 0, "air")
    ore = stage.set(4, height, 0, "iron_ore")
    result = stage.succeeds("mine_at_position", position=ore)
    assert "left" not in result.data
    assert stage.count("raw_iron") == 1
