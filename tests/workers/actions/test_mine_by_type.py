import pytest

from support.scenery import log_house, tree
from support.stage import PROTECTED_Z


def test_mines_as_many_as_were_asked_for(stage):
    stage.give("iron_pickaxe")
    stage.fill((5, 64, 0), (7, 65, 0), "iron_ore")
    result = stage.succeeds("MINE_BY_TYPE", blockType="iron_ore", count=5)
    assert result.data == {"mined": 5, "collected": {"raw_iron": 5}}
    assert stage.count("raw_iron") == 5


def test_follows_a_vein_into_the_rock(stage):
    stage.give("iron_pickaxe")
    stage.fill((3, 64, -3), (12, 68, 3), "stone")
    stage.fill((3, 64, 0), (8, 64, 0), "iron_ore")
    stage.set(10, 66, 2, "iron_ore")
    result = stage.do("mine_by_type", blockType="iron_ore", count=7)
    assert (result.status, result.code, result.data["mined"]) == ("partial", "NO_BLOCK", 6)
    assert stage.count("raw_iron") == 6
    assert stage.holds(10, 66, 2, "iron_ore")


def test_passes_over_a_buried_ore_for_one_that_lies_open(stage):
    stage.give("iron_pickaxe")
    stage.set(1, 61, 0, "iron_ore")
    stage.set(10, 64, 0, "iron_ore")
    stage.succeeds("mine_by_type", blockType="iron_ore")
    assert stage.holds(1, 61, 0, "iron_ore")
    assert stage.holds(10, 64, 0, "air")


def test_passes_over_an_ore_that_a_check_refuses(stage):
    stage.give("iron_pickaxe")
    stage.set(2, 64, 0, "iron_ore")
    stage.set(2, 65, 0, "sand")
    stage.set(8, 64, 0, "iron_ore")
    result = stage.do("mine_by_type", blockType="iron_ore", count=2)
    assert (result.status, result.data["check"]) == ("partial", "falling")
    assert stage.holds(2, 64, 0, "iron_ore")
    assert stage.count("raw_iron") == 1


def test_force_tunnels_to_a_hidden_ore(stage):
    stage.give("iron_pickaxe", "iron_shovel")
    # Anti-xray would hide the ore in a chunk that is sent after it was set.
    stage.succeeds("observe")
    stage.set(4, 58, 0, "diamond_ore")
    assert stage.do("mine_by_type", blockType="钻石矿").code == "NO_BLOCK"
    stage.succeeds("mine_by_type", blockType="钻石矿", force=True)
    assert stage.count("diamond") == 1


def test_no_pickaxe_is_refused_at_once_with_the_tool_named(stage):
    stage.fill((8, 64, 0), (11, 67, 3), "stone")
    result = stage.do("mine_by_type", blockType="stone", count=64)
    assert (result.status, result.data["check"]) == ("failed", "tool")
    assert "wooden_pickaxe" in result.message
    assert stage.position().block.xyz == (0, 64, 0)


def test_takes_the_next_pickaxe_when_one_breaks_and_stops_after_the_last(stage):
    stage.give("iron_pickaxe[damage=248]", "stone_pickaxe[damage=130]")
    stage.fill((2, 64, -2), (2, 64, 2), "iron_ore")
    result = stage.do("mine_by_type", blockType="iron_ore", count=5)
    assert (result.status, result.code, result.data["mined"]) == ("partial", "TOOL_ERROR", 3)
    assert stage.inventory() == {"raw_iron": 3}
    assert sum(stage.holds(2, 64, z, "iron_ore") for z in range(-2, 3)) == 2


def test_keeps_to_one_side_and_takes_what_is_nearest_the_axis_first(stage):
    stage.give("iron_pickaxe")
    for x, z in ((-2, 0), (2, 4), (9, 0)):
        stage.set(x, 64, z, "coal_ore")
    stage.succeeds("mine_by_type", blockType="coal_ore", direction="east")
    assert stage.holds(9, 64, 0, "air")
    result = stage.do("mine_by_type", blockType="coal_ore", direction="-z", radius=3)
    assert result.code == "NO_BLOCK"


def test_keeps_within_the_radius(stage):
    stage.give("iron_pickaxe")
    stage.set(9, 64, 0, "coal_ore")
    assert stage.do("mine_by_type", blockType="coal_ore", radius=8).code == "NO_BLOCK"


@pytest.mark.parametrize(
    ("name", "block"),
    [("深层铁矿石", "deepslate_iron_ore"), ("Iron Ore", "deepslate_iron_ore")],
)
def test_reads_english_and_chinese_names(stage, name, block):
    stage.give("iron_pickaxe")
    stage.set(2, 64, 0, block)
    stage.succeeds("mine_by_type", blockType=name)
    assert stage.count("raw_iron") == 1


def test_an_unknown_name_gets_the_nearest_real_one(stage):
    result = stage.do("mine_by_type", blockType="iron_oer")
    assert result.code == "UNKNOWN_NAME"
    assert result.suggestion.startswith("Did you mean iron_ore")


def test_fells_oaks_by_their_chinese_name(stage):
    stage.give("iron_axe")
    tree(stage, 8, 3)
    tree(stage, -6, 10)
    tree(stage, 3, -5, wood="birch")
    result = stage.succeeds("MINE_BY_TYPE", blockType="橡木", count=10, radius=50)
    assert result.data["mined"] == stage.count("oak_log") == 10
    assert stage.holds(3, 64, -5, "birch_log")


def test_takes_no_log_from_a_house(stage):
    house = log_house(stage, 2, -2)
    result = stage.do("mine_by_type", blockType="log", force=True)
    assert result.code == "PROTECTED"
    assert house.is_whole()


def test_takes_nothing_from_a_protected_region(stage):
    stage.give("iron_pickaxe")
    stage.set(0, 64, PROTECTED_Z[0], "coal_ore")
    assert stage.do("mine_by_type", blockType="coal_ore").code == "PROTECTED"
    assert stage.holds(0, 64, PROTECTED_Z[0], "coal_ore")


def test_stops_when_the_inventory_is_full(stage):
    stage.give("iron_pickaxe", f"stick {34 * 64}", "raw_iron 62")
    stage.fill((2, 64, -2), (2, 64, 2), "iron_ore")
    result = stage.do("mine_by_type", blockType="iron_ore", count=5)
    assert (result.status, result.code, result.data["mined"]) == ("partial", "INVENTORY_FULL", 2)
    assert stage.count("raw_iron") == 64
    assert stage.how_many("item") == 0


def test_two_bots_side_by_side_never_count_the_same_block(stage):
    stage.enter(stage.bob, 0, 64, 1)
    for bot in stage.bots:
        stage.give("stone_pickaxe", to=bot)
    stage.fill((3, 64, -1), (3, 65, 2), "iron_ore")
    jobs = [stage.submit("mine_by_type", bot, blockType="iron_ore", count=4) for bot in stage.bots]
    assert [job.wait().data["mined"] for job in jobs] == [4, 4]
    assert stage.all_hold((3, 64, -1), (3, 65, 2), "air")
    assert sum(stage.count("raw_iron", bot) for bot in stage.bots) == 8
