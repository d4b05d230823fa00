"""Each check refuses, allows its near miss, and gives way to force."""

import pytest


def lava_behind(stage):
    stage.fill((3, 64, -1), (5, 65, 1), "stone")
    stage.set(4, 64, 0, "lava")
    return 3, 64, 0


def water_behind(stage):
    stage.fill((3, 64, -1), (5, 65, 1), "stone")
    stage.set(4, 64, 0, "water")
    return 3, 64, 0


def water_below_the_bot(stage):
    stage.set(4, 63, 0, "water")
    return 3, 63, 0


def under(block):
    def arrange(stage):
        stage.set(3, 64, 0, "stone")
        stage.set(3, 65, 0, block)
        return 3, 64, 0

    arrange.__name__ = f"under_{block}"
    return arrange


def lone(block):
    def arrange(stage):
        stage.set(3, 64, 0, block)
        return 3, 64, 0

    arrange.__name__ = block
    return arrange


def buried(stage):
    stage.fill((3, 64, -2), (7, 67, 2), "stone")
    stage.set(5, 65, 0, "coal_ore")
    return 5, 65, 0


def round_the_back(stage):
    stage.fill((3, 64, -2), (5, 67, 2), "stone")
    stage.set(5, 65, 0, "coal_ore")
    return 5, 65, 0


def underfoot(fall, bottom="stone"):
    def arrange(stage):
        stage.fill((0, 64 - fall, 0), (0, 62, 0), "air")
        stage.set(0, 63 - fall, 0, bottom)
        return 0, 63, 0

    arrange.__name__ = f"{fall}_above_{bottom}"
    return arrange


def mine(stage, arrange, **options):
    stage.give("stone_pickaxe")
    cell = arrange(stage)
    return cell, stage.do("mine_at_position", position=stage.at(*cell), **options)


@pytest.mark.parametrize(
    ("arrange", "check", "advice"),
    [
        (lava_behind, "fluid", "Replace the lava"),
        (water_behind, "fluid", "Replace the water"),
        (lone("bedrock"), "unbreakable", "Go around"),
        (under("gravel"), "falling", "Mine the gravel"),
        (under("lime_concrete_powder"), "falling", "Mine the lime_concrete_powder"),
        (lone("diamond_ore"), "tool", "iron_pickaxe"),
        (buried, "visibility", "force"),
        (underfoot(4), "drop", "Step off"),
        (underfoot(2, "lava"), "drop", "Step off"),
    ],
)
def test_a_check_refuses_with_a_suggestion(stage, arrange, check, advice):
    cell, result = mine(stage, arrange)
    assert (result.status, result.code) == ("failed", "SAFETY_CHECK_FAILED"), result
    assert result.data["check"] == check
    assert advice in result.suggestion
    assert not stage.holds(*cell, "air")


@pytest.mark.parametrize(
    "arrange",
    [
        water_below_the_bot,
        lone("cobblestone"),
        under("sandstone"),
        under("soul_sand"),
        lone("oak_log"),
        round_the_back,
        underfoot(3),
    ],
)
def test_a_near_miss_is_allowed(stage, arrange):
    cell, result = mine(stage, arrange)
    assert result.success, result
    assert stage.holds(*cell, "air") or stage.holds(*cell, "water")
    assert stage.number(stage.alice, "Health") == 20


@pytest.mark.parametrize(
    ("arrange", "block"),
    [
        (water_behind, "stone"),
        (under("gravel"), "stone"),
        (lone("gold_ore"), "gold_ore"),
        (buried, "coal_ore"),
        (underfoot(4), "grass_block"),
    ],
)
def test_force_skips_the_check_and_warns(stage, arrange, block):
    cell, result = mine(stage, arrange, force=True)
    assert result.success, result
    assert "force" in result.warnings[0]
    assert not stage.holds(*cell, block)


@pytest.mark.parametrize(("block", "check"), [("bedrock", "unbreakable"), ("water", "fluid")])
def test_what_no_player_could_do_fails_even_with_force(stage, block, check):
    result = stage.do("mine_at_position", position=stage.set(3, 63, 0, block), force=True)
    assert (result.code, result.data["check"]) == ("SAFETY_CHECK_FAILED", check)
    assert stage.holds(3, 63, 0, block)


def test_dirt_in_hand_is_no_pickaxe(stage):
    stage.give("dirt")
    result = stage.do("mine_at_position", position=stage.set(2, 64, 0, "stone"))
    assert result.data["check"] == "tool"
    assert "wooden_pickaxe" in result.message
