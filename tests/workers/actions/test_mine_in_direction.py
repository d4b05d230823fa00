import psutil


def rock(stage, length):
    stage.give("diamond_pickaxe")
    stage.fill((1, 63, -1), (length + 2, 67, 1), "stone")


def test_digs_a_tunnel_two_high(stage):
    rock(stage, 8)
    result = stage.succeeds("mine_in_direction", direction="east", count=8)
    assert result.data == {"advanced": 8, "mined": 16, "collected": {"cobblestone": 16}}
    assert stage.all_hold((1, 64, 0), (8, 65, 0), "air")
    assert stage.all_hold((1, 66, 0), (9, 66, 0), "stone")
    assert stage.holds(9, 64, 0, "stone")
    assert stage.position().block.xyz == (8, 64, 0)


def test_air_and_water_on_the_way_are_no_failure(stage):
    stage.give("diamond_pickaxe")
    stage.set(2, 63, 0, "water")
    stage.fill((5, 64, 0), (5, 65, 0), "stone")
    result = stage.succeeds("mine_in_direction", direction="+x", count=7)
    assert (result.data["advanced"], result.data["mined"]) == (7, 2)
    assert stage.position().block.x == 7


def test_stops_short_of_lava(stage):
    rock(stage, 8)
    stage.set(5, 64, 0, "lava")
    result = stage.do("mine_in_direction", direction="+x", count=8)
    assert (result.status, result.data["check"], result.data["advanced"]) == ("partial", "fluid", 3)
    assert stage.holds(4, 64, 0, "stone")


def test_force_digs_on_through_falling_gravel(stage):
    rock(stage, 3)
    stage.give("diamond_shovel")
    stage.fill((2, 66, 0), (2, 67, 0), "gravel")
    assert stage.do("mine_in_direction", direction="+x", count=3).data["check"] == "falling"
    stage.succeeds("mine_in_direction", direction="+x", count=2, force=True)
    assert stage.all_hold((1, 64, 0), (3, 65, 0), "air")


def test_bridges_a_hole_in_the_floor(stage):
    rock(stage, 5)
    stage.give("dirt")
    stage.fill((3, 55, 0), (3, 63, 0), "air")
    stage.succeeds("mine_in_direction", direction="+x", count=5)
    assert stage.position().block.xyz == (5, 64, 0)


def test_stops_at_somebodys_wall(stage):
    stage.fill((3, 64, -2), (3, 66, 2), "oak_planks")
    result = stage.do("mine_in_direction", direction="+x", count=5)
    assert result.code == "PROTECTED"
    assert stage.all_hold((3, 64, 0), (3, 65, 0), "oak_planks")


def test_sinks_a_shaft_below_zero(stage):
    stage.give("diamond_pickaxe")
    stage.fill((-1, -8, -1), (1, 4, 1), "deepslate")
    stage.fill((0, 1, 0), (0, 2, 0), "air")
    stage.put(stage.alice, 0.3, 1, 0.2)
    result = stage.succeeds("mine_in_direction", direction="down", count=4)
    assert result.data["collected"] == {"cobbled_deepslate": 4}
    assert stage.position().block.xyz == (0, -3, 0)


def test_a_shaft_stops_above_a_deep_cave(stage):
    stage.fill((-1, 54, -1), (1, 61, 1), "air")
    result = stage.do("mine_in_direction", direction="-y", count=5)
    assert (result.status, result.data["check"], result.data["advanced"]) == ("partial", "drop", 1)
    assert stage.position().y == 63


def test_climbs_a_shaft_on_what_it_has_dug(stage):
    stage.give("diamond_pickaxe")
    stage.fill((0, 50, 0), (0, 51, 0), "air")
    stage.put(stage.alice, 0, 50, 0)
    stage.succeeds("mine_in_direction", direction="up", count=4)
    assert stage.position().block.xyz == (0, 54, 0)


def test_climbs_a_shaft_though_a_busy_machine_runs_its_ticks_in_bursts(stage):
    stage.give("diamond_pickaxe")
    stage.fill((0, 50, 0), (0, 51, 0), "air")
    stage.put(stage.alice, 0, 50, 0)
    bridge = psutil.Process(stage.fleet.bot(stage.alice).bridge_pid)
    job = stage.submit("mine_in_direction", direction="up", count=4, options={"timeout": 200})
    while not job.result().status.final:
        bridge.suspend()
        try:
            stage.tick(5)
        finally:
            bridge.resume()
        stage.tick(1)
    assert job.result().success, job.result()
    assert stage.position().block.xyz == (0, 54, 0)
