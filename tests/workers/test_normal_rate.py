"""Most jobs in the tests run in lockstep. These run each action as a real server would."""

import pytest

from minefleet.actions.registry import all_definitions
from support.stage import WORLD, StageFleet

pytestmark = [pytest.mark.practice_world, pytest.mark.xdist_group("normal rate")]


@pytest.fixture(scope="module")
def distant_stage_fleet(tmp_path_factory):
    with StageFleet(tmp_path_factory.mktemp("rate"), world=WORLD | {"latency_ms": 100}) as fleet:
        yield fleet


def operation(kind, item, **more):
    return {"action_type": f"{kind}_items", "item": item, **more}


def moving(stage, do):
    do("set_location", name="camp")
    do("move", position=stage.at(6, 64, 0))
    assert stage.position().block.xyz == (6, 64, 0)
    gold = stage.set(6, 64, 8, "gold_block")
    assert do("find_block", block="gold_block").data["blocks"][0]["position"] == dict(gold)
    assert f"gold_block at {gold}" in do("look").data["lines"][-1]
    assert do("recipe", item="stick").data["missing"]
    do("move_to_block", blockType="gold_block", reachDistance=2)
    assert stage.position().z > 5
    stage.summon("pig", 0, 64, 6, "{NoAI:1b}")
    do("move_to_entity", entityName="pig", followDistance=2)
    assert stage.position().x < 4
    do("move_to_location", locationName="camp")
    assert stage.position().z < 3
    stage.fill((-6, 61, -6), (-3, 63, -3), "water")
    stage.put(stage.alice, -5, 62, -5)
    do("swim_to_land")
    assert stage.position().y == 64
    stage.fill((8, 60, -4), (8, 61, -4), "air")
    stage.put(stage.alice, 8, 60, -4)
    stage.give("diamond_shovel")
    do("go_to_surface")
    assert stage.position().y >= 63


def mining(stage, do):
    stage.give("iron_pickaxe")
    do("mine_at_position", position=stage.set(2, 64, 0, "iron_ore"))
    stage.fill((-3, 64, 0), (-3, 64, 1), "coal_ore")
    do("mine_by_type", blockType="coal_ore", count=2, radius=8)
    stage.put(stage.alice, 0, 64, 4)
    stage.fill((0, 64, 5), (0, 65, 6), "stone")
    do("mine_in_direction", direction="+z", count=2)
    assert stage.inventory() == {"iron_pickaxe": 1, "raw_iron": 1, "coal": 2, "cobblestone": 4}


def making(stage, do):
    stage.give("oak_log", "raw_iron", "coal 2", "furnace")
    do("craft", item="stick", count=4)
    do("obtain", item="torch", count=4)
    furnace = stage.at(2, 64, 0)
    do("place_block", block="furnace", position=furnace)
    do("use_furnace", position=furnace, operations=[operation("put", "coal", slot="fuel")])
    do("smelt", item="raw_iron")
    chest = stage.chest(0, 64, 2)
    storing = [operation("put", "iron_ingot"), operation("put", "torch")]
    do("use_chest", position=chest, operations=storing)
    assert stage.contents(chest) == {"iron_ingot": 1, "torch": 4}


def living(stage, do):
    stage.enter(stage.bob, 4, 64, 0)
    stage.give("diamond_sword", "iron_helmet", "bread", "diamond", "dirt")
    do("equip", item="iron_helmet")
    assert "Slot: 103b" in stage.run(f"data get entity {stage.alice} Inventory")
    do("give_item", to=stage.bob, item="diamond")
    assert stage.inventory(stage.bob) == {"diamond": 1}
    stage.summon("cow", -3, 64, 0, "{NoAI:1b}")
    do("kill_mob", entity="cow")
    assert stage.count("beef") > 0
    stage.starve(to=17)
    do("eat", item="bread")
    do("toss_item", item="dirt")
    assert stage.count("bread") == stage.count("dirt") == 0
    assert do("chat", message="done").data["lines"] == 1
    assert do("wait", seconds=1).ticks >= 20
    assert do("observe").data["inventory"]["beef"] == stage.count("beef")


