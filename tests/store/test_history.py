"""`jobs`, `retry` and `logs`, where no worker is needed."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from minefleet import BadInput
from minefleet.actions.registry import all_definitions
from minefleet.models.periods import start_of
from minefleet.store.logs import LogStore
from support.idle_fleet import OBSERVE
from support.shell import Shell, read_until

pytestmark = pytest.mark.xdist_group("store")


def ids(found):
    return [one["job_id"] if isinstance(one, dict) else one.job_id for one in found]


def store_as_released(idle, job_id, submitted, status="succeeded", after=(), finished=None):
    """The keys that the first release wrote for a job. It kept no history."""
    order = {"id": job_id, "bot": "alice", "action_type": "observe", "parameters": {}}
    fields = {"order": json.dumps(order | {"after": after}), "status": status}
    fields["submitted_at"] = f"{submitted:.6f}"
    if status == "queued":
        idle.redis.rpush(idle.keys.queue("alice"), job_id)
    else:
        fields["finished_at"] = f"{finished or submitted + 1:.6f}"
        fields["outcome"] = json.dumps({"status": status})
        idle.redis.hincrby(idle.keys.counters, f"jobs:observe:{status}:")
    idle.redis.hset(idle.keys.job(job_id), mapping=fields)
    if status != "queued":
        idle.redis.expire(idle.keys.job(job_id), 3600)


def test_jobs_are_listed_latest_first_by_bot_and_status(idle):
    good, bad, bobs = idle.ended(), idle.ended("failed"), idle.ended("timed_out", "bob")
    running, queued = idle.fleet.submit_all([OBSERVE] * 2, "alice")
    idle.start(running)
    for words, expected in {
        "": [queued, running, bobs, bad, good],
        "--bot BOB": [bobs],
        "--status failed,Timed-Out": [bobs, bad],
        "--status running --status succeeded --bot alice": [running, good],
        "--status queued --since 1h": [queued],
        f"--before {bobs.id} -n 1": [bad],
        "--status partial": [],
    }.items():
        assert ids(idle.shell.json("jobs", *words.split())) == [job.id for job in expected], words
    assert idle.shell.json("jobs", "--bot", "bob") == [idle.shell.json("job", bobs.id)]
    reply = idle.shell("jobs", "-n", 3)
    assert [line.split()[0] for line in reply.out.splitlines()[1:]] == ids(idle.fleet.jobs()[:3])
    assert f"--before {bobs.id}" in reply.err
    idle.fleet.remove_bot("bob")
    assert ids(idle.fleet.jobs("bob")) == [bobs.id]


def test_pages_hold_each_job_once_while_jobs_end_and_others_arrive(idle):
    sent = idle.fleet.submit_all([OBSERVE | {"bot": bot} for bot in ("alice", "bob")] * 330)
    idle.fleet.cancel_all(sent[::3])
    seen = []
    while page := idle.fleet.jobs(limit=130, before=seen[-1] if seen else None):
        seen += ids(page)
        idle.fleet.cancel_all([sent[-len(seen)], sent[1]])
        idle.fleet.submit("bob", OBSERVE)
    assert seen == [job.id for job in reversed(sent)]


def test_jobs_of_the_released_version_are_listed_and_since_goes_by_their_end(idle):
    now = idle.redis.time()[0]
    store_as_released(idle, "yesterday", now - 86400)
    # One job file, whose last job ended only this morning.
    store_as_released(idle, "zz-first", now - 50_000, "failed")
    store_as_released(idle, "mm-second", now - 50_000, after=["zz-first"], finished=now - 600)
    store_as_released(idle, "aa-third", now - 50_000, "queued", after=["mm-second"])
    new = idle.ended(bot="bob")
    assert ids(idle.fleet.jobs()) == [new.id, "aa-third", "mm-second", "zz-first", "yesterday"]
    assert ids(idle.fleet.jobs(since="8h")) == [new.id, "aa-third", "mm-second"]
    assert ids(idle.fleet.jobs(since=timedelta(minutes=5))) == [new.id, "aa-third"]
    idle.end(idle.fleet.job("aa-third"), "partial")
    # A worker that has not been upgraded goes on working.
    store_as_released(idle, "latecomer", now - 10, "failed")
    failures = idle.fleet.jobs(status="failed,partial,queued")
    assert ids(failures) == ["latecomer", "aa-third", "zz-first"]


def test_the_history_forgets_what_has_expired(idle):
    old = [idle.ended() for _ in range(3)]
    idle.redis.delete(*(idle.keys.job(job.id) for job in old))
    new = [idle.ended() for _ in range(2)]
    assert idle.redis.zcard(idle.keys.history("succeeded")) == 2
    idle.redis.delete(idle.keys.job(new[1].id))
    assert ids(idle.fleet.jobs("alice", limit=1)) == [new[0].id]


def test_a_job_whose_worker_died_is_listed_as_interrupted(idle):
    idle.start(idle.fleet.submit("alice", OBSERVE))
    idle.roster.release_lease("alice", "test")
    assert [result.status for result in idle.fleet.jobs()] == ["interrupted"]


NOW = datetime(2026, 3, 2, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("given", "hours"),
    [
        *((text, 8) for text in ("8h", " 8 Hours ", "８ｈ", "8小时", "480m", "7h60m", 28800)),
        *(("1.5d", 36), ("0s", 0), ("2026-03-01T22:00Z", 10), ("2026-03-02 08:00+02:00", 2)),
        ("9" * 40 + "w", NOW.timestamp() / 3600),
    ],
)
def test_a_period_is_read_as_people_write_it(given, hours):
    assert start_of(given, NOW) == NOW - timedelta(hours=hours)


@pytest.mark.parametrize("given", ["8", "", "-1h", "8x", "h", "1h" * 9999, float("nan"), -1, True])
def test_a_period_that_is_unclear_is_refused(given):
    with pytest.raises(BadInput, match="such as 90s, 30m, 8h"):
        start_of(given, NOW)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("jobs --status faild", "Did you mean 'failed'?"),
        ("jobs --bot alcie", "Did you mean 'alice'?"),
        ("jobs --before 1234", "There is no job '1234'"),
        ("jobs -n -1", "0 or more"),
        ("retry", "--failed"),
        ("retry 1234 --failed", "--failed"),
        ("retry 1234 --bot bob", "need --failed"),
        ("retry 1234", "There is no job '1234'"),
        ("logs alcie", "Did you mean 'alice'?"),
    ],
)
def test_bad_input_names_the_fix(idle, command, words):
    assert words in idle.shell(*command.split(), status=2).err


def test_a_retry_is_a_new_job_with_the_same_parameters(idle):
    chat = {"action_type": "chat", "message": "你好", "intention": "greet"}
    old = idle.ended("failed", action=chat, timeout=7)
    (new,) = idle.shell.json("retry", old.id.upper(), old.id, "--no-wait")
    assert (new["status"], new["retry_of"]) == ("queued", old.id)
    assert new["parameters"] == {"message": "你好", "intention": "greet"}
    assert idle.store.get(new["job_id"]).order.timeout == 7
    assert (old.result().status, old.result().retried_as) == ("failed", new["job_id"])
    refusal = idle.shell("retry", old.id, new["job_id"], status=2).err
    assert "still queued" in refusal and idle.fleet.bot("alice").queued == 1


def test_a_failed_file_goes_on_from_its_failure_in_order_and_only_once(idle):
    entries = [OBSERVE | {"bot": "alice"}] * 2 + [OBSERVE | {"bot": "alice", "id": "last"}]
    done, failed, skipped, bobs = idle.fleet.submit_all(
        [*entries, OBSERVE | {"bot": "bob", "after": "last"}]
    )
    idle.end(done)
    idle.end(failed, "failed")
    for job in (skipped, bobs):
        idle.end(job, "cancelled", "SKIPPED")
    assert idle.fleet.retry_failed("bob") == []
    with ThreadPoolExecutor(4) as threads:
        (new,) = filter(None, threads.map(lambda _: idle.fleet.retry_failed(), range(4)))
    orders = [idle.store.get(job.id).order for job in new]
    assert [order.retry_of for order in orders] == [failed.id, skipped.id, bobs.id]
    assert [order.after for order in orders] == [(), (new[0].id,), (new[1].id,)]
    assert "nothing to send" in idle.shell("retry", "--failed").out


def test_a_skipped_job_waits_for_the_last_attempt_at_its_prerequisite(idle):
    first, follower = idle.fleet.submit_all([OBSERVE] * 2, "alice")
    idle.end(first, "failed")
    idle.end(follower, "cancelled", "SKIPPED")
    second = idle.end(*idle.fleet.retry(first), "failed")
    third, again = (idle.store.get(job.id).order for job in idle.fleet.retry_failed())
    assert (third.retry_of, again.retry_of, again.after) == (second.id, follower.id, (third.id,))


def test_a_retry_that_never_started_does_not_use_up_its_failure(idle):
    idle.ended("failed")
    needless = idle.fleet.retry(idle.ended())
    for _ in range(2):
        (withdrawn,) = idle.fleet.retry_failed()
        idle.fleet.cancel_all([withdrawn, *needless])
    assert [job.result().retry_of for job in idle.fleet.retry_failed()] == [withdrawn.id]


def test_retrying_failures_leaves_alone_what_was_cancelled_or_is_not_the_users(idle):
    cancelled, follower = idle.fleet.submit_all([OBSERVE] * 2, "alice")
    cancelled.cancel()
    idle.end(follower, "cancelled", "SKIPPED")
    idle.ended("failed", goal="a-goal")
    reset = idle.ended("failed", action=all_definitions()["reset_bot"]())
    orphan = idle.ended("failed", "bob")
    idle.fleet.remove_bot("bob")
    assert idle.fleet.retry_failed() == []
    for job, words in ((reset, "only the program that sent it"), (orphan, "has left the fleet")):
        with pytest.raises(BadInput, match=words):
            idle.fleet.retry(job)


def test_a_log_is_shown_as_text_and_followed(idle):
    logs = LogStore(idle.database)
    logs.add("alice", [(1e9, "INFO", "one"), (1e9, "ERROR", "two \x1b[2J 你好\nthree")])
    assert idle.shell.json("logs", "ALICE")[0]["text"] == "one"
    shown = idle.shell("logs", "alice", "-n", 1).out
    assert shown.endswith("ERROR two \\x1b[2J 你好\n    three\n") and "one" not in shown
    follower = idle.shell.start("logs", "alice", "--follow", "--json", "-n", 1)
    read_until(follower.stdout, "two")
    logs.add("alice", [(1e9, "INFO", "x" * 100_000 + "four")])
    assert len(json.loads(follower.stdout.readline())["text"]) < 10_000
    first, *others = idle.fleet.logs("alice")
    assert idle.fleet.logs("alice", after=first.id) == others


def test_the_log_of_a_fleet_that_is_down_comes_from_its_folder(tmp_path):
    shell = Shell(tmp_path)
    shell.home.create()
    text = "2026-03-01 22:00:00,123 ERROR It broke\nValueError: 你好\n"
    shell.home.log("worker-Alice").write_bytes(text.encode() + b"\xff")
    (line,) = shell.json("logs", "alice")
    assert (line["level"], line["text"]) == ("ERROR", "It broke\nValueError: 你好\n\ufffd")
    assert "No fleet is running" in shell("logs", "../bob", status=2).err
