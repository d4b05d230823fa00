"""The fleet's storage, and the jobs that draw on it."""

import pytest

from support.stage import StageFleet, until


def double_chest(stage, x, z, *stacks):
    stage.set(x + 1, 64, z, "chest[facing=north,type=right]")
    return stage.chest(x, 64, z, *stacks, block="chest[facing=north,type=left]")


def storeroom(stage, *chests):
    cells = [stage.chest(4 + 2 * i, 64, 3, *stacks) for i, stacks in enumerate(chests)]
    stage.succeeds("add_storage", corners=[cells[0], cells[-1]])
    return cells


def test_a_double_chest_is_one_container(stage):
    left = double_chest(stage, 2, 2, "coal 9")
    for half in (left, left.offset(dx=1)):
        stage.succeeds("use_chest", position=half)
    assert [box.contents for box in stage.fleet.containers()] == [{"coal": 9}]
    added = stage.succeeds("add_storage", corners=[left, left.offset(dx=1)]).data
    assert (len(added["containers"]), added["contents"]) == (1, {"coal": 9})


def test_put_items_takes_all(stage):
    stage.give("coal 3", "iron_axe")
    chest = stage.chest(2, 64, 0)
    everything = [{"action_type": "put_items", "item": "ALL"}]
    stage.succeeds("use_chest", position=chest, operations=everything)
    assert (stage.contents(chest), stage.inventory()) == ({"coal": 3, "iron_axe": 1}, {})


def test_fetch_takes_only_from_storage_and_looks_on_when_a_chest_has_changed(stage):
    stranger = stage.chest(1, 64, 0, "iron_ingot 64")
    stage.succeeds("use_chest", position=stranger)
    assert stage.do("fetch", item="iron").code == "NO_CONTAINER"
    first, second = storeroom(stage, ["iron_ingot 8"], [])
    stage.run("item replace block ~4 64 ~3 container.0 with iron_ingot 2")
    stage.run("item replace block ~6 64 ~3 container.0 with iron_ingot 4")
    result = stage.do("fetch", item="iron", count=8)
    assert (result.status, result.code, result.data["taken"]) == (
        "partial",
        "MISSING_ITEMS",
        {"iron_ingot": 6},
    )
    assert stage.count("iron_ingot") == 6
    assert stage.contents(stranger) == {"iron_ingot": 64}
    stage.succeeds("remove_storage", corners=[first, second])
    assert stage.do("unload").code == "NO_CONTAINER"


def test_unload_puts_like_with_like_and_keeps_tools_and_food(stage):
    coal, dirt = storeroom(stage, ["coal 1"], ["dirt 1"])
    stage.give("dirt 70", "coal 5", "iron_pickaxe", "bread 3", "torch 4")
    assert stage.succeeds("unload", keep="torch").data == {"stored": {"dirt": 70, "coal": 5}}
    assert (stage.contents(coal), stage.contents(dirt)) == ({"coal": 6}, {"dirt": 71})
    assert stage.inventory() == {"iron_pickaxe": 1, "bread": 3, "torch": 4}
    found = [one for one in stage.fleet.where("dirt") if one.holder != stage.bob]
    assert [(one.position, one.count, one.is_storage) for one in found] == [(dirt, 71, True)]


def test_obtain_and_craft_count_what_storage_holds(stage):
    (chest,) = storeroom(stage, ["iron_ingot 30", "oak_planks 6"])
    stage.succeeds("craft", item="iron_pickaxe")
    stage.succeeds("obtain", item="iron_ingot", count=10)
    assert (stage.count("iron_pickaxe"), stage.count("iron_ingot")) == (1, 10)
    assert stage.contents(chest) == {"iron_ingot": 17}


def test_stock_chest_makes_up_the_difference_and_takes_nothing_out(stage):
    _, target = storeroom(stage, ["coal 8", "stick 8", "bread 2"], ["torch 4", "bread 1"])
    wanted = {"torch": 12, "bread": 3}
    assert stage.succeeds("stock_chest", position=target, items=wanted).data["put"] == {
        "torch": 8,
        "bread": 2,
    }
    assert stage.contents(target) == wanted
    assert stage.succeeds("stock_chest", position=target, items=wanted).data["put"] == {}


