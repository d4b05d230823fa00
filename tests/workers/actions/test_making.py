from support.scenery import log_house, tree
from support.stage import until


def test_crafts_in_the_inventory_with_the_intermediate_items(stage):
    stage.give("birch_log 2", "coal 3")
    result = stage.succeeds("craft", item="torch", count=9)
    assert result.data["made"] == 12
    assert stage.inventory() == stage.fleet.state(stage.alice).inventory
    assert stage.inventory() == {"torch": 12, "birch_log": 1, "birch_planks": 2, "stick": 1}


def test_makes_and_places_a_table_when_there_is_none(stage):
    stage.give("oak_log 2", "spruce_log")
    stage.succeeds("craft", item="木镐")
    assert stage.count("wooden_pickaxe") == 1
    assert stage.succeeds("find_block", block="crafting_table", radius=4)


def test_uses_a_table_nearby_and_crafts_many(stage):
    stage.set(9, 64, 3, "crafting_table")
    stage.give("iron_block 2", "stick 10")
    stage.succeeds("craft", item="iron_pickaxe", count=4)
    assert stage.inventory() == {"iron_pickaxe": 4, "iron_ingot": 6, "stick": 2}


def test_crafts_more_than_a_stack(stage):
    stage.give("oak_log 70")
    stage.succeeds("craft", item="oak_planks", count=280)
    assert stage.inventory() == {"oak_planks": 280}


def test_crafts_by_a_recipe_that_the_game_data_lacks(stage):
    stage.give("resin_brick 4")
    stage.succeeds("craft", item="resin_bricks")
    assert stage.inventory() == {"resin_bricks": 1}


def test_lists_exactly_what_is_missing_and_uses_up_nothing(stage):
    stage.give("oak_log 2", "diamond")
    result = stage.do("craft", item="diamond_pickaxe")
    assert (result.code, result.data["missing"]) == ("MISSING_ITEMS", {"diamond": 2})
    assert stage.inventory() == {"oak_log": 2, "diamond": 1}


def test_says_how_else_an_item_without_a_recipe_is_made(stage):
    result = stage.do("craft", item="glass")
    assert (result.code, result.suggestion) == ("NO_RECIPE", "Use smelt.")


def test_crafting_with_no_room_drops_nothing(stage):
    stage.give("oak_log 64", f"dirt {35 * 64}")
    assert stage.do("craft", item="oak_planks").code == "INVENTORY_FULL"
    assert stage.count("oak_log") == 64
    assert stage.how_many("item") == 0


def test_smelts_in_a_furnace_of_its_own_when_the_one_nearby_is_busy(stage):
    busy = stage.chest(4, 64, 0, "sand 9", block="furnace")
    stage.set(-2, 64, 0, "crafting_table")
    stage.give("raw_iron 3", "coal 4", "cobblestone 8")
    stage.succeeds("smelt", item="raw_iron", count=2)
    assert stage.inventory() == {"iron_ingot": 2, "raw_iron": 1, "coal": 3}
    assert stage.contents(busy) == {"sand": 9}


def test_smelts_by_the_name_of_the_product(stage):
    stage.set(3, 64, 0, "furnace")
    stage.give("sand", "oak_planks")
    stage.succeeds("smelt", item="glass")
    assert stage.inventory() == {"glass": 1}


def test_smelts_with_the_fuel_that_is_in_the_furnace(stage):
    furnace = stage.chest(3, 64, 0, "air", "coal 5", block="furnace")
    stage.give("potato 2", "oak_planks")
    stage.succeeds("smelt", item="potato", count=2)
    assert stage.inventory() == {"baked_potato": 2, "oak_planks": 1}
    assert stage.contents(furnace) == {"coal": 4}


def test_walks_far_to_a_table_when_there_is_no_wood_for_one(stage):
    stage.set(0, 64, 40, "crafting_table")
    stage.give("wheat 3")
    stage.succeeds("obtain", item="bread")
    assert stage.inventory() == {"bread": 1}


def test_smelting_without_fuel_says_so(stage):
    stage.set(3, 64, 0, "furnace")
    stage.give("raw_iron")
    result = stage.do("smelt", item="raw_iron")
    assert result.code == "MISSING_ITEMS"
    assert stage.inventory() == {"raw_iron": 1}


def test_obtains_logs_beside_a_log_house_and_walks_in_without_harming_it(stage):
    house = log_house(stage, 2, -2)
    stage.give("iron_axe")
    tree(stage, -8, 6)
    tree(stage, 14, -6)
    stage.succeeds("obtain", item="oak_log", count=8)
    stage.succeeds("move", position=stage.at(4, 64, 0))
    assert stage.count("oak_log") == 10, "two whole trees"
    assert stage.position().block.xyz == (4, 64, 0)
    assert house.is_whole()


def test_obtains_a_stone_pickaxe_from_empty_hands_digging_down_for_the_stone(stage):
    tree(stage, 4, 0)
    result = stage.succeeds("obtain", item="stone_pickaxe")
    assert stage.count("stone_pickaxe") == 1
    assert "craft 1 wooden_pickaxe" in result.data["steps"]


def test_obtain_hunts_and_eats_when_hungry(stage):
    stage.starve(to=12)
    stage.give("bread", "iron_sword")
    stage.summon("cow", 6, 64, 2, "{NoAI:1b}")
    stage.succeeds("obtain", item="beef")
    assert stage.count("beef") >= 1
    assert stage.count("bread") == 0


def test_what_is_carried_already_is_obtained(stage):
    stage.give("diamond 3")
    assert stage.succeeds("obtain", item="diamond", count=2).data["steps"] == []


def test_what_cannot_be_obtained_is_refused(stage):
    assert stage.do("obtain", item="bedrock").code == "NO_RECIPE"


def test_makes_a_table_of_its_own_when_the_one_that_it_walks_to_goes(stage):
    stage.set(20, 64, 0, "crafting_table")
    stage.give("oak_log 4")
    job = stage.submit("craft", item="wooden_pickaxe")
    until(lambda: stage.position().x > 1)
    stage.set(20, 64, 0, "air")
    assert job.wait().success
    assert stage.count("wooden_pickaxe") == 1


def test_makes_its_own_table_when_the_way_to_another_is_cut_off(stage):
    stage.set(22, 64, 0, "crafting_table")
    stage.give("oak_log 3")
    job = stage.submit("craft", item="wooden_pickaxe")
    until(lambda: stage.position().x > 1)
    stage.fill((21, 63, -1), (23, 65, 1), "bedrock outline")
    assert job.wait().success
    assert stage.count("wooden_pickaxe") == 1
