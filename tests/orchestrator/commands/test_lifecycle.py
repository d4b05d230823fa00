"""Starting and stopping: what is kept, and that no process is."""

import json
import os
import signal

import pytest

from minefleet.local.processes import free_port
from support.shell import Shell, empty_redis, finish, read_until
from support.stage import until

pytestmark = pytest.mark.slow


@pytest.mark.long
def test_after_down_and_up_the_memory_the_world_and_the_queue_are_there(tmp_path):
    with Shell(tmp_path) as shell:
        first = shell.run("up", "--bots", "miner", "--detach", "--json").json
        assert [bot["online"] for bot in first["bots"]] == [True]
        shell.console("setblock 3 70 3 gold_block")
        shell.console("give miner diamond 7")
        shell("do", "miner", "chat", "message=before")
        running, waiting = (
            shell.json("do", "miner", *words, "--no-wait")["job_id"]
            for words in (["wait", "seconds=600"], ["chat", "message=after"])
        )
        until(lambda: shell.json("job", running)["status"] == "running")
        memory = shell.json("memory", "miner")

        assert shell.json("down")["stopped"]
        assert shell.processes() == []
        shell("status", status=2)

        again = shell.start("up")
        assert first["urls"]["flower"] in read_until(again.stdout, "Ctrl-C")
        assert shell.json("job", waiting, "--wait")["success"]
        assert shell.json("job", running)["status"] == "interrupted"
        assert shell.json("memory", "miner")[: len(memory)] == memory
        assert shell.console("execute if block 3 70 3 gold_block") == "Test passed"
        assert shell.json("state", "miner")["inventory"] == {"diamond": 7}

        os.killpg(again.pid, signal.SIGINT)
        finish(again)
        assert shell.processes() == []


def test_ctrl_c_while_starting_leaves_no_process(tmp_path):
    with Shell(tmp_path) as shell:
        process = shell.start("up", "--detach")
        until(lambda: "redis" in shell.home.read().processes)
        os.killpg(process.pid, signal.SIGINT)
        finish(process, 130)
        assert shell.processes() == []


@pytest.mark.long
def test_up_drives_a_server_and_a_redis_that_were_started_separately(tmp_path):
    (tmp_path / "fleet.toml").write_text("flower = false")
    with (
        empty_redis(tmp_path) as url,
        Shell(tmp_path, MINEFLEET_RCON_PASSWORD="hunter2", MINEFLEET_REDIS_URL=url) as shell,
    ):
        world = shell.start("world", "--json")
        where = json.loads(world.stdout.readline())
        up = ("up", "fleet.toml", "--server", where["server"], "--rcon", where["rcon"], "--detach")
        guessing = Shell(tmp_path, MINEFLEET_RCON_PASSWORD="guess")
        assert "refused the password" in guessing.run(*up, status=2).err

        shell.run(*up)
        parts = set(shell.home.read().processes)
        assert parts == {"supervisor", "forkserver", "worker-alice", "thinking"}
        shell("do", "alice", "mine_at_position", "x=3", "y=63", "z=-3")
        assert shell.console("execute if block 3 63 -3 air") == "Test passed"

        worker = shell.start("worker", "guest")
        until(lambda: [bot["online"] for bot in shell.json("status")["bots"]] == [True, True])
        assert "guest" in shell.console("list")
        shell("down")
        shell("do", "guest", "observe")

        for process in (worker, world):
            process.terminate()
            finish(process)
        assert shell.processes() == []


@pytest.mark.long
def test_an_unreachable_server_is_named_and_nothing_stays_behind(tmp_path):
    (tmp_path / "fleet.toml").write_text("flower = false")
    address = f"127.0.0.1:{free_port()}"
    with Shell(tmp_path) as shell:
        reply = shell.run("up", "fleet.toml", "--server", address, "--detach", status=2)
        assert address in reply.err.splitlines()[-1]
        assert shell.processes() == []