@pytest.mark.long
@pytest.mark.practice_world
def test_the_fleet_file_gives_storage(tmp_path):
    region = {"corners": [[160, 64, 0], [170, 64, 5]]}
    with StageFleet(tmp_path, ["alice"], storage=[region]) as fleet, fleet.stage() as stage:
        chest = stage.chest(4, 64, 3, "coal 5")
        stage.succeeds("fetch", item="coal", count=2)
        assert stage.contents(chest) == {"coal": 3}
        assert stage.do("remove_storage", corners=[chest, chest]).code == "BAD_INPUT"


def test_every_kind_of_container_opens(stage):
    stage.give("coal 5")
    put = [{"action_type": "put_items", "item": "coal", "count": 1}]
    for z, block in enumerate(("red_shulker_box", "hopper", "dispenser", "dropper", "ender_chest")):
        cell = stage.set(2, 64, z - 2, block)
        assert stage.succeeds("use_chest", position=cell, operations=put).data["put"] == {"coal": 1}
        assert block == "ender_chest" or stage.contents(cell) == {"coal": 1}
    assert "coal" in stage.run(f"data get entity {stage.alice} EnderItems")


def test_listings_show_wear_enchantments_and_names_and_the_least_worn_tool_is_taken(stage):
    named = "iron_axe[damage=9,custom_name='\"斧\"',enchantments={levels:{unbreaking:2}}]"
    first, _ = storeroom(stage, ["iron_axe[damage=200]"], ["iron_axe[damage=100]", named])
    result = stage.succeeds("use_chest", position=first.offset(dx=2))
    assert "iron_axe (named '斧', unbreaking 2, 241 uses left)" in result.message
    stage.succeeds("move", position=stage.at(3, 64, 2))
    stage.succeeds("fetch", item="iron_axe")
    assert 'damage": 9' in stage.run(f"data get entity {stage.alice} Inventory")


def test_sorting_merges_stacks_and_puts_like_with_like(stage):
    stage.give("coal 7")
    mixed = ["coal 30", "dirt 3", "coal 20", "apple"], ["dirt 40", "coal 5", "dirt 40"]
    first, second = storeroom(stage, *mixed)
    assert stage.succeeds("sort_storage").data == {"moved": 8, "freed": 3}
    assert stage.contents(first) == {"coal": 55, "apple": 1}
    assert (stage.contents(second), stage.inventory()) == ({"dirt": 83}, {"coal": 7})
    assert stage.succeeds("sort_storage").data == {"moved": 0, "freed": 0}


def test_a_mining_job_unloads_and_replaces_its_tool_and_goes_on(stage):
    (chest,) = storeroom(stage, ["iron_pickaxe"])
    stage.fill((-3, 64, -2), (-3, 64, -1), "coal_ore")
    stage.give("iron_pickaxe[damage=249]", "snowball 544")
    stage.fill((-4, 64, 3), (-5, 65, 3), "stone")
    stage.set(-4, 65, 3, "andesite")
    assert stage.succeeds("mine_by_type", blockType="coal_ore", count=2).data["mined"] == 2
    stage.run(f"clear {stage.alice} coal")
    stage.put(stage.alice, -3, 64, 3)
    result = stage.succeeds("mine_in_direction", direction="-x", count=2)
    assert result.data["collected"] == {"andesite": 1, "cobblestone": 3}
    assert stage.contents(chest)["andesite"] == 1


def test_the_orchestrator_refills_a_chest_by_a_schedule(stage):
    storeroom(stage, ["torch 9"])
    chest = stage.chest(0, 64, -2)
    action = {"action_type": "stock_chest", "position": chest, "items": {"torch": 4}}
    schedule = stage.fleet.add_schedule(stage.alice, action, every="1s")
    try:
        until(lambda: stage.contents(chest) == {"torch": 4})
        stage.run("item replace block ~0 64 ~-2 container.0 with air")
        until(lambda: stage.contents(chest) == {"torch": 4})
    finally:
        stage.fleet.remove_schedule(schedule.id)
