"""A part is killed or frozen during a job, with other jobs behind it."""

import os
import signal
import subprocess
from contextlib import closing, suppress
from functools import partial

import pytest

from minefleet import FleetUnavailable
from minefleet.local.processes import module_command
from minefleet.store.counters import Counters
from minefleet.store.database import Database
from support.stage import until

pytestmark = pytest.mark.practice_world


def busy(stage, seconds=600):
    """A running job, and two that wait behind it."""
    running = stage.submit("wait", seconds=seconds)
    until(lambda: running.result().status == "running")
    return running, [stage.submit("chat", message=text) for text in ("one", "two")]


def assert_went_on(stage, queued):
    assert [job.wait(120).status for job in queued] == ["succeeded", "succeeded"]
    said = [entry.data["message"] for entry in stage.remembered(kinds=["conversation"])]
    assert said == ["one", "two"]


def restarts(stage, part, bot=""):
    return Counters(stage.fleet.stores.database).totals().restarts.get((part, bot), 0)


@pytest.mark.parametrize(
    ("part", "blow", "code"),
    [
        ("bridge_pid", signal.SIGKILL, "DISCONNECTED"),
        ("bridge_pid", signal.SIGSTOP, "DISCONNECTED"),
        ("worker_pid", signal.SIGKILL, "WORKER_STOPPED"),
        ("worker_pid", signal.SIGTERM, "WORKER_STOPPED"),
    ],
)
def test_the_job_is_interrupted_and_the_queue_goes_on(stage, part, blow, code):
    running, queued = busy(stage)
    counted = partial(restarts, stage, part.removesuffix("_pid"), stage.alice)
    before = counted()
    os.kill(getattr(stage.fleet.bot(stage.alice), part), blow)
    result = running.wait(120)
    assert (result.status, result.code) == ("interrupted", code)
    assert_went_on(stage, queued)
    assert counted() == before + 1


def test_an_interrupted_job_says_how_far_it_got(stage):
    stage.give("wooden_pickaxe")
    stage.fill((1, 64, -1), (30, 66, 1), "stone")
    job = stage.submit("mine_in_direction", direction="+x", count=25)
    until(lambda: job.result().data.get("mined"))
    os.kill(stage.fleet.bot(stage.alice).worker_pid, signal.SIGKILL)
    assert job.wait(120).status == "interrupted"
    assert job.result().data["mined"] >= 1
    assert stage.holds(1, 65, 0, "air")


def test_a_kicked_bot_says_why_and_comes_back(stage):
    running, queued = busy(stage)
    stage.run(f"kick {stage.alice} Out you go")
    assert "Out you go" in running.wait(120).message
    assert_went_on(stage, queued)
    assert restarts(stage, "connection", stage.alice)


def test_a_killed_server_is_started_and_joined_again(stage, stage_fleet):
    running, queued = busy(stage)
    stage.run("save-all")
    os.kill(stage_fleet.pid("world"), signal.SIGKILL)
    assert running.wait(120).status == "interrupted"
    assert_went_on(stage, queued)


def test_a_walk_on_a_frozen_server_is_not_reported_as_done(stage, stage_fleet):
    job = stage.submit("move", position=stage.at(25, 64, 0))
    until(lambda: stage.position().x > 1)
    os.kill(stage_fleet.pid("world"), signal.SIGSTOP)
    try:
        assert (job.wait(120).status, job.result().code) == ("interrupted", "DISCONNECTED")
    finally:
        os.kill(stage_fleet.pid("world"), signal.SIGCONT)


def test_a_killed_redis_loses_no_job_and_repeats_none(stage, stage_fleet):
    running, queued = busy(stage, seconds=1)
    os.kill(stage_fleet.pid("redis"), signal.SIGKILL)
    assert running.wait(120).status in ("succeeded", "interrupted")
    assert_went_on(stage, queued)
    results = [entry.data["job_id"] for entry in stage.remembered(kinds=["result"])]
    assert results == [job.id for job in (running, *queued)]
    until(lambda: restarts(stage, "redis"))


def test_dropped_redis_connections_do_not_disturb_a_job(stage):
    running, queued = busy(stage)
    with closing(Database(stage.fleet.status().redis_url, "default")) as database:
        for kind in ("normal", "pubsub"):
            database.redis.client_kill_filter(_type=kind, skipme=True)
    with suppress(FleetUnavailable):
        running.result()
    running.cancel()
    assert running.wait(120).status == "cancelled"
    assert_went_on(stage, queued)


def test_a_second_worker_stands_by_and_takes_over_from_a_frozen_one(stage, stage_fleet):
    running, queued = busy(stage)
    first = stage.fleet.bot(stage.alice).worker_pid
    env = os.environ | {"MINEFLEET_HOME": str(stage_fleet.home)}
    command = module_command("minefleet.workers", stage.alice)
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as second:
        try:
            assert "Standing by" in second.stderr.readline()
            assert running.result().status == "running"
            os.kill(first, signal.SIGSTOP)
            assert running.wait(120).status == "interrupted"
            assert_went_on(stage, queued)
            with suppress(ProcessLookupError):
                os.kill(first, signal.SIGCONT)
            log = stage_fleet.home / "logs" / f"worker-{stage.alice}.log"
            until(lambda: "Standing by" in log.read_text())
            stage.succeeds("observe")
            assert stage.fleet.bot(stage.alice).worker_pid == second.pid
        finally:
            second.terminate()
            with suppress(ProcessLookupError):
                os.kill(first, signal.SIGCONT)


@pytest.mark.long
def test_a_frozen_worker_answers_its_caller_leaves_the_game_and_is_replaced(stage):
    running, queued = busy(stage)
    os.kill(stage.fleet.bot(stage.alice).worker_pid, signal.SIGSTOP)
    assert running.wait(120).code == "WORKER_STOPPED"
    until(lambda: stage.alice not in stage.run("list"))
    assert_went_on(stage, queued)


def test_a_chest_job_that_loses_its_server_is_interrupted_and_reports_no_half_move(stage):
    chest = stage.chest(2, 64, 0, "dirt 64")
    operations = [
        {"action_type": way, "item": "dirt", "count": 20} for way in ("take_items", "put_items")
    ]
    job = stage.submit("use_chest", position=chest, operations=operations * 64)
    until(lambda: job.result().data.get("put"))
    stage.run(f"kick {stage.alice} Stop that, or you will be banned")
    result = job.wait(120)
    assert (result.status, result.code) == ("interrupted", "DISCONNECTED")
    assert result.data.get("contents") in (None, {"dirt": 44}, {"dirt": 64})
