"""The promises of a job, on a real worker."""

from minefleet.store.broker import celery_app, queue_name
from minefleet.store.database import Database
from support.stage import until


def running(stage, action_type="wait", **parameters):
    job = stage.submit(action_type, **parameters or {"seconds": 600})
    until(lambda: job.result().status == "running")
    return job


def results(stage):
    return [entry.data["job_id"] for entry in stage.remembered(kinds=["result"])]


def test_jobs_run_in_order_an_urgent_one_next_and_a_cancelled_one_never(stage):
    first = running(stage)
    queued = [stage.submit("chat", message=f"job {number}") for number in range(5)]
    stage.submit("chat", message="urgent", options={"urgent": True})
    assert queued[2].cancel().status == "cancelled"
    first.cancel()
    queued[-1].wait()
    lines = [entry.data for entry in stage.remembered(kinds=["conversation"])]
    said = [line["message"] for line in lines if line["own"]]
    assert said == ["urgent", "job 0", "job 1", "job 3", "job 4"]
    assert queued[2].result().started_at is None


def test_the_result_and_the_state_after_it_are_in_the_memory_together(stage):
    result = stage.succeeds(
        "mine_at_position", position=stage.set(2, 64, 0, "dirt"), intention="soil"
    )
    entry = stage.remembered(kinds=["result"])[-1]
    assert (entry.data["job_id"], entry.data["data"]) == (result.job_id, result.data)
    assert entry.data["parameters"]["intention"] == "soil"
    assert stage.fleet.state(stage.alice).inventory == {"dirt": 1}


def test_the_state_follows_the_server_while_the_bot_is_idle(stage):
    stage.give("apple 3")
    stage.run(f"damage {stage.alice} 4")
    until(lambda: stage.fleet.state(stage.alice).inventory == {"apple": 3})
    until(lambda: any("Lost 4 health" in entry.text for entry in stage.remembered()))
    assert stage.succeeds("observe").data["inventory"] == {"apple": 3}


def test_a_cancel_in_the_middle_of_a_dig_leaves_the_block_and_a_working_bot(stage):
    stage.give("wooden_pickaxe")
    job = running(stage, "mine_at_position", position=stage.set(2, 64, 0, "obsidian"), force=True)
    stage.tick(4)
    job.cancel()
    assert (job.wait().status, job.result().code) == ("cancelled", "CANCELLED")
    stage.succeeds("mine_at_position", position=stage.set(-2, 64, 0, "stone"))
    assert stage.holds(2, 64, 0, "obsidian")


def test_a_cancelled_walk_stops(stage):
    job = running(stage, "move", position=stage.at(35, 64, 0))
    until(lambda: stage.position().x > 2)
    job.cancel()
    job.wait()
    stage.tick(10)
    stopped = stage.position()
    stage.tick(10)
    assert stage.position().distance_to(stopped) < 0.05
    assert stopped.x < 35


def test_a_deadline_ends_a_job_with_what_it_has_done_and_closes_its_window(stage):
    furnace = stage.chest(2, 64, 0, "raw_iron 64", "coal 8", block="furnace")
    result = stage.do("use_furnace", position=furnace, wait=True, options={"timeout": 4})
    assert (result.status, result.code) == ("timed_out", "DEADLINE")
    assert result.data["input"]["name"] == "raw_iron"
    stage.give("oak_log")
    stage.succeeds("craft", item="oak_planks")


def test_a_death_ends_the_job_with_its_cause_and_place_and_the_bot_respawns(stage):
    stage.give("diamond")
    furnace = stage.chest(2, 64, 0, "raw_iron 64", "coal 8", block="furnace")
    job = stage.submit("use_furnace", position=furnace, wait=True)
    # A job is running a moment before it acts, and a death in that moment is not its own.
    until(lambda: job.result().data)
    stage.run(f"damage {stage.alice} 100 minecraft:fall")
    result = job.wait()
    assert (result.status, result.code) == ("failed", "DIED")
    assert result.data["position"] == stage.at(0, 64, 0).model_dump()
    assert "hit the ground" in result.data["cause"]
    assert [entry.data.get("event") for entry in stage.remembered()][-2:] == ["death", None]
    stage.succeeds("move", position=stage.at(-17, 64, -20))
    assert stage.inventory() == {}


def test_a_job_waits_for_another_bots_job_and_is_skipped_when_that_fails(stage):
    stage.enter(stage.bob)
    bobs = stage.submit("wait", stage.bob, seconds=600)
    skipped = stage.submit("observe", options={"after": [bobs]})
    always = stage.submit("observe", options={"after": [bobs], "always": True})
    urgent = stage.submit("observe", options={"urgent": True})
    assert urgent.wait().success
    assert skipped.result().status == "queued"
    bobs.cancel()
    assert (skipped.wait().status, skipped.result().code) == ("cancelled", "SKIPPED")
    assert always.wait().success


def test_a_job_that_does_not_start_in_time_expires(stage):
    running(stage)
    result = stage.do("observe", options={"expires_in": 0.2})
    assert (result.status, result.code, result.started_at) == ("timed_out", "EXPIRED", None)


def test_jobs_whose_messages_were_lost_run_all_the_same_and_in_order(stage):
    first = running(stage)
    lost = [stage.submit("observe") for _ in range(2)]
    database = Database(stage.fleet.status().redis_url, "default")
    messages = database.redis.keys(f"{database.keys.celery_prefix}{queue_name(stage.alice)}*")
    assert database.redis.delete(*messages)
    database.close()
    last = stage.submit("observe")
    first.cancel()
    assert last.wait().success
    assert results(stage) == [job.id for job in (first, *lost, last)]


def test_repeated_and_hand_made_messages_run_nothing(stage):
    stage.give("dirt 5")
    done = stage.succeeds("toss_item", item="dirt")
    with celery_app(stage.fleet.status().redis_url, "default") as app:
        for task_id in (done.job_id, "no-such-job"):
            app.send_task("toss_item", ["x"], task_id=task_id, queue=queue_name(stage.alice))
    last = stage.succeeds("observe")
    assert results(stage) == [done.job_id, last.job_id]
    assert stage.count("dirt") == 4
