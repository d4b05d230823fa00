import threading
import time
from datetime import datetime

import pytest

from minefleet.errors import BadInput
from minefleet.fleetfile import load_settings
from minefleet.orchestrator.scheduler import Scheduler
from minefleet.store.schedules import ScheduleStore
from support.idle_fleet import OBSERVE


def at(idle, seconds):
    """Sets the game clock, as a worker does, and lets a scheduler look."""
    idle.fleet.stores.clock.follow("world", seconds, lockstep=True)
    Scheduler(idle.fleet).tick()
    return idle.fleet.schedules()[0]


def test_a_run_is_skipped_while_the_last_goes_on_and_missed_runs_do_not_pile_up(idle):
    idle.fleet.add_schedule("ALICE", OBSERVE, every="1m")
    (first,) = at(idle, 0).last_jobs
    assert (at(idle, 59).skipped, at(idle, 61).skipped) == (0, 1)
    idle.end(idle.fleet.job(first))
    assert at(idle, 3600).runs == 2
    idle.end(idle.fleet.job(idle.store.queued("alice")[0]))
    assert at(idle, 3610).runs == 2 and not idle.store.queued("alice")


def test_schedulers_that_look_at_once_queue_one_job_for_each_bot(idle):
    idle.fleet.add_schedule("all", OBSERVE, every="1h")
    threads = [threading.Thread(target=Scheduler(idle.fleet).tick) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [len(idle.store.queued(bot)) for bot in ("alice", "bob")] == [1, 1]
    assert idle.fleet.schedules()[0].runs == 1


def test_a_scheduler_that_died_after_queueing_does_not_cause_a_second_job(idle):
    added = idle.fleet.add_schedule("alice", OBSERVE, every="1h")
    ScheduleStore(idle.database).replace(at(idle, 0), added)
    assert at(idle, 1).runs == 1 and len(idle.store.queued("alice")) == 1


def test_a_schedule_says_why_it_could_not_be_sent(idle):
    idle.fleet.add_schedule("bob", OBSERVE, every="1m")
    idle.fleet.remove_bot("bob")
    assert "Unknown bot 'bob'" in at(idle, 0).problem


def test_the_commands_add_list_and_remove_one(idle):
    words = ("schedule", "add", "alice,bob", "wait", "seconds=2", "--cron", "30  6 * * *")
    added = idle.shell.json(*words)
    assert idle.shell.json(*words)["id"] == added["id"]
    due = datetime.fromtimestamp(round(added["due"])).astimezone()
    assert (due.hour, due.minute) == (6, 30) and 0 < added["due"] - time.time() <= 25 * 3600
    assert "cron 30 6 * * *" in idle.shell("schedule", "list").out
    idle.shell("schedule", "remove", added["id"].upper())
    assert idle.shell.json("schedule", "list") == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("alice", "observe"), "either every"),
        (("alice", "observe", "--every", "10"), "with its unit"),
        (("alice", "observe", "--cron", "0 6 31 2 *"), 'such as "0 6 * * *"'),
        (("alice", "observe", "--cron", "61 * * * *"), 'such as "0 6 * * *"'),
        (("eve", "observe", "--every", "1m"), "Unknown bot 'eve'"),
    ],
)
def test_a_bad_schedule_is_refused(idle, words, message):
    assert message in idle.shell("schedule", "add", *words, status=2).err
    assert idle.fleet.schedules() == []


def test_those_of_the_fleet_file_follow_it_and_the_others_stay(idle, tmp_path):
    def start_with(action):
        file = tmp_path / "fleet.toml"
        file.write_text(f'[[schedules]]\nbots = "alice"\nevery = "5m"\naction = {{ {action} }}')
        ScheduleStore(idle.database).follow_file(load_settings(file).schedules)
        return [one.action["action_type"] for one in idle.fleet.schedules()]

    idle.fleet.add_schedule("bob", OBSERVE, every="1h")
    assert start_with('action_type = "unload"') == ["observe", "unload"]
    assert start_with('action_type = "sort_storage"') == ["observe", "sort_storage"]
    with pytest.raises(BadInput, match=r"schedules\[1\].action: Unknown action 'sort'"):
        start_with('action_type = "sort"')
