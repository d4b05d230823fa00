import socket
import threading
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil
import pytest

from minefleet import Fleet, MinefleetError
from minefleet.local import toolchain
from minefleet.local.home import Home
from minefleet.store.broker import celery_app, deliver
from minefleet.store.database import Database
from minefleet.store.jobs import JobSpec
from minefleet.workers.runtime.refusals import Refusal, judge
from support.stage import until

pytestmark = [pytest.mark.practice_world, pytest.mark.slow]


@contextmanager
def reluctant_door(address, refusals):
    """A relay to the server that resets its first connections."""
    host, port = address.split(":")
    refused = []

    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def serve():
        with suppress(OSError):
            while True:
                client = sockets.enter_context(door.accept()[0])
                if len(refused) < refusals:
                    refused.append(client.recv(1))
                    client.close()
                    continue
                server = sockets.enter_context(socket.create_connection((host, int(port))))
                for pair in ((client, server), (server, client)):
                    threading.Thread(target=pump, args=pair, daemon=True).start()

    with ExitStack() as sockets, socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{door.getsockname()[1]}", refused
        door.shutdown(socket.SHUT_RDWR)


@pytest.mark.long
def test_five_bots_all_get_past_a_connection_throttle(tmp_path):
    world = {"connection_throttle": 4, "view_distance": 2}
    with Fleet.launch(home=tmp_path, bots=5, world=world, flower=False) as fleet:
        assert "There are 5 " in fleet.console("list")


@pytest.mark.long
def test_a_refused_login_is_tried_again(stage_fleet, tmp_path):
    with (
        reluctant_door(stage_fleet.fleet.status().server, refusals=1) as (address, refused),
        Fleet.launch(home=tmp_path, bots=["guest"], server=address, flower=False),
    ):
        assert refused
        assert "guest" in stage_fleet.fleet.console("list")


def test_a_wrong_version_is_reported_with_the_fix(stage_fleet, tmp_path):
    server = {"address": stage_fleet.fleet.status().server, "version": "1.20.4"}
    with pytest.raises(MinefleetError, match=r"Set server\.version"):
        Fleet.launch(home=tmp_path, bots=["guest"], server=server, flower=False)


def test_a_banned_bot_gives_up_and_its_jobs_get_an_answer(stage):
    stage.run(f"ban {stage.bob} No digging here")
    try:
        until(lambda: stage.fleet.bot(stage.bob).phase == "gave_up")
        assert "banned" in stage.fleet.bot(stage.bob).reason
        assert stage.do("observe", stage.bob).code == "NOT_CONNECTED"
    finally:
        stage.run(f"pardon {stage.bob}")
        psutil.Process(stage.fleet.bot(stage.bob).worker_pid).terminate()
    until(lambda: stage.fleet.bot(stage.bob).online)


@pytest.mark.parametrize(
    ("reason", "refusal"),
    [
        ("Connection throttled! Please wait before reconnecting.", Refusal.THROTTLED),
        ("You are not white-listed on this server!", Refusal.FINAL),
        ("multiplayer.disconnect.unverified_username", Refusal.FINAL),
        ("Outdated client! Please use 1.21.4", Refusal.FINAL),
        ("The server is full!", Refusal.PASSING),
        ("Server closed", Refusal.PASSING),
        ("connect ECONNREFUSED 127.0.0.1:1", Refusal.PASSING),
    ],
)
def test_only_what_cannot_pass_is_final(reason, refusal):
    assert judge(reason)[0] is refusal


@pytest.mark.long
def test_ports_that_something_else_holds_are_passed_over(tmp_path):
    home = Home(tmp_path)
    home.create()
    with ExitStack() as closing_all:
        squatters = {
            name: closing_all.enter_context(socket.create_server(("127.0.0.1", 0)))
            for name in ("redis", "world", "rcon")
        }
        ports = {name: held.getsockname()[1] for name, held in squatters.items()}
        home.write(home.read().model_copy(update={"ports": ports}))
        with Fleet.launch(home=tmp_path, flower=False) as fleet:
            assert "alice" in fleet.console("list")
            assert not set(ports.values()) & set(home.read().ports.values())


