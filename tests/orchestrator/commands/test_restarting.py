"""What a fleet still has after `down` and a plain `up`, and starts that are cut short."""

import json
import os
import shutil
import signal
from contextlib import suppress

import psutil
import pytest
import requests

from minefleet import Fleet
from support.shell import Shell, empty_redis, finish
from support.stage import until

pytestmark = pytest.mark.slow

PASSWORD = "a-long-password"
GUARDED = """
bots = ["alice"]
protected = [{ name = "hall", corners = [[2, 0, -9], [9, 99, 9]] }]
server.join_commands = ["/login open-sesame"]
"""


def get(url, **options):
    return requests.get(url, proxies={"http": ""}, timeout=60, **options)


@pytest.mark.long
def test_a_plain_up_has_the_guards_and_the_jobs_of_the_last_one(tmp_path):
    (tmp_path / "fleet.toml").write_text(GUARDED)
    with Shell(tmp_path) as shell:
        Shell(tmp_path, MINEFLEET_WEB_PASSWORD=PASSWORD).run("up", "fleet.toml", "--detach")
        job = shell.json("do", "alice", "chat", "message=remember me")["job_id"]
        logins = shell("memory", "alice").out.count("login ***")
        shell("add", "bob", "--no-wait")
        shell("down")
        with next(tmp_path.glob("home/redis/*/*.incr.aof")).open("ab") as aof:
            aof.write(bytes(4096))
        assert "4,096 zero bytes" in shell("doctor").out

        again = shell.run("up", "--detach", "--json")
        assert str(tmp_path / "fleet.toml") in again.err and "Repaired Redis" in again.err
        assert [bot["name"] for bot in again.json["bots"]] == ["alice", "bob"]
        mined = shell.json("do", "alice", "mine_at_position", "position=3,63,0", status=1)
        assert mined["code"] == "PROTECTED"
        assert shell.console("execute if block 3 63 0 air") == "Test failed"
        assert shell("memory", "alice").out.count("login ***") == 2 * logins > 0
        flower, login = again.json["urls"]["flower"], ("minefleet", PASSWORD)
        for url in (again.json["urls"]["dashboard"], f"{flower}/task/{job}", f"{flower}/api/tasks"):
            assert get(url).status_code == 401
        assert "remember me" in get(f"{flower}/task/{job}", auth=login).text
        assert get(f"{flower}/api/tasks", auth=login).json()[job]["state"] == "SUCCESS"

        shell("down")
        (tmp_path / "fleet.toml").unlink()
        assert "which is missing" in shell.run("up", "--detach", status=2).err
        assert "which is missing" in shell("doctor", status=1).out


@pytest.fixture
def light(tmp_path):
    """A terminal whose `up fleet.toml` starts no game and no worker."""
    (tmp_path / "fleet.toml").write_text('workers = false\nserver = "127.0.0.1:1"\n')
    with empty_redis(tmp_path) as url, Shell(tmp_path, MINEFLEET_REDIS_URL=url) as shell:
        yield shell


def add_settings(shell, text):
    with (shell.folder / "fleet.toml").open("a") as file:
        file.write(text)


@pytest.mark.long
def test_a_copy_of_a_running_fleets_folder_leaves_the_original_alone(light, tmp_path):
    add_settings(light, "flower = false")
    light.run("up", "fleet.toml", "--detach")
    running = light.home.read().processes
    for name, is_from_the_first_release in (("new", False), ("old", True)):
        copy = Shell(tmp_path / name)
        record = shutil.copytree(light.home.path, copy.home.path) / "fleet.json"
        if is_from_the_first_release:
            record.write_text(json.dumps(json.loads(record.read_text()) | {"folder": None}))
        assert "No fleet is running" in copy("down").out
        assert "No fleet is running" in copy("status", status=2).err
    assert {process.pid for process in light.processes()} == {one.pid for one in running.values()}
    assert light.json("down")["stopped"] and light.processes() == []


