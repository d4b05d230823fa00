"""Walks over, under and through what is not a plain block."""

import pytest

from support.scenery import corridor
from support.stage import until


def is_unhurt(stage):
    return stage.number(stage.alice, "Health") == 20


def arrives(stage, cell, **options):
    stage.succeeds("move", position=stage.at(*cell), **options)
    assert stage.position().distance_to(stage.at(*cell).offset(-stage.at(0, 0, 0).x).foot) < 0.6


def test_finds_air_from_under_lily_pads(stage):
    stage.fill((2, 59, -4), (10, 63, 4), "water")
    stage.fill((5, 64, -1), (7, 64, 1), "lily_pad")
    stage.put(stage.alice, 6, 59, 0)
    until(lambda: stage.number(stage.alice, "Air") < 250)
    until(lambda: stage.number(stage.alice, "Air") == 300)
    assert is_unhurt(stage)


def test_climbs_out_of_a_pond_on_every_side(stage):
    stage.fill((2, 59, -4), (10, 63, 4), "water")
    for shore in ((0, 64, 0), (12, 64, 0), (6, 64, -6), (6, 64, 6)):
        stage.put(stage.alice, 6, 63, 0)
        arrives(stage, shore)


def test_walks_round_snow_at_head_height(stage):
    stage.fill((3, 65, -5), (3, 65, 5), "snow[layers=2]")
    arrives(stage, (6, 64, 0))


def test_climbs_a_ladder_through_an_open_trapdoor(stage):
    stage.fill((4, 64, -1), (6, 68, 1), "stone")
    stage.fill((3, 64, 0), (3, 67, 0), "ladder[facing=west]")
    stage.set(3, 68, 0, "oak_trapdoor[facing=west,half=top,open=true]")
    arrives(stage, (5, 69, 0))


def test_opens_a_hatch_from_above_and_from_below_and_closes_it(stage):
    stage.fill((3, 58, 0), (6, 59, 0), "air")
    stage.fill((3, 58, 0), (3, 62, 0), "ladder[facing=east]")
    hatch = "oak_trapdoor[facing=east,half=top,open=false]"
    stage.set(3, 63, 0, hatch)
    for end in ((6, 58, 0), (0, 64, 0)):
        arrives(stage, end)
        assert stage.holds(3, 63, 0, hatch)


@pytest.mark.parametrize("middle", ["air", "sweet_berry_bush[age=2]"])
def test_walks_out_of_berry_bushes(stage, middle):
    stage.fill((-1, 64, -1), (1, 64, 1), "sweet_berry_bush[age=2]")
    stage.set(0, 64, 0, middle)
    arrives(stage, (5, 64, 0))


def test_dives_to_a_chest(stage):
    stage.fill((2, 57, -2), (6, 63, 2), "water")
    chest = stage.chest(4, 57, 0, "diamond 3", block="chest[waterlogged=true]")
    take = {"action_type": "take_items", "item": "diamond", "count": 3}
    stage.succeeds("use_chest", position=chest, operations=[take])
    assert stage.count("diamond") == 3


def test_swims_through_a_flooded_passage_as_far_as_its_air_allows(stage):
    corridor(stage, 32, depth=3)
    stage.fill((1, 61, 0), (15, 63, 0), "water")
    stage.fill((2, 63, 0), (14, 66, 0), "bedrock")
    arrives(stage, (16, 64, 0))
    assert is_unhurt(stage)
    stage.fill((0, 61, 0), (32, 66, 0), "bedrock")
    stage.fill((0, 61, 0), (32, 62, 0), "water")
    for x in (0, 32):
        stage.set(x, 63, 0, "water")
        stage.fill((x, 64, 0), (x, 66, 0), "air")
    stage.put(stage.alice, 0, 63, 0)
    assert stage.do("move", position=stage.at(32, 63, 0)).code == "UNREACHABLE"


def test_enters_a_doorway_from_a_dirt_path(stage):
    stage.fill((3, 63, -2), (7, 67, 2), "oak_planks hollow")
    stage.fill((3, 64, 0), (3, 65, 0), "air")
    stage.fill((0, 63, -1), (2, 63, 1), "dirt_path")
    arrives(stage, (5, 64, 0))


def test_hugs_walls_on_a_slope_without_being_put_back(stage):
    for step in range(5):
        stage.fill((-2 - step, 64, -2), (-2 - step, 64 + step, 2), "stone")
    arrives(stage, (-6, 69, 0))


