import pytest

from support.scenery import log_house, pool
from support.stage import until


def test_walks_to_the_very_block(stage):
    result = stage.succeeds("move", **stage.at(9, 64, -7).model_dump())
    assert stage.position().block.xyz == (9, 64, -7)
    assert int(result.data["position"]["x"]) == stage.at(9, 64, -7).x


def test_the_block_underfoot_means_standing_on_it(stage):
    stage.succeeds("move", position=stage.at(3, 63, 0))
    assert stage.position().block.xyz == (3, 64, 0)


def test_goes_beyond_the_chunks_that_it_can_see(stage):
    stage.succeeds("move", position=stage.at(0, 64, -90))
    assert stage.position().block.xyz == (0, 64, -90)


@pytest.mark.practice_world
def test_waits_for_land_that_the_server_is_slow_to_send(stage):
    stage.succeeds("find_block", block="grass_block", radius=64)
    stage.run("gamerule sendChunks false")
    try:
        job = stage.submit("move", position=stage.at(0, 64, -56))
        until(lambda: stage.position().z < -30)
        stage.tick(120)
    finally:
        stage.run("gamerule sendChunks true")
    assert job.wait().success
    assert stage.position().block.xyz == (0, 64, -56)


def test_climbs_steps_slabs_and_a_ladder_and_drops_down_again(stage):
    stage.set(2, 64, 0, "stone_slab")
    stage.set(3, 64, 0, "stone")
    stage.fill((4, 64, 0), (5, 65, 0), "stone")
    stage.fill((6, 64, 0), (6, 68, 0), "stone")
    stage.fill((5, 66, 0), (5, 68, 0), "ladder[facing=west]")
    stage.succeeds("move", position=stage.at(6, 69, 0))
    assert stage.position().block.xyz == (6, 69, 0)
    stage.succeeds("move", position=stage.at(9, 64, 0))
    assert stage.position().block.xyz == (9, 64, 0)
    assert stage.number(stage.alice, "Health") == 20


def test_goes_round_a_wall_and_lava_and_breaks_nothing(stage):
    stage.give("diamond_pickaxe", "dirt 64")
    stage.fill((3, 64, -4), (3, 66, 4), "dirt")
    stage.fill((2, 63, 5), (4, 63, 7), "lava")
    stage.succeeds("move", position=stage.at(6, 64, 1))
    assert stage.all_hold((3, 64, -4), (3, 66, 4), "dirt")
    assert stage.count("dirt") == 64
    assert stage.number(stage.alice, "Health") == 20


def test_boxed_in_by_bedrock_it_is_unreachable(stage):
    stage.fill((-2, 63, -2), (2, 67, 2), "bedrock hollow")
    result = stage.do("move", position=stage.at(10, 64, 0), options={"timeout": 20})
    assert (result.status, result.code) == ("failed", "UNREACHABLE")


def test_digs_through_earth_only_when_asked(stage):
    stage.fill((-2, 63, -2), (2, 67, 2), "dirt hollow")
    assert stage.do("move", position=stage.at(5, 64, 0)).code == "UNREACHABLE"
    stage.succeeds("move", position=stage.at(5, 64, 0), dig=True)
    assert stage.position().block.xyz == (5, 64, 0)


def test_opens_a_door_and_closes_it_again(stage):
    house = log_house(stage, 4, -2)
    stage.succeeds("move", position=stage.at(6, 64, 0))
    assert stage.position().block.xyz == (6, 64, 0)
    assert house.is_whole()


def test_plans_again_when_the_way_closes(stage):
    job = stage.submit("move", position=stage.at(24, 64, 0))
    until(lambda: stage.position().x > 2)
    stage.fill((20, 64, -3), (20, 66, 3), "stone")
    assert job.wait().success
    assert stage.position().block.xyz == (24, 64, 0)


def test_a_walk_that_stalls_is_planned_again_then_reported(stage):
    """The server keeps putting the bot back, as it does for a move that it disagrees with."""
    stage.fill((-1, 63, -1), (6, 67, 1), "bedrock")
    stage.fill((0, 64, 0), (5, 66, 0), "air")
    job = stage.submit("move", position=stage.at(5, 64, 0))
    while not job.result().status.final:
        stage.put(stage.alice, 0, 64, 0)
        stage.tick(1)
    assert job.result().code == "UNREACHABLE"


