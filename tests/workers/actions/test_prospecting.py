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
