"""What a bot does for itself: meals, armour, its items after a death, torches and the night."""

import pytest

from support.stage import StageFleet, until

pytestmark = pytest.mark.xdist_group("upkeep")


@pytest.fixture(scope="module")
def kept_stage_fleet(tmp_path_factory):
    with StageFleet(tmp_path_factory.mktemp("upkeep"), ["bob"], upkeep={"torches": True}) as fleet:
        fleet.fleet.console("difficulty normal")
        yield fleet


@pytest.fixture
def stage(kept_stage_fleet):
    with kept_stage_fleet.stage() as stage:
        yield stage
        stage.run("gamerule doDaylightCycle false")
        stage.run("time set midnight")


def upkeep(stage, kind):
    return [entry.text for entry in stage.remembered() if entry.data.get("reflex") == kind]


def nightfall_with_monsters_about(stage):
    for x in (-2, 0, 2):
        stage.summon("zombie", x, 64, -22, "{NoAI:1b}")
    stage.run("gamerule doDaylightCycle true")


def long_job(stage):
    """It takes a few minutes, and must be done in the open."""
    stage.fill((4, 64, -6), (12, 64, 6), "oak_log")
    stage.fill((4, 65, -6), (12, 65, 6), "oak_leaves[persistent=false,distance=1]")
    return stage.do("obtain", item="oak_log", count=16)


def test_an_idle_bot_with_steaks_eats_and_does_not_starve(stage):
    stage.give("cooked_beef 10", "golden_apple", "rotten_flesh")
    stage.run(f"effect give {stage.alice} hunger 8 200")
    until(lambda: upkeep(stage, "hunger"))
    stage.succeeds("wait", seconds=20)
    assert stage.number(stage.alice, "foodLevel") > 14
    assert stage.number(stage.alice, "Health") == 20
    assert stage.count("cooked_beef") < 10
    assert stage.count("golden_apple") == stage.count("rotten_flesh") == 1


def test_a_bot_does_not_eat_what_its_job_needs_or_is_to_deliver(stage):
    stage.give("beef 3", "coal", "furnace")
    job = stage.submit("smelt", item="beef", count=3)
    until(lambda: "Next: smelt" in job.result().message)
    stage.starve(to=10)
    with stage.in_lockstep():
        done = job.wait()
    assert (done.status, done.data["gained"]) == ("succeeded", {"cooked_beef": 3})


def test_a_bot_puts_on_its_best_armour_and_its_shield_for_a_fight(stage):
    stage.give("iron_sword", "leather_helmet", "iron_helmet", "shield")
    stage.summon("zombie", 5, 64, 0)
    stage.succeeds("wait", seconds=10)
    worn = stage.run(f"data get entity {stage.alice} Inventory").split("}, {")
    assert any("Slot: 103b" in stack and "iron_helmet" in stack for stack in worn)
    assert any("Slot: -106b" in stack and "shield" in stack for stack in worn)


def test_after_a_death_the_job_has_failed_and_every_drop_is_fetched(stage):
    items = [
        "dirt",
        "stone",
        "sand",
        "gravel",
        "stick",
        "coal",
        "diamond",
        "apple",
        "bone",
        "string",
        "torch",
    ]
    stage.give(*(f"{item} 5" for item in items))
    job = stage.submit("wait", seconds=60)
    until(lambda: job.result().status == "running")
    stage.run(f"kill {stage.alice}")
    assert job.wait().code == "DIED"
    stage.succeeds("observe")
    assert stage.inventory() == dict.fromkeys(items, 5)


def test_stop_calls_a_bot_back_from_its_way_to_its_items(stage):
    stage.give("diamond")
    stage.put(stage.alice, 35, 64, 15)
    stage.run(f"kill {stage.alice}")
    until(lambda: stage.fleet.bot(stage.alice).reflex == "recover")
    stage.fleet.stop(stage.alice)
    until(lambda: not stage.fleet.bot(stage.alice).reflex)
    assert stage.succeeds("wait", seconds=1).ticks < 60
    assert stage.count("diamond") == 0


@pytest.mark.practice_world
def test_the_job_after_a_stop_in_a_shelter_takes_it_down(stage):
    stage.give("oak_planks 20", "diamond_axe")
    nightfall_with_monsters_about(stage)
    with stage.in_lockstep():
        job = stage.submit("wait", seconds=3600)
        until(lambda: "Sheltering" in job.result().message)
        job.cancel()
        job.wait()
    stage.succeeds("move", position=stage.at(6, 64, 0))
    assert "No blocks" in stage.run("fill ~-8 63 ~-8 ~8 68 ~8 air replace oak_planks")


@pytest.mark.practice_world
def test_on_a_long_job_a_bot_sleeps_through_the_night_and_keeps_its_bed(stage):
    stage.give("red_bed")
    nightfall_with_monsters_about(stage)
    assert long_job(stage).success
    assert "Slept through the night" in upkeep(stage, "night")[0]
    assert stage.count("red_bed") == 1
    assert int(stage.run("time query daytime").split()[-1]) < 12_000


@pytest.mark.practice_world
def test_with_no_bed_it_shelters_until_morning_and_takes_the_shelter_down(stage):
    stage.give("cobblestone 20")
    stage.run("time set 22500")
    nightfall_with_monsters_about(stage)
    assert long_job(stage).success
    assert "Sheltered for the night" in upkeep(stage, "night")[0]
    assert "No blocks" in stage.run("fill ~-8 63 ~-12 ~16 68 ~12 air replace cobblestone")


def test_a_bot_lights_its_tunnel(stage):
    stage.give("diamond_pickaxe", "torch 8")
    stage.fill((-12, 48, -12), (30, 59, 12), "stone")
    stage.fill((0, 52, 0), (0, 53, 0), "air")
    stage.put(stage.alice, 0, 52, 0)
    stage.succeeds("mine_in_direction", direction="+x", count=20)
    lit = [x for x in range(21) if not stage.holds(x, 52, 0, "air")]
    assert 2 <= len(lit) == 8 - stage.count("torch")