def farming(stage, do):
    stage.give("wooden_hoe", "wheat_seeds 2", "shears", "wheat 2")
    do("use_item", item="wooden_hoe", position=stage.at(2, 63, 0))
    do("farm", corners=[stage.at(2, 63, 0), stage.at(2, 63, 1)], crop="wheat")
    assert stage.all_hold((2, 64, 0), (2, 64, 1), "wheat")
    do("use_block", position=stage.set(0, 64, 2, "lever[face=floor]"))
    assert stage.holds(0, 64, 2, "lever[powered=true]")
    for z in (-3, -4):
        stage.summon("sheep", -2, 64, z)
    do("shear")
    do("breed", entity="sheep")
    assert stage.count("white_wool") > 0 and stage.how_many("sheep") == 3
    stage.summon("item", -3, 64, 3, '{Item:{id:"diamond",count:1}}')
    do("collect_items")
    assert stage.count("diamond") == 1


def night(stage, do):
    stage.give("white_bed", "diamond_sword")
    stage.summon("zombie", 4, 64, 0, "{NoAI:1b}")
    do("guard", seconds=5)
    assert stage.how_many("zombie") == 0
    stage.run("gamerule playersSleepingPercentage 0")
    stage.run("gamerule doDaylightCycle true")
    try:
        assert do("sleep").data["time_of_day"] < 1000
    finally:
        stage.run("gamerule doDaylightCycle false")
        stage.run("time set midnight")
    assert stage.count("white_bed") == 1


def storing(stage, do):
    stage.give("diamond_shovel")
    chest = stage.chest(-2, 64, 0, "coal 3")
    do("add_storage", corners=[chest, chest])
    do("clear_area", corners=[stage.at(2, 63, 0), stage.at(3, 63, 0)])
    do("fetch", item="coal", count=3)
    do("stock_chest", position=stage.chest(0, 64, 2), items={"coal": 1})
    do("unload")
    assert stage.contents(chest) == {"coal": 2, "dirt": 2}
    do("sort_storage")
    do("fill_area", corners=[stage.at(2, 63, 0), stage.at(2, 63, 0)], block="dirt")
    stage.give("glass 2")
    column = {"palette": {"g": "glass"}, "layers": [["g"], ["g"]]}
    do("build", blueprint=column, position=stage.at(2, 64, 0))
    assert stage.holds(2, 63, 0, "dirt") and stage.holds(2, 65, 0, "glass")
    assert do("remove_storage", corners=[chest, chest]).data["contents"] == {}


ACTIONS = {
    storing: "add_storage clear_area fetch stock_chest unload remove_storage sort_storage "
    "fill_area build",
    farming: "use_item farm use_block shear breed collect_items",
    night: "guard sleep",
    moving: "set_location move find_block move_to_block move_to_entity move_to_location "
    "swim_to_land go_to_surface look recipe",
    mining: "mine_at_position mine_by_type mine_in_direction",
    making: "craft obtain place_block use_furnace smelt use_chest",
    living: "equip give_item kill_mob eat toss_item chat wait observe",
}


@pytest.mark.parametrize("scene", ACTIONS)
def test_actions_work_at_the_normal_rate_with_latency(distant_stage_fleet, scene):
    done = set()
    with distant_stage_fleet.stage() as stage:

        def do(action_type, **parameters):
            done.add(action_type)
            return stage.succeeds(action_type, **parameters)

        scene(stage, do)
    assert done == set(ACTIONS[scene].split())


def test_no_action_is_left_out():
    ours = {
        name
        for name, definition in all_definitions().items()
        if definition.listed and definition.__module__.startswith("minefleet.")
    }
    assert set(" ".join(ACTIONS.values()).split()) == ours
