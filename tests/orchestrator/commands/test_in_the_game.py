"""The commands against a running fleet, checked by what the server says."""

import os
import pty
from contextlib import suppress
from unittest.mock import ANY

import pytest
import requests

from minefleet.orchestrator.commands import demo
from support import blueprints
from support.shell import ROOT, Shell, finish
from support.stage import until

pytestmark = [pytest.mark.xdist_group("commands in the game"), pytest.mark.slow]

CONFIG = ROOT / "config"


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    with Shell(tmp_path_factory.mktemp("fleet")) as shell:
        shell.run("up", CONFIG / "practice.toml", "--detach")
        yield shell


@pytest.fixture
def shell(fleet):
    yield fleet
    fleet("stop", "--all")


def queue(shell, bot, *words):
    return shell.json("do", bot, *words, "--no-wait")["job_id"]


def keep_busy(shell, bot):
    job_id = queue(shell, bot, "wait", "seconds=600")
    until(lambda: shell.json("job", job_id)["status"] == "running")
    return job_id


def is_block(shell, position, block):
    return shell.console(f"execute if block {position} {block}") == "Test passed"


def test_status_names_the_processes_and_the_addresses(shell):
    status = shell.json("status")
    assert [(bot["name"], bot["online"], bot["queued"]) for bot in status["bots"]] == [
        (name, True, 0) for name in ("alice", "bob", "carol")
    ]
    pids = {bot[key] for bot in status["bots"] for key in ("worker_pid", "bridge_pid")}
    assert len(pids) == 6 and pids <= {process.pid for process in shell.processes()}
    assert status["urls"] == {"flower": ANY, "dashboard": ANY}
    assert status["urls"]["flower"] in shell("status").out
    assert shell.json("doctor")["ok"]


@pytest.mark.parametrize("name", ["patrol.toml", "dig.json", "roll-call.jsonl"])
def test_an_example_job_file_runs(shell, name):
    assert shell("run", CONFIG / name).out.endswith(" succeeded.\n")


def test_mine_by_type_leaves_the_iron_in_the_inventory(shell):
    for command in [
        "tp alice -10 64 10",
        "give alice iron_pickaxe",
        "fill -14 64 8 -14 64 12 iron_ore",
    ]:
        shell.console(command)
    action = '{"action_type": "MINE_BY_TYPE", "blockType": "iron_ore", "count": 5}'
    result = shell.json("do", "alice", action)
    assert (result["status"], result["data"]["collected"]) == ("succeeded", {"raw_iron": 5})
    assert "Found 5 " in shell.console("clear alice raw_iron 0")
    assert shell.json("state", "alice")["inventory"]["raw_iron"] == 5
    assert "raw_iron: 5" in shell("state", "alice").out
    last = shell.json("memory", "alice", "--kind", "result", "--limit", 1)
    assert last[0]["data"]["job_id"] == result["job_id"]


def test_mine_at_position_leaves_air(shell):
    shell.console("tp bob 2 64 5")
    shell.console("setblock 5 63 5 stone")
    shell.console("give bob iron_pickaxe")
    shell(
        "do", "bob", '{"action_type": "MINE_AT_POSITION", "x": 5, "y": 63, "z": 5, "force": true}'
    )
    assert is_block(shell, "5 63 5", "air")


