"""A short version of `make chaos`."""

import random
from types import SimpleNamespace

import pytest

from chaos import campaign
from chaos.arena import Arena
from chaos.faults import Saboteur
from chaos.history import Halt, Sent, breaches, late_starts, misreported
from support.stage import until


@pytest.mark.slow
def test_the_promises_hold_while_faults_strike(tmp_path):
    rounds = [
        ["kill worker", "drop connections", "freeze redis", "stop bot", "kill bridge"],
        ["zero tail", "kick bot", "remove bot", "kill world"],
    ]
    played = campaign.run(tmp_path, tmp_path, bots=2, rounds=rounds, jobs_per_fault=6, longest=2)
    assert played.problems == []
    assert len(played.statuses) == len(played.sent) > 100


@pytest.mark.long
def test_without_the_claim_a_job_starts_twice_and_the_check_says_so(tmp_path):
    variables = {"PYTHONPATH": str(campaign.WITHOUT_CLAIM)}
    with Arena(tmp_path, tmp_path, 1, **variables) as arena:
        job = arena.fleet.submit("alice", {"action_type": "wait", "seconds": 600})
        until(lambda: job.id in arena.logs("worker-*"))
        Saboteur(arena, random.Random(0), 1).strike("kill worker")
        until(lambda: arena.logs("worker-*").count(job.id) > 1)
        job.cancel()
        memories = {"alice": arena.fleet.memory("alice", kinds=["result"])}
        sent, statuses = [Sent(job.id, "alice", None)], {job.id: ["cancelled"]}
        found = breaches(sent, statuses, memories, arena.logs("worker-*"), "")
    assert found == [f"job {job.id} started 2 times"]


SOUND = {
    "results": {"a": ["succeeded"], "b": ["failed"]},
    "written": [("a", "succeeded"), ("b", "failed")],
    "started": "ab",
    "heard": "ab",
}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, None),
        ({"results": {"a": ["succeeded", "interrupted"], "b": ["failed"]}}, "has the statuses"),
        ({"written": [("a", "succeeded")]}, "in the memory as []"),
        ({"written": SOUND["written"] * 2}, "in the memory"),
        ({"started": "ba"}, "started after the later job"),
        ({"heard": "aab"}, "heard by the server 2 times"),
        ({"heard": "b"}, "never heard it"),
        ({"heard": "abc"}, "which no accepted job says"),
    ],
)
def test_the_check_notices_each_kind_of_breach(change, words):
    history = SOUND | change
    entries = [SimpleNamespace(data={"job_id": i, "status": s}) for i, s in history["written"]]
    found = breaches(
        [Sent(name, "alice", f"says {name}") for name in "ab"],
        history["results"],
        {"alice": entries},
        "\n".join(f"day {at} INFO {name} starts: x" for at, name in enumerate(history["started"])),
        "\n".join(f"INFO <alice> says {name}" for name in history["heard"]),
    )
    assert words in found[0] if words else found == []


def test_the_check_notices_a_start_after_a_stop():
    halts = [Halt(returned=10, earlier=["a", "b", "c"], reported=["b", "c"])]
    assert not list(late_starts(halts, {"a": 1, "b": 9, "later": 11}))
    assert "started after a stop" in next(late_starts(halts, {"a": 11}))
    assert "took it from the queue" in next(late_starts(halts, {"c": 9}))


def test_the_check_notices_a_wrong_listing():
    sent, a, b = [Sent(name, "alice", None) for name in "ab"], ("a", "succeeded"), ("b", "failed")
    assert not list(misreported(sent, SOUND["results"], [b, a]))
    for listed in ([a, b], [b], [b, a, a], [("refused", "queued"), b, a], [b, ("a", "queued")]):
        assert list(misreported(sent, SOUND["results"], listed))
