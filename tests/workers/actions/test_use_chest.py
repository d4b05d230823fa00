import random
from collections import Counter

import pytest

from support.stage import PROTECTED_Z, StageFleet


def put(item, count="all"):
    return {"action_type": "put_items", "item": item, "count": count}


def take(item, count="all"):
    return {"action_type": "take_items", "item": item, "count": count}


def test_without_operations_it_reports_the_contents_to_the_whole_fleet(stage):
    chest = stage.chest(9, 64, 4, "coal 5", "apple 2", "coal 64")
    result = stage.succeeds("use_chest", position=chest)
    assert result.data["contents"] == {"coal": 69, "apple": 2}
    assert stage.fleet.containers()[-1].contents == {"coal": 69, "apple": 2}


@pytest.mark.parametrize("block", ["chest", "barrel"])
def test_puts_and_takes_exact_counts(stage, block):
    chest = stage.chest(2, 64, 0, "coal 64", "coal 30", "cobblestone 60", block=block)
    stage.give("cobblestone 150", "ender_pearl 20", "iron_sword 2")
    operations = [put("圆石", 70), take("coal", 65), put("ender_pearl"), put("iron_sword", 1)]
    result = stage.succeeds("use_chest", position=chest, operations=operations)
    held = {"coal": 29, "cobblestone": 130, "ender_pearl": 20, "iron_sword": 1}
    assert stage.contents(chest) == result.data["contents"] == held
    assert result.data["taken"] == {"coal": 65}
    carried = {"cobblestone": 80, "coal": 65, "iron_sword": 1}
    assert stage.inventory() == stage.fleet.state(stage.alice).inventory == carried


def test_uses_both_halves_of_a_double_chest(stage):
    left = stage.set(2, 64, 0, "chest[facing=north,type=left]")
    right = stage.set(3, 64, 0, "chest[facing=north,type=right]")
    stage.give(f"dirt {30 * 64}")
    stage.succeeds("use_chest", position=right, operations=[put("dirt")])
    assert stage.contents(left)["dirt"] + stage.contents(right)["dirt"] == 30 * 64


def test_a_chest_that_fills_up_is_partial(stage):
    chest = stage.chest(2, 64, 0, *["stone 64"] * 26, "dirt 60")
    stage.give("dirt 10")
    result = stage.do("use_chest", position=chest, operations=[put("dirt")])
    assert (result.status, result.code) == ("partial", "CONTAINER_FULL")
    assert result.data["put"] == {"dirt": 4}
    assert stage.count("dirt") == 6


def test_with_all_slots_full_nothing_is_taken_and_nothing_dropped(stage):
    chest = stage.chest(2, 64, 0, "diamond 5")
    stage.give(f"dirt {36 * 64}")
    result = stage.do("use_chest", position=chest, operations=[take("diamond")])
    assert (result.status, result.code) == ("failed", "INVENTORY_FULL")
    assert stage.contents(chest) == {"diamond": 5}
    assert stage.how_many("item") == 0


def test_an_operation_that_falls_short_does_not_stop_the_others(stage):
    chest = stage.chest(2, 64, 0, "coal 3", "apple 1")
    result = stage.do("use_chest", position=chest, operations=[take("coal", 5), take("apple")])
    assert (result.status, result.code) == ("partial", "MISSING_ITEMS")
    assert "only 3 coal" in result.message
    assert stage.inventory() == {"coal": 3, "apple": 1}


def test_an_unknown_item_moves_nothing(stage):
    chest = stage.chest(2, 64, 0, "coal 3")
    result = stage.do("use_chest", position=chest, operations=[take("coal"), take("diamnd")])
    assert result.code == "UNKNOWN_NAME"
    assert stage.contents(chest) == {"coal": 3}


def test_a_wrong_position_names_the_chest_nearby(stage):
    chest = stage.chest(2, 64, 0)
    result = stage.do("use_chest", position=stage.at(2, 65, 0))
    assert result.code == "NO_CONTAINER"
    assert str(chest) in result.suggestion


def test_a_blocked_lid_is_named(stage):
    stage.set(2, 65, 0, "stone")
    result = stage.do("use_chest", position=stage.chest(2, 64, 0))
    assert result.code == "NO_CONTAINER"
    assert "lid" in result.suggestion


def test_only_listed_containers_are_opened(stage):
    result = stage.do("use_chest", position=stage.chest(0, 64, PROTECTED_Z[1] + 2, "diamond"))
    assert result.code == "PROTECTED"
    assert "contents" not in result.data


def test_opens_on_arrival_every_time(stage):
    chests = [stage.chest(x, 64, 1, f"coal {abs(x)}") for x in (-6, 7)]
    for chest in chests * 3:
        assert stage.succeeds("use_chest", position=chest).data["contents"] == stage.contents(chest)


def test_opens_though_it_is_pushed_away(stage):
    chest = stage.chest(8, 64, 0, "coal 3")
    job = stage.submit("use_chest", position=chest, operations=[take("coal")])
    pushes = 0
    while pushes < 3 and not job.result().status.final:
        if stage.position().x > 4:
            stage.put(stage.alice, 1.3, 64.4, 0.4)
            pushes += 1
    assert job.wait().success
    assert stage.count("coal") == 3


def test_two_bots_after_one_stack_get_it_once(stage):
    stage.enter(stage.bob, 0, 64, 1)
    chest = stage.chest(2, 64, 0, "diamond 64")
    job = {"action_type": "use_chest", "position": chest, "operations": [take("diamond", 64)]}
    jobs = stage.fleet.submit_all([{"bot": bot, **job} for bot in stage.bots])
    taken = [job.wait().data["taken"].get("diamond", 0) for job in jobs]
    assert taken == [stage.count("diamond", bot) for bot in stage.bots]
    assert sum(taken) == 64


@pytest.mark.slow
def test_four_bots_in_one_chest_lose_and_make_nothing(tmp_path):
    """Two at each half of a double chest, so that they do not all take turns."""
    items = {"coal": 200, "apple": 90, "ender_pearl": 40, "iron_sword": 3}
    with (
        StageFleet(tmp_path, ("ann", "ben", "cat", "dan")) as stage_fleet,
        stage_fleet.stage() as stage,
    ):
        halves = [
            stage.set(2, 64, 2, "chest[facing=north,type=left]"),
            stage.set(3, 64, 2, "chest[facing=north,type=right]"),
        ]
        for x, bot in enumerate(stage.bots):
            stage.enter(bot, x, 64, 0)
            stage.give(*(f"{item} {count}" for item, count in items.items()), to=bot)
        stage.tick()
        dice = random.Random(1)

        def visit(index):
            operations = [
                dice.choice((put, take))(dice.choice(list(items)), dice.randint(1, 70))
                for _ in range(5)
            ]
            action = {"action_type": "use_chest", "position": halves[index % 2]}
            return stage.fleet.submit(stage.bots[index % 4], action | {"operations": operations})

        results = [job.wait() for job in [visit(index) for index in range(40)]]
        assert {result.code for result in results} <= {None, "MISSING_ITEMS", "CONTAINER_FULL"}
        totals = sum(map(Counter, map(stage.contents, halves)), Counter())
        for bot in stage.bots:
            believed = Counter(items)
            for result in (result for result in results if result.bot == bot):
                believed.update(result.data["taken"])
                believed.subtract(result.data["put"])
            assert +believed == stage.inventory(bot)
            totals += believed
        assert totals == {item: 4 * count for item, count in items.items()}
        assert stage.how_many("item") == 0
