"""Bots on a world that runs at another rate, or in lockstep."""

import os
import signal
from contextlib import contextmanager

import pytest

from support.clocks import game_time
from support.stage import WORLD, until

pytestmark = [
    pytest.mark.practice_world,
    pytest.mark.skipif(WORLD["latency_ms"] > 0, reason="lockstep has no latency"),
]


@contextmanager
def at_rate(stage, rate):
    stage.may_hurry = False
    stage.run(f"tick rate {rate}")
    try:
        until(lambda: stage.fleet.status().speed == rate / 20)
        yield
    finally:
        stage.run("tick rate 20")
    until(lambda: stage.fleet.status().speed == 1)


@pytest.fixture
def lockstep(stage):
    stage.may_hurry = True
    with stage.in_lockstep():
        until(lambda: all(stage.fleet.bot(bot).speed == "max" for bot in stage.bots))
        yield stage


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("rate", [12, 100])
def test_bots_dig_and_walk_at_the_servers_rate(stage, rate):
    stage.give("wooden_pickaxe")
    with at_rate(stage, rate):
        before = game_time(stage.fleet.console)
        result = stage.succeeds("mine_at_position", position=stage.set(6, 64, 0, "stone"))
        passed = game_time(stage.fleet.console) - before
    assert stage.count("cobblestone") == 1
    # The dig alone takes 23 ticks, and the server refuses one that is too fast.
    assert 23 <= result.ticks <= passed


def test_a_world_that_cannot_keep_up_says_so_and_the_bots_keep_pace_with_it(stage):
    stage.give("wooden_pickaxe")
    with at_rate(stage, 10_000):
        assert until(lambda: stage.fleet.status().actual_speed) < 500
        stage.succeeds("mine_at_position", position=stage.set(6, 64, 0, "stone"))
    assert stage.count("cobblestone") == 1


def test_in_lockstep_time_passes_only_for_a_job_or_a_step(lockstep):
    stage, console = lockstep, lockstep.fleet.console
    stage.succeeds("observe")
    began = game_time(console)
    console("tick step 7")
    stage.give("coal")
    until(lambda: stage.fleet.state(stage.alice).inventory == {"coal": 1})
    assert game_time(console) == began + 7
    result = stage.fleet.submit(stage.alice, {"action_type": "wait", "seconds": 15}).wait()
    assert result.ticks == game_time(console) - began - 7 == 300


def test_an_idle_bot_respawns_while_time_stands_still(lockstep):
    stage = lockstep
    stage.succeeds("observe")
    began = game_time(stage.fleet.console)
    stage.run(f"kill {stage.alice}")
    until(lambda: stage.fleet.state(stage.alice).position.z < -15)
    until(lambda: stage.fleet.state(stage.alice).health == 20)
    assert game_time(stage.fleet.console) == began


def test_a_deadline_counts_game_time(lockstep):
    result = lockstep.do("wait", seconds=3000, options={"timeout": 20})
    assert (result.code, result.ticks) == ("DEADLINE", 400)


def test_the_world_stops_at_its_limit_in_the_middle_of_a_job(lockstep):
    console = lockstep.fleet.console
    limit = game_time(console) + 50
    console(f"tick limit {limit}")
    job = lockstep.submit("wait", seconds=5)
    until(lambda: "has stopped" in console(f"tick limit {limit}"))
    assert (game_time(console), job.result().status) == (limit, "running")
    console("tick limit none")
    assert job.wait().ticks == 100


@pytest.mark.parametrize("part", ["bridge_pid", "worker_pid"])
def test_a_frozen_bot_does_not_hold_the_world(lockstep, part):
    stage = lockstep
    stage.enter(stage.bob, 3, 64, 3)
    with frozen(getattr(stage.fleet.bot(stage.bob), part)):
        waiting = stage.fleet.submit(stage.bob, {"action_type": "wait", "seconds": 1})
        stage.succeeds("move", position=stage.at(8, 64, 0))
        assert stage.position().block.xyz == (8, 64, 0)
    assert waiting.wait().status.final
    until(lambda: stage.fleet.bot(stage.bob).online)


def test_a_bot_that_has_stood_idle_still_falls(stage):
    stage.may_hurry = False
    stage.tick(70)
    stage.fill((0, 62, 0), (0, 63, 0), "air")
    until(lambda: stage.position().y == 62)
    stage.succeeds("move", position=stage.at(3, 64, 0), dig=True)
