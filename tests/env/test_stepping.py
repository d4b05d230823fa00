import os
import signal

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

from minefleet import BadInput, MinecraftEnv, MinecraftParallelEnv
from minefleet.env import RequestTimeout
from support.clocks import is_frozen

PLANKS = {"action_type": "craft", "item": "oak_planks", "count": 4}


def test_a_task_pays_its_progress_and_ends_the_episode(stage, attach):
    stage.give("oak_log 2")
    env = attach(task={"type": "craft", "item": "planks", "count": 8})
    assert env.step(PLANKS)[1:4] == (0.5, False, False)
    seen, *verdict, info = env.step(PLANKS)
    assert verdict == [0.5, True, False]
    assert stage.inventory() == seen["inventory"] == {"oak_planks": 8}
    assert seen["completed_tasks"] == ["gain 8 planks"]
    assert info["result"]["success"]


def test_a_failed_action_is_information_and_a_step_limit_truncates(attach):
    env = attach(max_steps=2)
    _, reward, _, truncated, info = env.step(PLANKS)
    assert (reward, truncated, info["result"]["code"]) == (0, False, "MISSING_ITEMS")
    assert [kind for kind, _ in info["events"]] == ["onError", "observe"]
    assert env.step(None)[2:4] == (False, True)


def test_the_users_functions_see_what_the_warm_up_hides(stage, attach):
    env = attach(
        warm_up={"nearby_entities": 1, "optional_inventory_items": 2},
        reward_fn=lambda before, after: len(after["inventory"]) - len(before["inventory"]),
        done_fn=lambda after: "diamond" in after["inventory"],
    )
    stage.give("diamond", "stick")
    stage.summon("pig", 3, 64, 0, "{NoAI:1b}")
    stage.tick()
    seen, reward, terminated, *_ = env.step(None)
    assert (seen["inventory"], reward, terminated) == ({"stick": 1}, 2, True)
    assert not {"nearby_entities", "biome", "health", "context"} & seen.keys()
    env.complete_task("first")
    assert env.observe(["nearby_entities", "health"]) == {"nearby_entities": {"pig": 3}}
    env.complete_task("second")
    assert env.observe("inventory") == {"inventory": {"diamond": 1, "stick": 1}}
    with pytest.raises(BadInput, match="Did you mean 'hunger'"):
        env.observe("hungr")


def test_a_chest_is_unknown_until_opened_and_can_be_the_task(stage, attach):
    chest = stage.chest(2, 64, 0, "coal 3")
    stage.give("coal 2")
    env = attach(task={"type": "container", "item": "coal", "count": 5, "position": chest})
    assert env.observe()["chests"] == {str(chest): "Unknown"}
    put = {"action_type": "put_items", "item": "coal", "count": "all"}
    seen, _, done, *_ = env.step(
        {"action_type": "use_chest", "position": chest, "operations": [put]}
    )
    assert (seen["chests"], done) == ({str(chest): {"coal": 5}}, True)


def test_a_time_limit_cuts_a_step_short_and_a_request_timeout_is_an_error(stage, attach):
    long_wait = {"action_type": "wait", "seconds": 600}
    *_, truncated, info = attach(max_seconds=0.3).step(long_wait)
    assert (truncated, info["result"]["status"]) == (True, "cancelled")
    with pytest.raises(RequestTimeout, match="request_timeout"):
        attach(request_timeout=3).step(long_wait)
    assert stage.fleet.bot(stage.alice).running is None


def test_killing_the_bridge_between_steps_costs_nothing(stage, attach):
    stage.give("oak_log 2")
    env = attach(pause_between_steps=True)
    assert env.check_process() is None
    os.kill(stage.fleet.bot(stage.alice).bridge_pid, signal.SIGKILL)
    seen, *_, info = env.step(PLANKS)
    assert info["result"]["success"]
    assert stage.inventory() == seen["inventory"] == {"oak_log": 1, "oak_planks": 4}
    assert env.server_paused and is_frozen(stage.fleet.console)


def test_gymnasium_accepts_the_environment(stage):
    with MinecraftEnv(fleet=stage.fleet, bot="bob") as env:
        check_env(env)
    url = stage.fleet.database.url
    with gymnasium.make("minefleet.env:Minefleet-v0", fleet=url, bot="bob") as env:
        env.reset()
        assert env.step(None)[0] in env.observation_space
    stage.fleet.console("fill -6 63 -6 6 63 6 grass_block")


def test_pettingzoo_accepts_the_parallel_environment(stage):
    with MinecraftParallelEnv(fleet=stage.fleet, max_steps=2, pause_between_steps=True) as env:
        for number, bot in enumerate(env.possible_agents):
            env.action_space(bot).seed(number)
        with pytest.warns(UserWarning, match="ignores the unknown option 'options'"):
            parallel_api_test(env, num_cycles=3)
    stage.fleet.console("fill -6 63 -6 6 63 6 grass_block")


def test_bots_step_at_once_and_share_their_task(stage):
    alice, bob = stage.bots
    task = {"type": "inventory", "item": "oak_planks", "count": 8}
    with MinecraftParallelEnv([alice, bob], fleet=stage.fleet, task=task) as env:
        own = {alice: {"position": stage.at(0, 64, 0)}, bob: {"position": stage.at(4, 64, 0)}}
        env.reset(options={"inventory": {"oak_log": 1}, **own})
        # Each ends only once the other has spoken.
        talk = """await new Promise((heard) => {
          bot.on('chat', (name) => name !== bot.username && (bot.chat('bye'), heard()))
          setInterval(() => bot.chat('hello'), 300)
        })"""
        seen, *_, infos = env.step({bot: {"code": talk, "timeout": 60} for bot in env.agents})
        assert all(info["result"]["success"] for info in infos.values())
        assert seen[alice]["nearby_entities"] == {bob: 4}
        _, rewards, terminated, _, _ = env.step({alice: PLANKS, bob: PLANKS})
        assert (rewards, terminated) == ({alice: 1, bob: 1}, {alice: True, bob: True})
        assert env.agents == []
    assert stage.inventory(alice) == stage.inventory(bob) == {"oak_planks": 4}


def test_a_fleet_of_several_bots_needs_one_named(stage):
    with pytest.raises(BadInput, match="bot='alice'"):
        MinecraftEnv(fleet=stage.fleet).reset()
    with pytest.raises(BadInput, match="Did you mean 'alice'"):
        MinecraftEnv(fleet=stage.fleet, bot="alic").reset()
