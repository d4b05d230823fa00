from support.scenery import pool
from support.stage import until


def reflexes(stage):
    return [entry for entry in stage.remembered() if entry.data.get("event") == "reflex"]


def test_an_idle_bot_fights_a_zombie(stage):
    stage.give("iron_sword")
    stage.summon("zombie", 5, 64, 0)
    assert "Fought a zombie and killed it" in until(lambda: reflexes(stage))[0].text
    until(lambda: stage.how_many("zombie") == 0)


def test_a_job_goes_on_after_a_fight_and_its_deadline_waits(stage):
    stage.give("wooden_sword")
    job = stage.submit("wait", seconds=3, options={"timeout": 6})
    until(lambda: job.result().status == "running")
    for z in (-2, 0, 2):
        stage.summon("zombie", 3, 64, z)
    stage.run(f"effect give {stage.alice} resistance 60 4")
    until(lambda: stage.fleet.bot(stage.alice).reflex == "combat")
    assert job.wait().success
    assert sum("killed it" in entry.text for entry in reflexes(stage)) == 3


def test_mining_goes_on_after_a_fight(stage):
    stage.give("stone_pickaxe", "iron_sword")
    stage.fill((1, 64, -1), (7, 66, 1), "stone")
    job = stage.submit("mine_in_direction", direction="+x", count=5)
    until(lambda: job.result().data.get("mined"))
    stage.summon("zombie", -4, 64, 0)
    assert job.wait().success
    assert stage.all_hold((1, 64, 0), (5, 65, 0), "air")
    assert reflexes(stage)[0].data["reflex"] == "combat"


def test_a_wounded_bot_flees(stage):
    stage.starve(to=16)
    stage.run(f"damage {stage.alice} 15")
    until(lambda: stage.fleet.state(stage.alice).health <= 6)
    stage.summon("zombie", 6, 64, 0)
    assert "Fled from a zombie" in until(lambda: reflexes(stage))[0].text
    assert stage.position().x < -5 or abs(stage.position().z) > 5


def test_a_bot_keeps_away_from_a_creeper(stage):
    stage.summon("creeper", 2, 64, 0, "{NoAI:1b}")
    assert "Fled from a creeper" in until(lambda: reflexes(stage))[0].text


def test_a_bot_leaves_a_calm_spider_alone_and_flees_from_a_creaking(stage):
    stage.give("iron_sword")
    stage.summon("spider", 0, 64, 2, "{NoAI:1b}")
    stage.succeeds("wait", seconds=1)
    assert not reflexes(stage)
    stage.summon("creaking", 2, 64, 0, "{NoAI:1b}")
    assert "Fled from a creaking" in until(lambda: reflexes(stage))[0].text


def test_kill_mob_is_not_interrupted_by_its_own_target(stage):
    stage.give("iron_sword")
    stage.summon("zombie", 14, 64, 0)
    assert stage.succeeds("kill_mob", entity="zombie").data["killed"] == "zombie"
    assert not reflexes(stage)


def test_a_bot_gets_out_of_lava(stage):
    stage.run(f"effect give {stage.alice} fire_resistance 60")
    stage.fill((4, 63, -1), (6, 63, 1), "lava")
    stage.put(stage.alice, 5, 63, 0)
    assert "Got out of the lava" in until(lambda: reflexes(stage))[0].text
    until(lambda: stage.position().y == 64)
    stage.set(0, 63, 0, "water")
    stage.put(stage.alice, 0, 63, 0)
    until(lambda: stage.number(stage.alice, "Fire") <= 0)


def test_a_bot_comes_up_for_air_and_its_job_goes_on(stage):
    pool(stage, (3, 58, -2), (7, 63, 2))
    stage.put(stage.alice, 5, 58, 0)
    stage.succeeds("wait", seconds=9)
    assert "Came up for air" in reflexes(stage)[0].text
    assert stage.position().y == 64
    assert stage.number(stage.alice, "Health") == 20


def test_a_buried_bot_digs_itself_free(stage):
    stage.succeeds("move", position=stage.at(0, 64, 0))
    stage.fill((-1, 64, -1), (1, 65, 1), "dirt")
    assert "Dug itself free" in until(lambda: reflexes(stage))[0].text
    assert stage.holds(0, 65, 0, "air")