def test_a_cancel_while_idle_does_not_swallow_the_next_move(stage):
    done = stage.submit("observe")
    done.wait()
    done.cancel()
    stage.fleet.stop(stage.alice)
    stage.succeeds("move", position=stage.at(4, 64, 0))
    assert stage.position().block.xyz == (4, 64, 0)


def test_moves_after_being_hit_by_a_mob(stage):
    stage.summon("zombie", 1, 64, 0)
    until(lambda: stage.number(stage.alice, "Health") < 20)
    stage.kill("zombie")
    stage.succeeds("move", position=stage.at(-6, 64, 6))
    assert stage.position().block.xyz == (-6, 64, 6)


def test_swims_across_a_moat(stage):
    stage.fill((-1, 63, -2), (11, 67, 2), "bedrock")
    stage.fill((0, 64, 0), (10, 66, 0), "air")
    pool(stage, (3, 60, 0), (7, 63, 0))
    stage.succeeds("move", position=stage.at(10, 64, 0))
    assert stage.position().block.xyz == (10, 64, 0)


def test_swims_to_land_from_the_bottom_of_a_pool(stage):
    pool(stage, (3, 59, -3), (9, 63, 3))
    stage.put(stage.alice, 6, 59, 0)
    stage.succeeds("swim_to_land")
    assert stage.position().y == 64


def test_moves_to_the_nearest_block_that_can_be_seen(stage):
    stage.set(2, 60, 0, "gold_block")
    stage.set(15, 64, 0, "gold_block")
    result = stage.succeeds("move_to_block", blockType="gold_block", reachDistance=2)
    assert result.data["block"]["position"] == stage.at(15, 64, 0).model_dump()
    assert 13 <= stage.position().x <= 15


def test_a_place_named_by_one_bot_is_known_to_all(stage):
    stage.enter(stage.bob, 7, 64, 7)
    stage.succeeds("set_location", stage.bob, name="矿洞 Home", info="by the oak")
    stage.succeeds("set_location", stage.bob, type="update", name="矿洞 home", info="mined out")
    stage.succeeds("move_to_location", locationName="矿洞 HOME", reachDistance=0)
    assert stage.position().block.xyz == (7, 64, 7)
    assert [place.info for place in stage.fleet.locations()] == ["mined out"]
    assert "矿洞 Home" in stage.do("move_to_location", locationName="矿洞 hone").suggestion
    stage.succeeds("set_location", type="delete", name="矿洞 Home")
    assert stage.do("move_to_location", locationName="矿洞 Home").code == "NO_LOCATION"


def test_moves_to_a_mob(stage):
    stage.summon("cow", 12, 64, 3, "{NoAI:1b}")
    stage.succeeds("move_to_entity", entityName="牛", followDistance=2)
    assert stage.position().x > 10
    assert stage.do("move_to_entity", entityName="nobody").code == "NO_ENTITY"


def test_follows_a_player_until_cancelled(stage):
    stage.enter(stage.bob, 2, 64, 0)
    job = stage.submit("move_to_entity", entityName=stage.bob.upper(), continuous=True)
    stage.succeeds("move", stage.bob, position=stage.at(14, 64, 5))
    until(lambda: stage.position().distance_to(stage.position(stage.bob)) < 3.5)
    job.cancel()
    assert job.wait().status == "cancelled"


def test_lists_only_the_blocks_that_can_be_seen(stage):
    stage.set(1, 60, 0, "gold_ore")
    stage.fill((5, 64, -2), (9, 68, 2), "stone")
    stage.fill((7, 65, 0), (7, 66, 0), "air")
    stage.set(7, 67, 0, "gold_ore")
    round_the_back, open_air = stage.set(9, 65, 0, "gold_ore"), stage.set(-20, 64, 0, "gold_ore")
    result = stage.succeeds("find_block", block="gold_ore", count=5)
    positions = [block["position"] for block in result.data["blocks"]]
    assert positions == [round_the_back.model_dump(), open_air.model_dump()]


def test_a_block_seen_by_one_bot_is_known_to_all(stage):
    stage.enter(stage.bob, 20, 64, 0)
    seen = stage.set(22, 64, 0, "emerald_block")
    stage.succeeds("find_block", stage.bob, block="emerald_block")
    result = stage.do("find_block", block="emerald_block", radius=5)
    assert result.code == "NO_BLOCK"
    assert result.data["remembered"][0]["position"] == seen.model_dump()
