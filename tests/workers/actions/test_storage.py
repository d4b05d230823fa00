"""The fleet's storage, and the jobs that draw on it."""

import pytest

from support.stage import StageFleet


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
