import sys
from contextlib import closing

import pytest
import requests

from minefleet import BadInput, Fleet
from minefleet.errors import NewerFormat
from minefleet.fleetfile import load_settings
from minefleet.local import processes
from minefleet.models.results import Outcome, Status
from minefleet.models.settings import Retention
from minefleet.store.database import FORMAT, Database
from minefleet.store.jobs import MAX_QUEUED, JobSpec, JobStore
from minefleet.store.memory import Kind, MemoryStore
from minefleet.workers.bot.bridge import Bridge
from minefleet.workers.bot.wire.requests import AbortRequest
from support.shell import fleet_without_workers

pytestmark = pytest.mark.slow


@pytest.fixture
def shell(tmp_path):
    with fleet_without_workers(tmp_path, "alice") as shell:
        yield shell


@pytest.fixture
def database(shell):
    with closing(Database(shell.env["MINEFLEET_REDIS_URL"], "default")) as database:
        yield database


def order(number):
    return JobSpec(id=f"{number:x}", bot="alice", action_type="observe", parameters={})


def test_a_full_queue_refuses_the_next_job_with_the_fix(shell, database):
    JobStore(database, Retention()).record([order(number) for number in range(MAX_QUEUED)])
    assert "minefleet stop alice" in shell("do", "alice", "observe", status=2).err
    assert shell.json("status")["bots"][0]["queued"] == MAX_QUEUED


def test_an_oversized_job_is_refused(shell):
    operation = {"action_type": "put_items", "item": "dirt"}
    with shell.connect() as fleet:
        for action in (
            {"action_type": "chat", "message": "x" * 10_000_000},
            {"action_type": "use_chest", "position": [0, 0, 0], "operations": [operation] * 9999},
        ):
            with pytest.raises(BadInput, match="at most") as refusal:
                fleet.submit("alice", action)
            assert len(str(refusal.value)) < 300
        assert fleet.bot("alice").queued == 0


def test_recording_a_job_again_after_a_lost_reply_queues_it_once(database):
    jobs = JobStore(database, Retention())
    jobs.record([order(1), order(2)])
    jobs.record([order(1), order(2)])
    assert jobs.queued("alice") == ["1", "2"]


def test_only_the_lease_holder_starts_the_first_job_and_only_once(database):
    jobs = JobStore(database, Retention())
    jobs.record([order(1), order(2)])
    database.redis.set(database.keys.lease("alice"), "mine")
    assert jobs.claim(order(1), "theirs", "a") == "no_lease"
    assert jobs.claim(order(2), "mine", "a") == "not_next"
    assert jobs.claim(order(1), "mine", "a") == jobs.claim(order(1), "mine", "a") == "started"
    assert jobs.claim(order(1), "mine", "b") == "not_queued"
    done = Outcome(status=Status.SUCCEEDED)
    assert not jobs.finish(order(1), done, expected=Status.RUNNING, token="theirs")
    assert jobs.finish(order(1), done, expected=Status.RUNNING, token="mine")
    assert not jobs.finish(order(1), done, expected=Status.RUNNING, token="mine")
    assert database.redis.xlen(database.keys.memory("alice")) == 1


def test_records_and_memory_are_kept_as_long_as_the_settings_say(database):
    retention = Retention(memory_entries=100, job_days=2)
    jobs, memory = JobStore(database, retention), MemoryStore(database, retention)
    jobs.record([order(1)])
    assert database.redis.ttl(database.keys.job("1")) == -1
    jobs.cancel(order(1))
    assert 24 * 3600 < database.redis.ttl(database.keys.job("1")) <= 48 * 3600
    for number in range(500):
        memory.add("alice", Kind.EVENT, str(number), {})
    kept = memory.latest("alice", None)
    assert 100 <= len(kept) <= 200
    assert kept[-1].text == "499"


def test_a_store_of_a_newer_format_is_refused_untouched(shell, database):
    database.redis.set(database.keys.format, FORMAT + 1)
    before = database.redis.info("persistence")
    for words in (["status"], ["do", "alice", "observe"], ["worker", "alice"], ["up", "-d"]):
        assert "Upgrade minefleet" in shell.run(*words, status=1).err
    with pytest.raises(NewerFormat):
        Fleet.connect(database.url)
    assert database.redis.info("persistence")["aof_current_size"] == before["aof_current_size"]


def test_a_log_is_rotated(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "LOG_BYTES", 1000)
    child = processes.Child([sys.executable, "-c", "print('x\\n' * 5000)"], tmp_path / "a.log")
    child.close()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.log", "a.log.1", "a.log.2"]
    assert all(path.stat().st_size <= 1000 for path in tmp_path.iterdir())


def test_listening_beyond_loopback_needs_a_password(shell):
    with pytest.raises(BadInput, match="MINEFLEET_WEB_PASSWORD"):
        load_settings(web={"listen": "0.0.0.0"})
    with pytest.raises(BadInput, match="12 or more") as refusal:
        load_settings(web={"listen": "0.0.0.0", "password": "hunter2"})
    assert "hunter2" not in str(refusal.value)
    assert "MINEFLEET_RCON_PASSWORD" in shell("world", "--listen", "0.0.0.0", status=2).err


def test_the_bridge_answers_only_to_its_token():
    bridge = Bridge()
    try:
        bridge.await_ready()
        url = f"http://127.0.0.1:{bridge._port}/abort"
        for headers in ({}, {"Authorization": "Bearer " + "0" * 48}):
            assert requests.post(url, json={}, headers=headers, timeout=30).status_code == 401
        assert bridge.call(AbortRequest(through=1)) is None
    finally:
        bridge.close()


@pytest.mark.practice_world
def test_a_join_command_is_sent_and_its_password_is_kept_nowhere(stage_fleet, tmp_path):
    commands = ["/login open-sesame", "/me has arrived"]
    server = {"address": stage_fleet.fleet.status().server, "join_commands": commands}
    with Fleet.launch(home=tmp_path, bots=["guest"], server=server, flower=False) as fleet:
        fleet.submit("guest", {"action_type": "observe"}).wait()
        remembered = " ".join(entry.model_dump_json() for entry in fleet.memory("guest"))
    assert "login ***" in remembered
    logs = [log.read_text() for log in (tmp_path / "logs").iterdir()]
    assert not any("open-sesame" in text for text in (remembered, *logs))