def test_a_missing_node_package_gives_nodes_own_error_and_the_fix(
    stage_fleet, tmp_path, monkeypatch
):
    real_cache, real_packages = toolchain.cache_directory(), toolchain.packages_directory()
    monkeypatch.setenv("MINEFLEET_CACHE", str(tmp_path / "cache"))
    toolchain.packages_directory().mkdir(parents=True)
    (toolchain.packages_directory() / ".complete").touch()
    for tool in real_cache.iterdir():
        if tool.is_dir() and tool != real_packages:
            (tmp_path / "cache" / tool.name).symlink_to(tool)
    # Outside the checkout, where Node would find the linters' copy of the packages.
    hook = tmp_path / "no-packages.js"
    hook.write_text("require('node:module')._nodeModulePaths = () => []")
    monkeypatch.setenv("NODE_OPTIONS", f"--require={hook}")
    server = stage_fleet.fleet.status().server
    with pytest.raises(MinefleetError, match=r"Cannot find module .* delete .*packages-"):
        Fleet.launch(home=tmp_path / "home", bots=["guest"], server=server, flower=False)


@pytest.mark.long
def test_a_thousand_failures_pile_up_no_listeners_threads_or_files(stage, stage_fleet):
    bot = stage.fleet.bot(stage.alice)
    processes = [psutil.Process(pid) for pid in (bot.worker_pid, bot.bridge_pid)]
    failing = {"action_type": "mine_at_position", "position": stage.at(1, 64, 0), "always": True}

    def held_after(count):
        jobs = stage.fleet.submit_all([failing] * count, stage.alice)
        assert jobs[-1].wait(240).code == "NO_BLOCK"
        return sum(process.num_fds() + process.num_threads() for process in processes)

    assert held_after(10) + 10 >= held_after(1000)
    assert (
        "MaxListeners" not in (stage_fleet.home / "logs" / f"worker-{stage.alice}.log").read_text()
    )


def test_a_job_whose_message_comes_again_while_it_runs_runs_once(stage):
    """That is what a broker does with a job that outlives its visibility timeout."""
    job = stage.submit("wait", seconds=2)
    until(lambda: job.result().status == "running")
    started = job.result().started_at
    with celery_app(stage.fleet.status().redis_url, "default") as app:
        deliver(app, [JobSpec(id=job.id, bot=stage.alice, action_type="wait", parameters={})])
    last = stage.succeeds("observe")
    assert (job.result().status, job.result().started_at) == ("succeeded", started)
    results = [entry.data["job_id"] for entry in stage.remembered(kinds=["result"])]
    assert results == [job.id, last.job_id]


def test_a_malformed_message_fails_alone(stage):
    worker = stage.fleet.bot(stage.alice).worker_pid
    envelope = '{"body": "%s", "content-type": "%s", "content-encoding": "utf-8", "headers": %s, "properties": {"delivery_tag": "%s", "delivery_info": {}}}'  # noqa: E501
    messages = [
        *(b"\xff\x00", "not json", "[]", "{}", '{"properties": {}}'),
        envelope % ("{", "application/json", '{"task": "wait", "id": "x"}', "a"),
        envelope % ("[]", "application/json", '{"task": "no_such_action", "id": "x"}', "b"),
        envelope % ("cos", "application/x-python-serialize", '{"task": "wait", "id": "x"}', "c"),
        envelope % ("{}", "application/json", "{}", "d"),
    ]
    with closing(Database(stage.fleet.status().redis_url, "default")) as database:
        queue = f"{database.keys.celery_prefix}bot.{stage.alice}"
        database.redis.lpush(queue, *messages)
        until(lambda: not database.redis.exists(queue))
    stage.succeeds("observe")
    assert stage.fleet.bot(stage.alice).worker_pid == worker
    assert not [entry for entry in stage.remembered() if entry.data.get("event") == "joined"]
