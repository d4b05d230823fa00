"""Long queues and odd jobs, on a real worker."""

from minefleet.models.results import Outcome, Status
from minefleet.store.jobs import MAX_QUEUED, JobSpec
from support.idle_fleet import OBSERVE
from support.stage import until

WAIT = {"action_type": "wait", "seconds": 600}


def test_a_stop_with_a_full_queue_lets_no_further_job_start(stage):
    jobs = stage.fleet.submit_all([OBSERVE] * MAX_QUEUED, stage.alice)
    jobs[0].wait(60)
    first, *others = stage.fleet.stop(stage.alice)
    first.wait(60)
    assert others[-1].id == jobs[-1].id
    ends = {(result.code, result.started_at) for result in stage.fleet.results(others)}
    assert ends == {("CANCELLED", None)}
    stage.succeeds("observe")


def test_a_long_file_runs_in_order_with_a_later_job_behind_it(stage):
    jobs = stage.fleet.submit_all([OBSERVE] * 120, stage.alice)
    jobs.append(stage.fleet.submit(stage.alice, OBSERVE))
    assert jobs[-1].wait(240).success
    results = stage.remembered(kinds=["result"])
    assert [(entry.data["job_id"], entry.data["status"]) for entry in results] == [
        (job.id, "succeeded") for job in jobs
    ]


def test_a_job_from_a_client_that_knows_more_actions_fails_alone(stage):
    worker = stage.fleet.bot(stage.alice).worker_pid
    order = JobSpec(id="from-the-future", bot=stage.alice, action_type="fly", parameters={})
    stage.fleet.thinking.jobs.record([order])
    result = stage.fleet.job(order.id).wait(20)
    assert (result.status, result.code) == ("failed", "BAD_INPUT") and "'fly'" in result.message
    stage.succeeds("observe")
    assert stage.fleet.bot(stage.alice).worker_pid == worker


def test_lost_records_neither_jam_the_queue_nor_let_a_job_run_after_a_failure(stage):
    fleet, store = stage.fleet, stage.fleet.thinking.jobs
    blocker = fleet.submit(stage.alice, WAIT)
    lost, failed, succeeded = (fleet.submit(stage.alice, OBSERVE) for _ in range(3))
    followers = [fleet.submit(stage.alice, OBSERVE, after=job) for job in (failed, succeeded)]
    for job, status in ((failed, Status.FAILED), (succeeded, Status.SUCCEEDED)):
        store.finish(store.get(job.id).order, Outcome(status=status), expected=Status.QUEUED)
    fleet.database.redis.delete(*(fleet.database.keys.job(j.id) for j in (lost, failed, succeeded)))
    blocker.cancel()
    assert [job.wait(20).code for job in followers] == ["SKIPPED", None]


def test_a_worker_says_why_it_starts_nothing_while_redis_evicts(stage):
    fleet = stage.fleet
    blocker, job = (fleet.submit(stage.alice, action) for action in (WAIT, OBSERVE))
    fleet.database.redis.config_set("maxmemory-policy", "allkeys-lru")
    try:
        blocker.cancel()
        until(lambda: job.result().status != "queued" or fleet.bot(stage.alice).blocked)
        assert job.result().status == "queued"
        assert "noeviction" in fleet.bot(stage.alice).blocked
        until(lambda: "noeviction" in fleet.logs(stage.alice, 1)[0].text)
    finally:
        fleet.database.redis.config_set("maxmemory-policy", "noeviction")
    assert job.wait(60).success
    until(lambda: not any(bot.blocked for bot in fleet.status().bots))


def test_a_failure_is_listed_logged_and_retried(stage):
    failed = stage.do("toss_item", item="apple")
    assert stage.fleet.jobs(stage.alice, "failed", "1h")[0] == failed
    until(lambda: f"{failed.job_id} failed" in stage.fleet.logs(stage.alice, 1)[0].text)
    stage.give("apple")
    stage.tick()
    (again,) = stage.fleet.retry(failed.job_id)
    assert again.wait(60).success and stage.count("apple") == 0
