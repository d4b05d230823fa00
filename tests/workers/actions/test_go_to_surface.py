"""A bot gets out of any hole that a player with the same inventory could."""

import pytest


def pit(stage, wall, depth, radius=0, floor=None):
    """Open to the sky, with the bot at its bottom."""
    bottom, outer = 64 - depth, radius + 6
    stage.fill((-outer, bottom - 2, -outer), (outer, 63, outer), wall)
    stage.fill((-radius, bottom, -radius), (radius, 63, radius), "air")
    if floor:
        stage.fill((-radius, bottom - 1, -radius), (radius, bottom - 1, radius), floor)
    stage.put(stage.alice, 0, bottom, 0)


def gets_out(stage, **options):
    stage.succeeds("go_to_surface", **options)
    assert stage.position().y >= 63
    assert stage.number(stage.alice, "Health") == 20
    stage.succeeds("move", position=stage.at(10, 64, 10))


@pytest.mark.parametrize(
    ("wall", "depth", "items"),
    [
        ("dirt", 3, []),
        ("sand", 4, ["iron_shovel"]),
        ("stone", 2, []),
        ("cobblestone", 4, ["iron_pickaxe"]),
        ("bedrock", 5, ["dirt 5"]),
        ("bedrock", 4, ["oak_planks 2", "white_wool 2"]),
    ],
)
def test_out_of_a_shaft(stage, wall, depth, items):
    pit(stage, wall, depth)
    stage.give(*items)
    gets_out(stage)


def test_digs_the_floor_for_blocks_to_stand_on(stage):
    pit(stage, "bedrock", 3, radius=1, floor="dirt")
    gets_out(stage)


def test_out_of_a_sealed_cave_past_gravel_water_and_lava(stage):
    stage.fill((-2, 50, -2), (2, 52, 2), "air")
    stage.fill((-1, 55, -1), (1, 55, 1), "lava")
    stage.fill((2, 54, -3), (4, 56, 3), "gravel")
    stage.fill((-4, 57, -3), (-2, 57, 3), "water")
    stage.put(stage.alice, 0, 50, 0)
    stage.give("iron_pickaxe")
    assert stage.succeeds("observe").data["underground"]
    gets_out(stage)
    assert not stage.succeeds("observe").data["underground"]


def test_takes_the_stairs_and_breaks_nothing(stage):
    for step in range(6):
        stage.fill((step, 58 + step, 0), (step, 60 + step, 0), "air")
    stage.put(stage.alice, 0, 58, 0)
    stage.give("iron_pickaxe")
    gets_out(stage)
    assert stage.inventory() == {"iron_pickaxe": 1}


def test_on_the_surface_it_stays(stage):
    stage.succeeds("go_to_surface")
    assert stage.position().block.xyz == (0, 64, 0)


def test_breaks_out_of_somebodys_cellar_only_with_force(stage):
    stage.fill((-2, 59, -2), (2, 62, 2), "oak_planks hollow")
    stage.put(stage.alice, 0, 60, 0)
    stage.give("diamond_axe", "diamond_shovel")
    result = stage.do("go_to_surface")
    assert result.code == "UNREACHABLE"
    assert "force" in result.suggestion
    assert stage.count("oak_planks") == 0
    gets_out(stage, force=True)


@pytest.mark.parametrize(
    ("action", "parameters"),
    [
        ("mine_in_direction", {"direction": "up", "count": 4}),
        ("move", {"dig": True}),
        ("move", {"build": True}),
        ("go_to_surface", {}),
    ],
)
def test_out_of_a_shaft_with_water_at_its_bottom(stage, action, parameters):
    stage.fill((4, 60, 0), (4, 63, 0), "air")
    stage.set(4, 60, 0, "water")
    stage.put(stage.alice, 4, 60, 0)
    stage.give("dirt 16", "iron_pickaxe")
    goal = {"position": stage.at(0, 64, 0)} if action == "move" else {}
    stage.succeeds(action, **parameters, **goal)
    assert stage.position().y >= 63


def test_out_of_a_well_with_only_a_pickaxe(stage):
    pit(stage, "stone", 8)
    stage.fill((0, 56, 0), (0, 60, 0), "water")
    stage.put(stage.alice, 0, 60, 0)
    stage.give("diamond_pickaxe")
    gets_out(stage)