def test_mine_in_direction_leaves_a_tunnel_and_shows_its_progress_on_a_terminal(shell):
    shell("console", "tp", "carol", -20, 64, -20)
    shell.console("fill -19 63 -21 3 66 -19 stone")
    shell.console("give carol diamond_pickaxe")
    screen, terminal = pty.openpty()
    action = '{"action_type": "MINE_IN_DIRECTION", "direction": "+x", "count": 20}'
    process = shell.start("do", "carol", action, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
        while more := stream.read(4096):
            shown += more
    finish(process)
    assert b" of 20" in shown and b"succeeded" in shown
    assert all(is_block(shell, f"{x} {y} -20", "air") for x in range(-19, 1) for y in (64, 65))
    assert all(is_block(shell, at, "stone") for at in ("1 64 -20", "0 66 -20", "0 64 -21"))


def test_an_urgent_job_runs_next_and_a_cancelled_one_never(shell):
    running = keep_busy(shell, "bob")
    ids = [queue(shell, "bob", "chat", f"message=turn {number}") for number in range(5)]
    queue(shell, "bob", "chat", "message=turn urgent", "--urgent")
    cancelled = shell.json("cancel", ids[2])
    assert (cancelled["status"], cancelled["started_at"]) == ("cancelled", None)
    assert shell.json("cancel", running)["status"] == "cancelled"
    shell("job", ids[-1], "--wait")

    def heard_by_alice():
        said = [entry["text"] for entry in shell.json("memory", "alice", "--kind", "conversation")]
        return [text.split()[-1] for text in said if text.startswith("<bob> turn")]

    until(lambda: "4" in heard_by_alice())
    assert heard_by_alice() == ["urgent", "0", "1", "3", "4"]


def test_a_timeout_replaces_the_deadline(shell):
    result = shell.json("do", "bob", "wait", "seconds=600", "--timeout", 0.2, status=1)
    assert result["status"] == "timed_out"


def test_a_failure_skips_what_depends_on_it_and_fails_the_run(shell, tmp_path):
    jobs = tmp_path / "jobs.jsonl"
    jobs.write_text("""
        {"bot": "alice", "id": "dig", "action_type": "mine_by_type", "blockType": "iron_oer"}
        {"bot": "bob", "after": "dig", "action_type": "observe"}
        {"bot": "alice", "always": true, "action_type": "observe"}
    """)
    results = shell.json("run", jobs, status=1)
    assert [result["code"] for result in results] == ["UNKNOWN_NAME", "SKIPPED", None]
    assert "iron_ore" in shell("job", results[0]["job_id"]).out


def test_the_demo_notices_a_chest_that_is_short(shell, monkeypatch):
    monkeypatch.setattr(demo, "_SCENE", ["setblock 0 64 6 chest"])
    monkeypatch.setattr(demo, "_MAX_SECONDS", 1)
    with shell.connect() as client:
        assert not demo.play(client, as_json=True)


def test_flower_shows_the_bots_and_their_jobs(shell):
    flower = shell.json("status")["urls"]["flower"]
    browser = requests.Session()
    browser.trust_env = False

    def page(path, **query):
        reply = browser.get(f"{flower}{path}", params=query, timeout=60)
        reply.raise_for_status()
        return reply

    def task(job_id, state):
        query = {"draw": 1, "start": 0, "length": 1000, "order[0][column]": 0}
        rows = page("/tasks/datatable", **query).json()["data"]
        return next((r for r in rows if (r["uuid"], r["state"]) == (job_id, state)), None)

    def workers():
        return {row["hostname"]: row for row in page("/workers", json=1).json()["data"]}

    with browser:
        good = shell.json("do", "alice", "chat", "message=你好")
        bad = shell.json("do", "alice", "mine_by_type", "blockType=sponge", status=1)
        long = keep_busy(shell, "carol")

        shown = until(lambda: task(good["job_id"], "SUCCESS"))
        assert (shown["name"], shown["kwargs"]) == ("chat", "{'message': '你好'}")
        assert shown["worker"] == "alice@default" and good["message"] in shown["result"]
        shown = until(lambda: task(bad["job_id"], "FAILURE"))
        assert shown["name"] == "mine_by_type" and "NO_BLOCK" in shown["exception"]
        assert "NO_BLOCK" in page(f"/task/{bad['job_id']}").text

        started = until(lambda: task(long, "STARTED"))["started"]
        until(lambda: max(workers()["carol@default"]["heartbeats"]) > started + 3)
        online = {name for name, row in workers().items() if row["status"]}
        assert online == {"alice@default", "bob@default", "carol@default"}
        password = shell.home.read().passwords["redis"]
        for path in ("/", "/broker", "/worker/carol@default"):
            assert password not in page(path).text


def test_up_starts_a_dashboard_with_a_map_and_metrics(shell):
    dashboard = shell.json("status")["urls"]["dashboard"]
    with requests.Session() as browser:
        browser.trust_env = False
        assert "minefleet_bots_online 3.0" in browser.get(f"{dashboard}/metrics").text
        until(lambda: browser.get(f"{dashboard}/api/map/tiles").json()["tiles"])


def test_no_secret_is_in_a_process_list_or_a_log(shell):
    visible = [" ".join(process.cmdline()) for process in shell.processes()]
    visible += [log.read_text() for log in (shell.home.path / "logs").iterdir()]
    for secret in shell.home.read().passwords.values():
        assert not [text for text in visible if secret in text]


def test_everything_listens_on_loopback(shell):
    sockets = [one for process in shell.processes() for one in process.net_connections("tcp")]
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}


def test_a_second_up_is_refused_and_harms_nothing(shell):
    assert "already running" in shell.run("up", status=2).err
    shell("do", "alice", "observe")


def test_do_sends_one_action_to_a_team(shell):
    names = [bot["name"] for bot in shell.json("status")["bots"]]
    assert [result["bot"] for result in shell.json("do", "ALL", "observe")] == names
    assert [result["bot"] for result in shell.json("do", "bob，alice", "observe")] == [
        "bob",
        "alice",
    ]
    assert "nobody" in shell("do", "alice,nobody", "wait", "seconds=600", status=2).err
    assert shell.json("status")["bots"][0]["running"] is None


def test_where_and_blueprint_show_count_the_same_chest(shell, tmp_path):
    shell.console('setblock 2 64 -6 chest{Items:[{Slot:0b,id:"oak_slab",count:5}]}')
    shell.run("do", "alice", "add_storage", "corners=2,64,-6,2,64,-6")
    assert "5      oak_slab  chest (storage)  (2, 64, -6)" in shell.run("where", "橡木台阶").out
    file = blueprints.save(tmp_path / "小屋.litematic", blueprints.litematica())
    assert "Added 小屋: 5 blocks in 3 x 2 x 2." in shell.run("blueprint", "add", file).out
    assert "--replace" in shell("blueprint", "add", file, status=2).err
    shown = shell.json("blueprint", "show", "小屋")
    assert shown["materials"] == {
        "cobblestone": 2,
        "oak_slab": 2,
        "oak_stairs": 1,
        "short_grass": 1,
    }
    assert shown["missing"].keys() == shown["materials"].keys() - {"oak_slab"}
    assert "From above" in shell.run("blueprint", "show", "小屋").out
    shell.run("blueprint", "remove", "小屋")
    assert shell.json("blueprint", "list") == []
    shell.run("do", "alice", "remove_storage", "corners=2,64,-6,2,64,-6")
