import pytest

from support.stage import PROTECTED_Z, until


def test_places_a_block_far_away(stage):
    stage.give("stone 2")
    stage.succeeds("place_block", block="stone", position=stage.at(10, 64, 3))
    assert stage.holds(10, 64, 3, "stone")
    assert stage.count("stone") == 1


def test_steps_aside_to_place_a_block_where_it_stands(stage):
    stage.give("dirt")
    stage.succeeds("place_block", block="dirt", position=stage.at(0, 64, 0))
    assert stage.holds(0, 64, 0, "dirt")


def test_places_a_block_against_a_chest_without_opening_it(stage):
    stage.give("dirt")
    stage.set(2, 63, 0, "chest")
    stage.succeeds("place_block", block="dirt", position=stage.at(2, 64, 0))
    assert stage.holds(2, 64, 0, "dirt")


@pytest.mark.parametrize(
    ("name", "item", "block"),
    [
        ("wheat_seeds", "wheat_seeds", "wheat"),
        ("wheat", "wheat_seeds", "wheat"),
        ("redstone_wire", "redstone", "redstone_wire"),
    ],
)
def test_places_an_item_whose_block_has_another_name(stage, name, item, block):
    stage.give(item)
    stage.set(2, 63, 0, "farmland" if block == "wheat" else "stone")
    assert (
        stage.succeeds("place_block", block=name, position=stage.at(2, 64, 0)).data["block"]
        == block
    )
    assert stage.holds(2, 64, 0, block)


@pytest.mark.parametrize(
    ("item", "cell", "code", "words"),
    [
        ("wheat_seeds", (2, 64, 0), "PLACE_ERROR", "farmland"),
        ("dirt", (2, 63, 0), "PLACE_ERROR", "already grass_block"),
        ("dirt", (2, 67, 0), "PLACE_ERROR", "nothing to place it against"),
        ("dirt", (2, 64, PROTECTED_Z[0]), "PROTECTED", "garden"),
        ("stick", (2, 64, 0), "WRONG_ITEM", "cannot be placed"),
    ],
)
def test_a_placement_that_cannot_work_gives_its_reason(stage, item, cell, code, words):
    stage.give(item)
    result = stage.do("place_block", block=item, position=stage.at(*cell))
    assert result.code == code
    assert words in f"{result.message} {result.suggestion}"
    assert stage.count(item) == 1


def test_eats_the_best_food(stage):
    stage.give("rotten_flesh", "apple", "cooked_beef")
    assert stage.do("eat").code == "NOT_HUNGRY"
    stage.starve(to=12)
    result = stage.succeeds("eat")
    assert stage.inventory() == {"rotten_flesh": 1, "apple": 1}
    assert result.data["food"] == stage.number(stage.alice, "foodLevel") > 12


def test_eats_only_food_that_is_carried(stage):
    stage.give("stone")
    assert stage.do("eat", item="stone").code == "WRONG_ITEM"
    assert stage.do("eat", item="bread").code == "MISSING_ITEMS"


def test_holds_and_wears(stage):
    stage.give("dirt", "iron_sword", "iron_helmet", "diamond_helmet", "shield")
    for item in ("iron_helmet", "diamond_helmet", "shield", "iron_sword"):
        stage.succeeds("equip", item=item)
    assert "iron_sword" in stage.run(f"data get entity {stage.alice} SelectedItem")
    assert "diamond_helmet" in stage.run(f"data get entity {stage.alice} Inventory[{{Slot:103b}}]")
    assert "shield" in stage.run(f"data get entity {stage.alice} Inventory[{{Slot:-106b}}]")
    assert stage.count("iron_helmet") == 1


def test_tosses_items_where_it_does_not_pick_them_up_again(stage):
    stage.give("dirt 100")
    stage.fill((-2, 64, -2), (2, 66, 2), "stone")
    stage.fill((-1, 64, -1), (1, 66, 1), "air")
    stage.fill((1, 64, 2), (1, 65, 2), "air")
    stage.succeeds("toss_item", item="dirt", count=70)
    stage.tick(50)
    assert stage.count("dirt") == 30


def test_the_receiver_holds_what_was_given(stage):
    stage.enter(stage.bob, 9, 64, 4)
    stage.give("bread 70")
    assert stage.succeeds("give_item", to=stage.bob, item="bread", count=67).data["given"] == 67
    assert (stage.count("bread"), stage.count("bread", stage.bob)) == (3, 67)


def test_gives_to_a_bot_on_the_same_block(stage):
    stage.enter(stage.bob)
    stage.give("diamond")
    stage.succeeds("give_item", to=stage.bob, item="diamond")
    assert stage.count("diamond", stage.bob) == 1


def test_takes_back_what_the_receiver_has_no_room_for(stage):
    stage.enter(stage.bob, 3, 64, 0)
    stage.give(f"dirt {36 * 64}", to=stage.bob)
    stage.give("diamond 2")
    result = stage.do("give_item", to=stage.bob, item="diamond", count=2)
    assert (result.status, result.code, result.data["given"]) == ("failed", "NOT_CONFIRMED", 0)
    assert stage.count("diamond") == 2


def test_kills_a_mob_that_runs_and_collects_its_drops(stage):
    stage.give("stone_sword")
    stage.summon("cow", 8, 64, 2)
    result = stage.succeeds("kill_mob", entity="cow")
    assert result.data["collected"]["beef"] == stage.count("beef") > 0
    assert stage.do("kill_mob", entity="cow").code == "NO_ENTITY"


def test_counts_the_part_of_a_gift_that_fits(stage):
    stage.enter(stage.bob, 3, 64, 0)
    stage.give(f"dirt {35 * 64}", "bread 54", to=stage.bob)
    stage.give("bread 32")
    result = stage.do("give_item", to=stage.bob, item="bread", count=32)
    assert (result.status, result.data["given"]) == ("partial", 10)
    assert (stage.count("bread"), stage.count("bread", stage.bob)) == (22, 64)


def test_a_gift_that_is_cancelled_after_the_throw_says_so(stage):
    stage.enter(stage.bob, 3, 64, 0)
    stage.give(f"dirt {36 * 64}", to=stage.bob)
    stage.give("bread 5")
    job = stage.submit("give_item", to=stage.bob, item="bread", count=5)
    until(lambda: job.result().data.get("in_the_air"))
    job.cancel()
    assert job.wait().data == {"given": 0, "in_the_air": 5}


def test_a_player_who_has_died_is_seen_again(stage):
    stage.enter(stage.bob, 3, 64, 0)
    stage.tick()
    stage.run(f"kill {stage.bob}")
    until(lambda: stage.position(stage.bob).x < -10)
    stage.put(stage.bob, 5, 64, 0)
    until(lambda: stage.bob in [one.name for one in stage.fleet.state(stage.alice).entities])
    stage.succeeds("move_to_entity", entityName=stage.bob)


def test_a_mob_behind_glass_is_unreachable(stage):
    stage.fill((1, 63, -1), (3, 66, 1), "glass")
    stage.fill((2, 64, 0), (2, 65, 0), "air")
    stage.summon("cow", 2, 64, 0, "{NoAI:1b}")
    assert stage.do("kill_mob", entity="cow").code == "UNREACHABLE"


def test_takes_an_item_from_the_off_hand(stage):
    stage.run(f"item replace entity {stage.alice} weapon.offhand with torch 3")
    stage.succeeds("equip", item="torch")
    assert "torch" in stage.run(f"data get entity {stage.alice} SelectedItem")
