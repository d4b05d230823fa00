"""What is sent without waiting for an answer must still be reported as the server dealt with it."""

from collections import Counter

import pytest

from support.stage import WORLD, StageFleet, until

pytestmark = [pytest.mark.practice_world, pytest.mark.xdist_group("slow network")]


@pytest.fixture(scope="module")
def distant_stage_fleet(tmp_path_factory):
    world = WORLD | {"rules": "paper", "latency_ms": 400, "item_merge_radius": 2.5}
    with StageFleet(tmp_path_factory.mktemp("distant"), ("alice",), world=world) as stage_fleet:
        yield stage_fleet


@pytest.fixture
def stage(distant_stage_fleet):
    with distant_stage_fleet.stage() as stage:
        yield stage


def operation(kind, item, count):
    return {"action_type": f"{kind}_items", "item": item, "count": count}


@pytest.mark.parametrize(
    "changed",
    [
        pytest.param({0: "emerald 64", 1: "emerald 9", 2: "emerald 3", 3: "flint 5"}, id="swapped"),
        pytest.param({0: "coal 12", 1: "apple 64", 2: "dirt 60"}, id="recounted"),
    ],
)
def test_counts_stay_right_when_a_stranger_reaches_in_while_the_clicks_are_on_their_way(
    stage, changed
):
    barrel = stage.chest(2, 64, 0, "coal 40", "apple 5", block="barrel")
    stage.run("item replace block ~2 64 ~0 container.20 with coal 30")
    stage.run("item replace block ~2 64 ~0 container.21 with apple 30")
    stage.give("dirt 50", "stick 7")
    operations = [operation("take", "coal", 35), operation("take", "apple", 5)]
    operations += [operation("put", "dirt", 20), operation("put", "stick", "all")]
    job = stage.submit("use_chest", position=barrel, operations=operations)
    until(lambda: stage.holds(2, 64, 0, "barrel[open=true]"))
    for slot, stack in changed.items():
        stage.run(f"item replace block ~2 64 ~0 container.{slot} with {stack}")
    result = job.wait()
    believed = Counter(dirt=50, stick=7) + Counter(result.data["taken"])
    assert stage.inventory() == believed - Counter(result.data["put"])
    assert set(result.data["taken"]) == {"coal", "apple"}
    assert (result.data["taken"]["apple"], result.data["put"]) == (5, {"dirt": 20, "stick": 7})
    assert 30 <= result.data["taken"]["coal"] <= 35
    assert stage.how_many("item") == 0


def test_queued_crafts_are_counted_right_among_papers_extra_windows(stage):
    stage.set(2, 64, 0, "crafting_table")
    stage.give("oak_log 2", "cobblestone 12")
    tools = ("stone_pickaxe", "stone_axe", "stone_sword")
    results = [job.wait() for job in [stage.submit("craft", item=tool) for tool in tools]]
    assert [(result.status, result.data["made"]) for result in results] == [("succeeded", 1)] * 3
    rest = {"oak_log": 1, "stick": 3, "cobblestone": 4}
    assert stage.inventory() == dict.fromkeys(tools, 1) | rest
    assert stage.fleet.state(stage.alice).inventory == stage.inventory()


def test_crafts_at_a_known_table_after_a_death_has_restarted_the_window_ids(stage):
    stage.set(-18, 64, -20, "crafting_table")
    stage.put(stage.alice, -20, 64, -20)
    stage.give("cobblestone 16")
    stage.succeeds("craft", item="furnace")
    stage.run(f"clear {stage.alice}")
    stage.run(f"kill {stage.alice}")
    until(lambda: stage.number(stage.alice, "Health") == 20)
    stage.give("cobblestone 8")
    stage.succeeds("craft", item="furnace")
    assert stage.inventory() == {"furnace": 1}


def test_a_job_sees_what_was_done_just_before_it_was_sent(stage):
    for count in range(1, 4):
        stage.give("oak_log")
        action = {"action_type": "craft", "item": "oak_planks", "count": 4}
        assert stage.fleet.submit(stage.alice, action).wait().success
        assert stage.inventory() == {"oak_planks": 4 * count}


def test_a_dig_that_was_started_ahead_breaks_nothing_unasked(stage):
    stage.give("iron_pickaxe")
    stage.fill((2, 64, -2), (2, 64, 2), "stone")
    stage.set(2, 65, 1, "sand")
    stage.succeeds("mine_by_type", blockType="stone", count=3, radius=4)
    stage.tick(20)
    assert sum(stage.holds(2, 64, z, "stone") for z in range(-2, 3)) == 2
    assert stage.holds(2, 64, 1, "stone")
    assert stage.count("cobblestone") == 3


def test_refused_digs_are_not_counted(stage):
    stage.give("iron_pickaxe")
    stage.fill((2, 64, -1), (2, 64, 1), "stone")
    stage.run(f"gamemode adventure {stage.alice}")
    result = stage.do("mine_by_type", blockType="stone", count=2, radius=3)
    assert (result.code, result.data["mined"]) == ("DIG_ERROR", 0)
    assert stage.all_hold((2, 64, -1), (2, 64, 1), "stone")


def test_a_drop_that_merges_into_a_stack_two_blocks_away_is_fetched(stage):
    stage.give("iron_pickaxe")
    stage.summon("item", 6, 64, 2, '{Item:{id:"minecraft:raw_iron",count:5},Motion:[0d,0d,0d]}')
    result = stage.succeeds("mine_at_position", position=stage.set(4, 64, 0, "iron_ore"))
    assert (result.data["collected"], stage.count("raw_iron")) == ({"raw_iron": 6}, 6)
