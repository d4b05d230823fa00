"""`obtain` underground: a bot that digs down must be able to come back."""

from support.scenery import tree


def test_a_tunnel_does_not_undercut_the_stairs_home(stage):
    steps = [(x, 56 + x) for x in range(1, 8)]
    for x, feet in [(0, 56), *steps]:
        stage.fill((x, feet, 0), (x, feet + 2, 0), "air")
    stage.fill((-12, 50, -12), (12, 51, 12), "granite")
    stage.give("diamond_pickaxe")
    stage.put(stage.alice, 0, 56, 0)
    stage.succeeds("obtain", item="granite")
    assert not any(stage.holds(x, feet - 1, 0, "air") for x, feet in steps)
    stage.succeeds("move", position=stage.at(10, 64, 0))
    assert stage.position().y == 64


def test_a_worn_pickaxe_is_not_taken_down_without_wood_for_the_next(stage):
    tree(stage, 4, 4)
    stage.fill((-20, 55, -20), (20, 56, 20), "granite")
    stage.give("iron_pickaxe[damage=247]", "cobblestone 3")
    stage.succeeds("obtain", item="granite")
    assert stage.count("granite") >= 1
    assert stage.count("iron_pickaxe") == stage.count("stone_pickaxe") == 1


def test_a_bot_without_a_pickaxe_digs_its_way_out_by_hand(stage):
    tree(stage, 8, 8)
    stage.fill((0, 58, 0), (0, 59, 0), "air")
    stage.put(stage.alice, 0, 58, 0)
    stage.succeeds("obtain", item="oak_log")
    assert stage.count("oak_log") >= 1


def test_a_bot_in_an_open_pit_gets_out_to_look_for_trees(stage):
    tree(stage, 8, 8)
    stage.fill((0, 57, 0), (2, 63, 0), "air")
    stage.give("diamond_pickaxe", "diamond_axe", "dirt 16")
    stage.put(stage.alice, 0, 57, 0)
    stage.succeeds("obtain", item="oak_log")
    assert stage.count("oak_log") >= 1


def test_a_search_that_cannot_set_out_is_not_called_a_search(stage):
    stage.fill((-1, 63, -1), (3, 66, 1), "bedrock")
    stage.fill((0, 64, 0), (2, 65, 0), "air")
    result = stage.do("obtain", item="oak_log")
    assert (result.code, result.data["steps"]) == ("UNREACHABLE", [])
    assert "cannot move away" in result.message


def test_takes_ore_that_it_sees_across_a_wall_and_not_nearer_ore_that_is_out_of_sight(stage):
    stage.give("diamond_pickaxe")
    stage.fill((-4, 64, -2), (-4, 67, 2), "stone")
    stage.set(-5, 64, 0, "iron_ore")
    stage.fill((6, 63, -2), (14, 67, 2), "stone")
    stage.fill((6, 65, 0), (12, 65, 0), "air")
    stage.set(13, 65, 0, "iron_ore")
    stage.succeeds("obtain", item="raw_iron")
    assert stage.count("raw_iron") == 1
    assert stage.holds(-5, 64, 0, "iron_ore")
    assert not stage.holds(13, 65, 0, "iron_ore")


def test_goes_back_for_ore_that_it_passed_on_the_way_to_a_tree(stage):
    stage.fill((7, 64, 3), (9, 66, 7), "bedrock")
    stage.fill((8, 64, 3), (8, 65, 5), "air")
    stage.set(8, 64, 6, "coal_ore")
    tree(stage, 20, 0, height=4)
    stage.give("diamond_axe", "diamond_pickaxe")
    stage.succeeds("obtain", item="torch")
    assert stage.count("torch") == 4
    assert stage.holds(8, 64, 6, "air")


def test_digs_round_a_vein_that_goes_on_diagonally(stage):
    stage.fill((2, 64, -3), (6, 67, 3), "stone")
    stage.set(2, 65, 0, "iron_ore")
    stage.set(3, 65, 1, "iron_ore")
    stage.give("diamond_pickaxe")
    stage.succeeds("obtain", item="raw_iron", count=2)
    assert stage.count("raw_iron") == 2


def test_follows_a_cave_round_its_bend_rather_than_dig(stage):
    stage.fill((1, 50, -3), (16, 63, 14), "stone")
    for x in range(1, 11):
        stage.fill((x, 64 - x, -1), (x, min(63, 69 - x), 1), "air")
    stage.fill((11, 54, -1), (13, 58, 11), "air")
    stage.set(12, 54, 12, "iron_ore")
    stage.give("diamond_pickaxe")
    stage.succeeds("obtain", item="raw_iron")
    assert stage.count("raw_iron") == 1
    assert stage.count("cobblestone") < 10, "stairs to that depth would be 30 blocks"