@pytest.mark.parametrize("moment", ["at once", "with its home", "with Redis", "with a worker"])
def test_down_stops_a_fleet_that_is_still_starting(tmp_path, moment):
    with Shell(tmp_path) as shell:
        has_come = {
            "at once": lambda: True,
            "with its home": shell.home.path.exists,
            "with Redis": lambda: "redis" in shell.home.read().processes,
            "with a worker": lambda: "worker-alice" in shell.home.read().processes,
        }
        up = shell.start("up", "--detach")
        until(has_come[moment])
        assert shell("down").out == "The fleet has stopped.\n"
        assert "`minefleet down` stopped the fleet" in finish(up, 1).err
        assert shell.processes() == []


@pytest.mark.long
def test_of_two_ups_at_once_one_starts_the_fleet_and_the_other_leaves_it_alone(light):
    add_settings(light, "flower = false")
    both = [light.start("up", "fleet.toml", "--detach") for _ in range(2)]
    first, second = sorted((finish(up, None) for up in both), key=lambda reply: reply.status)
    assert (first.status, second.status) == (0, 2) and "already running" in second.err
    assert light.json("down")["stopped"] and light.processes() == []


@pytest.mark.long
def test_ctrl_c_does_not_leave_down_half_done(light):
    add_settings(light, "flower = false")
    light.run("up", "fleet.toml", "--detach")
    parts = light.home.read().processes
    # After a crash of the supervisor. `down` wakes a suspended part, which shows that it has begun.
    os.kill(parts["supervisor"].pid, signal.SIGKILL)
    thinking = psutil.Process(parts["thinking"].pid)
    thinking.suspend()
    until(lambda: thinking.status() == psutil.STATUS_STOPPED and not light.home.is_running())
    down = light.start("down")
    with suppress(psutil.NoSuchProcess):
        until(lambda: thinking.status() != psutil.STATUS_STOPPED)
    down.send_signal(signal.SIGINT)
    assert "The fleet has stopped" in finish(down, None).out
    assert light.home.read().processes == {} and light.processes() == []


def break_import(shell, module):
    (folder := shell.folder / "broken").mkdir()
    (folder / f"{module}.py").write_text(f"raise ImportError('{module} is too old')")
    shell.env["PYTHONPATH"] = str(folder)


@pytest.mark.long
def test_web_pages_that_die_on_an_import_are_reported(light):
    break_import(light, "prometheus_client")
    up = light.run("up", "fleet.toml", "--detach")
    for name in ("flower", "dashboard"):
        for said in (up.err, light("status").err):
            assert f"{name} keeps dying: ImportError: prometheus_client is too old" in said
    assert "The fleet is up without flower and dashboard" in up.out
    checks = light.json("doctor", status=1)["checks"]
    problems = " ".join(check["detail"] for check in checks if check["state"] == "problem")
    assert "Cannot start Flower: ImportError" in problems and "dashboard keeps dying" in problems


@pytest.mark.long
def test_a_thinking_loop_that_dies_on_an_import_fails_the_start(light):
    add_settings(light, "flower = false")
    (folder := light.folder / "broken").mkdir()
    (folder / "sitecustomize.py").write_text(
        "import sys\nsys.modules['minefleet.orchestrator.thinking.host'] = None"
    )
    light.env["PYTHONPATH"] = str(folder)
    reply = light.run("up", "fleet.toml", "--detach", status=1)
    assert "thinking keeps dying: ModuleNotFoundError" in reply.err
    assert light.processes() == []


@pytest.mark.long
def test_neither_a_failed_start_nor_a_programs_own_replaces_the_fleet_file(light):
    add_settings(light, 'flower = false\nbots = ["alice"]')
    light.run("up", "fleet.toml", "--detach")
    url = light.home.read().redis_url
    light("down")
    assert "127.0.0.1:2" in light.run("up", "--detach", "--server", "127.0.0.1:2", status=2).err
    own = {"bots": ["bob"], "workers": False, "flower": False, "server": "127.0.0.1:1"}
    Fleet.launch(home=light.home.path, redis_url=url, **own).close()
    assert "fleet.toml" in light.run("up", "--detach").err
    assert light.home.read().start.bots == ("alice",)
