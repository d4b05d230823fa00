"""Archers, creepers and groups, and the actions for the night."""

import pytest

from support.stage import until


def health(stage):
    return stage.number(stage.alice, "Health")


def reports(stage):
    return " ".join(e.text for e in stage.remembered() if e.data.get("event") == "reflex")


def has_died(stage):
    return any(entry.data.get("event") == "death" for entry in stage.remembered())


def test_a_bot_closes_in_on_an_archer_behind_its_shield(stage):
    stage.give("stone_sword")
    stage.run(f"item replace entity {stage.alice} weapon.offhand with shield")
    stage.summon("skeleton", 12, 64, 0)
    stage.succeeds("wait", seconds=15)
    assert stage.how_many("skeleton") == 0
    assert not has_died(stage)


def test_a_bot_deals_with_a_creeper_and_lives(stage):
    stage.give("stone_sword")
    stage.summon("creeper", 8, 64, 0)
    stage.succeeds("wait", seconds=15)
    assert stage.how_many("creeper") == 0
    assert health(stage) > 14


def test_a_wounded_bot_walls_itself_in_against_a_group(stage):
    stage.give("cobblestone 32")
    stage.starve(to=16)
    stage.run(f"damage {stage.alice} 10")
    for z in (-3, 0, 3):
        stage.summon("skeleton", 14, 64, z)
    with stage.in_lockstep():
        job = stage.submit("wait", seconds=3)
        until(lambda: stage.count("cobblestone") <= 23)
        stage.kill("skeleton")
        assert job.wait().success
    assert "Walled itself in" in reports(stage)
    assert not has_died(stage)


@pytest.mark.parametrize("mob", ["enderman", "zombified_piglin", "wolf"])
def test_neutral_mobs_are_left_alone(stage, mob):
    stage.give("iron_sword")
    stage.summon(mob, 2, 64, 0, "{NoAI:1b}")
    assert stage.succeeds("guard", seconds=2).data["killed"] == {}
    assert stage.how_many(mob) == 1


def test_guard_kills_what_comes_near_and_returns_to_its_post(stage):
    stage.give("iron_sword")
    stage.summon("zombie", 9, 64, 0, "{NoAI:1b}")
    stage.summon("zombie", -20, 64, 0, "{NoAI:1b}")
    assert stage.succeeds("guard", seconds=12).data["killed"] == {"zombie": 1}
    assert stage.how_many("zombie") == 1
    assert abs(stage.position().x) < 5


def test_sleep_names_what_keeps_the_bot_up(stage):
    assert "obtain item=white_bed" in stage.do("sleep").suggestion
    stage.give("white_bed")
    stage.summon("zombie", 4, 64, 0, "{NoAI:1b}")
    result = stage.do("sleep")
    assert (result.code, result.message) == ("CANNOT_SLEEP", "There are monsters near the bed.")
    assert stage.count("white_bed") == 1


@pytest.mark.long
def test_runs_down_a_rabbit(stage):
    stage.give("wooden_sword")
    # One may get away, and then the bot tries another.
    for x in (10, -10, 20, -20):
        stage.summon("rabbit", x, 64, 0)
    stage.succeeds("obtain", item="rabbit")
    assert stage.count("rabbit") == 1
