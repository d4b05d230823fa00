"""Stops, removals and Ctrl-C leave no job behind."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from minefleet import BadInput
from minefleet.actions import Wait
from minefleet.orchestrator.requests import MemoryQuery
from minefleet.store.database import Database
from minefleet.store.jobs import JobStore
from minefleet.store.roster import Roster
from support.idle_fleet import OBSERVE
from support.shell import finish
from support.stage import until

pytestmark = pytest.mark.xdist_group("store")


def press_ctrl_c_after(monkeypatch, owner, name):
    method = getattr(owner, name)

    def interrupted(*arguments, **options):
        found = method(*arguments, **options)
        os.kill(os.getpid(), signal.SIGINT)
        return found

    monkeypatch.setattr(owner, name, interrupted)


def test_one_script_halts_every_bot_before_any_record_is_written(idle, monkeypatch):
    sent = [idle.fleet.submit_all([OBSERVE] * 600, bot) for bot in ("alice", "bob")]
    for jobs in sent:
        idle.start(jobs[0])
    script, seen = Database.script, []

    def watched(*arguments):
        found = script(*arguments)
        bots = map(idle.roster.status, ("alice", "bob"))
        seen.append([(b.queued, idle.redis.hget(idle.keys.job(b.running), "cancel")) for b in bots])
        return found

    monkeypatch.setattr(Database, "script", watched)
    stopped = idle.fleet.stop_bots()
    monkeypatch.undo()
    assert seen[0] == [(0, "1"), (0, "1")]
    assert [job.id for job in stopped] == [job.id for jobs in sent for job in jobs]
    assert {result.code for result in idle.fleet.results(sent[0][1:])} == {"CANCELLED"}
    entries = idle.fleet.memory("bob")
    assert [entry.data["job_id"] for entry in entries] == [job.id for job in sent[1][1:]]
    one_by_one = idle.fleet.submit("bob", OBSERVE)
    one_by_one.cancel()
    (alone,) = idle.fleet.memory("bob", 1)
    assert (alone.text, alone.data | {"job_id": 0}) == (
        entries[0].text,
        entries[0].data | {"job_id": 0},
    )


def test_the_next_stop_ends_the_jobs_of_a_client_that_died_halfway(idle):
    from minefleet.store.cancellation import BulkCancellation

    job = idle.fleet.submit("alice", OBSERVE)
    BulkCancellation(idle.database, idle.store).withdraw(["alice"])
    assert idle.start(job) == "not_next"
    idle.fleet.stop("bob")
    assert job.result().status == "cancelled"


def test_ctrl_c_while_run_submits_leaves_none_of_its_jobs_and_all_the_others(idle, tmp_path):
    other = idle.fleet.submit("alice", OBSERVE)
    (tmp_path / "jobs.json").write_text(json.dumps([OBSERVE] * 4000))
    process = idle.shell.start("run", "jobs.json", "--bot", "alice")
    until(lambda: idle.fleet.bot("alice").queued > 1)
    for _ in range(3):
        process.send_signal(signal.SIGINT)
    reply = finish(process, status=None)
    assert idle.store.queued("alice") == [other.id]
    assert reply.status in (130, -signal.SIGINT) and "Cancelled" in reply.err


@pytest.mark.parametrize(
    "moment", [(JobStore, "record"), (Roster, "status")], ids=["during", "after"]
)
@pytest.mark.parametrize(
    "command", ["do alice observe", "do alice observe --no-wait", "retry --failed --no-wait"]
)
def test_ctrl_c_in_any_command_that_submits_leaves_no_job(idle, monkeypatch, command, moment):
    idle.ended("failed")
    press_ctrl_c_after(monkeypatch, *moment)
    assert "Cancelled" in idle.shell(*command.split(), status=130).err
    monkeypatch.undo()
    assert idle.store.queued("alice") == []


def test_ctrl_c_does_not_cut_an_add_or_a_remove_in_half(idle, monkeypatch):
    job = idle.fleet.submit("bob", OBSERVE)
    press_ctrl_c_after(monkeypatch, Roster, "enrol")
    idle.shell("add", "carol", "dave", status=130)
    assert idle.roster.take_worker_requests() == ["carol", "dave"]
    press_ctrl_c_after(monkeypatch, Database, "script")
    idle.shell("remove", "bob", "carol", status=130)
    monkeypatch.undo()
    assert [bot.name for bot in idle.roster.bots()] == ["alice", "dave"]
    assert job.result().status == "cancelled"


def test_a_job_that_races_a_removal_is_refused_or_cancelled(idle):
    accepted, removed = [], threading.Event()

    def submit():
        while not removed.is_set():
            with suppress(BadInput):
                accepted.append(idle.fleet.submit("bob", OBSERVE))

    with ThreadPoolExecutor(4) as threads:
        senders = [threads.submit(submit) for _ in range(4)]
        until(lambda: len(accepted) > 20)
        idle.fleet.remove_bot("bob")
        removed.set()
    assert not any(sender.exception() for sender in senders)
    assert {job.result().status for job in accepted} == {"cancelled"}
    assert idle.fleet.add_bots("bob", wait=False)[0].queued == 0


def test_a_goal_that_races_a_removal_is_refused(idle):
    draft = idle.fleet.draft_goal("bob", "obtain 3 coal")
    idle.fleet.remove_bot("bob")
    with pytest.raises(BadInput, match="bob has been removed"):
        idle.fleet.give_goal(draft)
    assert idle.fleet.stores.goals.active() == []


def test_jobs_that_the_released_version_stranded_do_not_run_when_the_bot_is_back(idle):
    job = idle.fleet.submit("bob", OBSERVE)
    idle.roster.retire("bob")
    assert idle.fleet.add_bots("bob", wait=False)[0].queued == 0
    assert job.result().status == "cancelled"


def test_an_action_class_that_no_worker_has_is_refused(idle):
    class Nap(Wait):
        """Sleep."""

    with pytest.raises(BadInput, match="No worker knows the action 'nap'"):
        idle.fleet.submit("alice", Nap())
    assert idle.fleet.bot("alice").queued == 0


@pytest.mark.parametrize("before", ["0-0", "000-00", "0-1"])
def test_the_page_before_the_first_possible_entry_is_empty(idle, before):
    idle.ended()
    page = MemoryQuery(before=before).run(idle.fleet, "alice")
    assert (page.entries, page.before) == ([], None)


def test_requests_for_workers_outlast_a_lost_reply(idle):
    roster = idle.roster
    roster.request_worker("carol")
    assert roster.take_worker_requests("first") == ["carol"]
    roster.request_worker("dave")
    assert roster.take_worker_requests("first") == ["carol"]
    assert roster.take_worker_requests("second") == ["dave"]
    assert roster.take_worker_requests("third") == []
