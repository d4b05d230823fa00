import pytest

from minefleet import BadInput, MinecraftEnv
from minefleet.control import reset_bots
from minefleet.env import NotReset
from minefleet.models.geometry import Point


def test_a_hard_reset_leaves_exactly_what_was_asked_for(stage, env):
    stage.give("diamond 3")
    stage.run(f"item replace entity {stage.alice} armor.feet with golden_boots")
    stage.run(f"damage {stage.alice} 9")
    stage.run(f"effect give {stage.alice} poison 100")
    stage.starve(15)
    bridge = stage.fleet.bot(stage.alice).bridge_pid
    carried = {"dirt": 70, "Iron Pickaxe": 1, "煤炭": 5, "minecraft:stick": 2, "apple": 0}
    worn = ["iron_helmet", None, None, None, "iron_pickaxe", "shield"]

    seen, info = env.reset(
        options={"inventory": carried, "equipment": worn, "position": stage.at(3, 64, 4)}
    )

    expected = {"dirt": 70, "iron_pickaxe": 1, "coal": 5, "stick": 2}
    assert stage.inventory() == expected | {"iron_helmet": 1, "shield": 1}
    assert "iron_pickaxe" in stage.run(f"data get entity {stage.alice} SelectedItem")
    assert stage.position() == Point(x=3.5, y=64, z=4.5)
    assert stage.number(stage.alice, "Health") == stage.number(stage.alice, "foodLevel") == 20
    assert "poison" not in stage.run(f"data get entity {stage.alice}")
    assert (seen["inventory"], seen["equipment"]) == (expected, worn)
    assert [kind for kind, _ in info["events"]] == ["observe"]
    assert stage.fleet.bot(stage.alice).bridge_pid == bridge


def test_a_soft_reset_keeps_the_items_and_may_move_the_bot(stage, env):
    stage.give("diamond 3")
    seen, _ = env.reset(options={"mode": "soft", "position": stage.at(-5, 64, 0).xyz})
    assert stage.inventory() == seen["inventory"] == {"diamond": 3}
    assert stage.position().x == -4.5


def test_a_hard_reset_finds_room_at_a_spawn_that_was_built_on(stage, env):
    stage.fleet.console("fill 0 64 0 0 66 0 stone")
    try:
        seen, _ = env.reset()
    finally:
        stage.fleet.console("fill 0 64 0 0 66 0 air")
    assert seen["position"] == {"x": 0.5, "y": 67, "z": 0.5}


def test_the_seed_decides_where_a_spread_ends_and_it_is_dry(stage, env):
    stage.fill((-8, 63, -8), (8, 63, 0), "water")
    options = {"position": stage.at(0, 64, 0), "spread": 8}
    places = []
    for seed in (1, 2, 1):
        env.reset(seed=seed, options=options)
        places.append(stage.position())
    assert places[0] == places[2] != places[1]
    assert all(at.y == 64 and 1 <= at.z <= 9 and abs(at.x) <= 9 for at in places)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "soft", "inventory": {"dirt": 1}}, "a soft reset keeps the inventory"),
        ({"inventory": {"dimond": 1}}, "Did you mean diamond"),
        ({"inventory": {"dirt 1\nop bob": 1}}, "has no item"),
        ({"equipment": {"head": "stone run op bob"}}, "has no item"),
        ({"inventory": {"iron_pickaxe": 37}}, "needs 37 slots"),
        ({"position": [0, float("nan"), 0]}, "position.y"),
        ({"waitTick": 3}, "Did you mean 'wait_ticks'"),
    ],
)
def test_a_reset_that_cannot_be_right_changes_nothing(stage, env, options, cause):
    stage.give("diamond 3")
    with pytest.raises(BadInput, match=cause):
        env.reset(options=options)
    assert stage.inventory() == {"diamond": 3}
    assert env.has_reset


def test_several_bots_are_reset_without_an_environment(stage):
    wanted = {
        stage.alice: {"inventory": {"coal": 1}, "position": stage.at(1, 64, 0)},
        stage.bob: {"inventory": {"stick": 2}, "position": stage.at(5, 64, 0)},
    }
    reset_bots(stage.fleet, wanted)
    assert (stage.inventory(), stage.inventory(stage.bob)) == ({"coal": 1}, {"stick": 2})
    assert stage.position(stage.bob).x == 5.5


def test_nothing_steps_before_a_reset_or_after_closing(stage):
    env = MinecraftEnv(fleet=stage.fleet, bot=stage.alice)
    assert (env.has_reset, env.connected, env.server_paused, env.pause()) == (False,) * 4
    with pytest.raises(NotReset, match="has not been reset"):
        env.step(None)
    env.reset(options={"mode": "soft"})
    assert (env.has_reset, env.connected, env.server_paused) == (True, True, False)
    assert (env.close(), env.close(), env.connected) == (True, True, False)
    with pytest.raises(NotReset, match="is closed"):
        env.observe()
    assert stage.fleet.bot(stage.alice).online


@pytest.mark.parametrize("action_type", ["reset_bot", "run_code", "sense"])
def test_no_json_can_ask_for_a_reset_or_for_code(stage, env, action_type):
    for send in (env.step, lambda action: stage.fleet.submit(stage.alice, action)):
        with pytest.raises(BadInput, match="Unknown action"):
            send({"action_type": action_type})