@pytest.mark.parametrize("width", [1, 2])
def test_jumps_a_gap_where_a_miss_does_no_harm(stage, width):
    corridor(stage, 8, depth=3)
    stage.fill((3, 61, 0), (2 + width, 63, 0), "air")
    arrives(stage, (7, 64, 0))
    assert is_unhurt(stage)


@pytest.mark.parametrize(("depth", "bottom"), [(8, "air"), (2, "lava")])
def test_bridges_a_dangerous_gap_only_when_asked(stage, depth, bottom):
    corridor(stage, 8, depth=depth)
    stage.fill((3, 64 - depth, 0), (4, 63, 0), "air")
    stage.fill((3, 64 - depth, 0), (4, 64 - depth, 0), bottom)
    stage.give("cobblestone 5", "diamond_block 5")
    assert stage.do("move", position=stage.at(7, 64, 0)).code == "UNREACHABLE"
    arrives(stage, (7, 64, 0), build=True)
    assert stage.count("cobblestone") < 5
    assert stage.count("diamond_block") == 5
    assert is_unhurt(stage)


def test_pillars_up_a_tower(stage):
    stage.fill((3, 64, -1), (5, 68, 1), "bedrock")
    stage.give("dirt 6")
    arrives(stage, (4, 69, 0), build=True)
    assert stage.count("dirt") == 2


def test_builds_nothing_in_a_protected_region(stage):
    stage.fill((0, 64, 22), (0, 68, 22), "bedrock")
    stage.give("dirt 4")
    stage.put(stage.alice, 0, 64, 21)
    assert stage.do("move", position=stage.at(0, 69, 22), build=True).code == "UNREACHABLE"
    assert stage.count("dirt") == 4


def test_does_not_drop_onto_farmland(stage):
    corridor(stage, 6, depth=1)
    stage.fill((0, 64, 0), (2, 64, 0), "stone")
    stage.fill((3, 63, 0), (4, 63, 0), "farmland[moisture=7]")
    stage.put(stage.alice, 0, 65, 0)
    assert stage.do("move", position=stage.at(6, 64, 0)).code == "UNREACHABLE"
    stage.set(2, 64, 0, "air")
    arrives(stage, (6, 64, 0))


def test_does_not_jump_with_lava_overhead(stage):
    corridor(stage, 6, depth=1)
    stage.fill((2, 64, 0), (6, 64, 0), "stone")
    stage.run("tick freeze")
    try:
        stage.set(1, 67, 0, "lava")
        result = stage.fleet.submit(
            stage.alice, {"action_type": "move", "position": stage.at(5, 65, 0)}
        )
        assert result.wait(60).code == "UNREACHABLE"
    finally:
        stage.set(1, 67, 0, "bedrock")
        stage.run("tick unfreeze")


def test_keeps_to_a_winding_ledge_of_ice(stage):
    for first, last in (((0, 0), (6, 0)), ((6, 0), (6, 4)), ((6, 4), (1, 4))):
        stage.fill((first[0], 70, first[1]), (last[0], 70, last[1]), "packed_ice")
    stage.put(stage.alice, 0, 71, 0)
    arrives(stage, (1, 71, 4))


def test_keeps_the_floor_of_the_place_that_it_digs_to(stage):
    stage.fill((16, 69, -6), (28, 85, 6), "air")
    stage.fill((16, 60, -6), (28, 68, 6), "dirt")
    stage.fill((23, 63, -2), (26, 68, 2), "air")
    stage.put(stage.alice, 25, 63, 0)
    stage.give("iron_shovel")
    arrives(stage, (20, 69, 0), dig=True)


def test_without_y_it_goes_to_the_ground_there(stage):
    stage.fill((3, 64, -2), (9, 64, 2), "dirt")
    stage.fill((4, 65, -2), (9, 65, 2), "dirt")
    stage.fill((4, 69, -2), (9, 69, 2), "oak_leaves[persistent=true]")
    stage.succeeds("move", x=stage.at(6, 0, 0).x, z=0)
    assert stage.position().block.xyz == (6, 66, 0)


def test_without_y_it_goes_under_a_roof_but_over_a_bridge(stage):
    stage.fill((4, 67, -2), (9, 67, 2), "oak_planks")
    stage.succeeds("move", x=stage.at(6, 0, 0).x, z=0)
    assert stage.position().block.xyz == (6, 64, 0)
    for step in range(3):
        stage.fill((1 + step, 64, 2), (1 + step, 64 + step, 2), "oak_planks")
    stage.succeeds("move", x=stage.at(6, 0, 0).x, z=0)
    assert stage.position().block.xyz == (6, 68, 0)
