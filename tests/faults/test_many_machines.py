import json
import subprocess
from contextlib import closing, suppress

import pytest
import requests
import trustme

from minefleet import BadInput, Fleet, FleetUnavailable, WorkerDown, job
from minefleet.local import toolchain
from minefleet.local.processes import free_port
from minefleet.store.database import Database
from support.shell import Shell, fleet_without_workers
from support.stage import until

pytestmark = [pytest.mark.practice_world, pytest.mark.slow]


@pytest.fixture
def tls_redis(tmp_path):
    """Its URL without the authority's certificate, and with it. It syncs once a second."""
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "redis.pem")
    port = free_port()
    options = {
        "bind": "127.0.0.1",
        "port": 0,
        "tls-port": port,
        "tls-auth-clients": "no",
        "tls-cert-file": "redis.pem",
        "tls-key-file": "redis.pem",
        "requirepass": "tls-secret",
        "appendonly": "yes",
    }
    words = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
    plain = f"rediss://:tls-secret@127.0.0.1:{port}/0"
    trusting = f"{plain}?ssl_ca_certs={tmp_path / 'ca.pem'}"
    command = [toolchain.require(toolchain.REDIS), *words]
    with (
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server,
        closing(Database(trusting, "default")) as database,
    ):

        def answers():
            assert server.poll() is None, "this redis-server has no TLS"
            with suppress(FleetUnavailable):
                return database.check_format() is False

        try:
            until(answers)
            yield plain, trusting
        finally:
            server.terminate()


@pytest.mark.long
def test_two_fleets_share_a_redis_over_tls_each_from_a_lone_worker(
    stage_fleet, tls_redis, tmp_path
):
    plain, url = tls_redis
    server = stage_fleet.fleet.status().server
    with pytest.raises(FleetUnavailable, match="ssl_ca_certs"):
        Fleet.connect(plain)
    with (
        Shell(tmp_path, MINEFLEET_REDIS_URL=url, MINEFLEET_NAME="red") as red,
        Shell(tmp_path, MINEFLEET_REDIS_URL=url, MINEFLEET_NAME="blue") as blue,
    ):
        workers = {
            bot: shell.start("worker", bot, "--server", server, stderr=subprocess.DEVNULL)
            for shell, bot in ((red, "rose"), (blue, "iris"))
        }
        for shell, bot in ((red, "rose"), (blue, "iris")):
            until(lambda shell=shell, bot=bot: shell("health", bot, status=None).status == 0)
            assert [one["name"] for one in shell.json("status")["bots"]] == [bot]
            assert shell.json("do", bot, "observe")["success"]
        assert "Unknown bot" in red("do", "iris", "observe", status=2).err
        red("remove", "rose")
        assert workers["rose"].wait(60) == 0
        until(lambda: "rose" not in stage_fleet.fleet.console("list"))
        assert blue.json("do", "iris", "observe")["success"]
    assert not (tmp_path / "home").exists()


def test_a_bot_is_added_to_a_running_fleet_and_removed_again(stage_fleet):
    fleet = stage_fleet.fleet
    with pytest.raises(BadInput, match="1 to 16 letters"):
        fleet.add_bots(["carol", "no spaces"])
    assert len(fleet.status().bots) == 2
    assert fleet.add_bots(["carol"])[0].online
    assert "carol" in fleet.console("list")
    running = fleet.submit("carol", {"action_type": "wait", "seconds": 600})
    queued = fleet.submit("carol", {"action_type": "observe"})
    fleet.remove_bot("CAROL")
    assert {running.wait(60).status, queued.wait(60).status} == {"cancelled"}
    until(lambda: "carol" not in fleet.console("list"))
    assert [bot.name for bot in fleet.status().bots] == stage_fleet.bots
    assert fleet.memory("carol")


def test_a_caller_whose_worker_never_comes_gets_an_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "WORKER_SECONDS", 0.5)
    with fleet_without_workers(tmp_path, "alice") as shell, shell.connect() as fleet:
        waiting = fleet.submit("alice", {"action_type": "observe"})
        with pytest.raises(WorkerDown, match="minefleet worker alice"):
            waiting.wait()
        assert waiting.result().status == "queued"


@pytest.mark.long
def test_flower_asks_for_the_password_and_workers_need_no_language_file(stage_fleet, tmp_path):
    german = tmp_path / "de_de.json"
    german.write_text(json.dumps({"block.minecraft.grass_block": "Grasblock"}))
    settings = {
        "bots": ["guest"],
        "server": stage_fleet.fleet.status().server,
        "language_files": [german],
        "web": {"password": "a-long-password"},
    }
    with Fleet.launch(home=tmp_path / "home", **settings) as fleet:
        german.unlink()
        fleet.add_bots(["later"])
        assert (
            fleet.submit("later", {"action_type": "find_block", "block": "Grasblock"})
            .wait()
            .success
        )
        flower = fleet.status().urls["flower"]
        for page in ("/", "/api/tasks", "/metrics"):
            assert requests.get(flower + page, timeout=30).status_code in (401, 404)
        assert requests.get(flower, auth=("minefleet", "a-long-password"), timeout=30).ok
