"""Bad input, queues and output: all that needs a Redis and no game."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from minefleet.actions import definitions
from minefleet.local.processes import free_port
from minefleet.models.settings import DEFAULT_FLEET, Retention
from minefleet.store.database import Database
from minefleet.store.memory import Kind, MemoryStore
from support.shell import Shell, finish, fleet_without_workers, read_until

pytestmark = pytest.mark.xdist_group("commands without workers")

HOSTILE = "[bold red]hi[/] :smile: \x1b[2J\x9b2J\x07\u202e\n12:00:00  result  你好"


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    with fleet_without_workers(tmp_path_factory.mktemp("idle"), "alice", "bob", "carol") as shell:
        yield shell


@pytest.fixture
def shell(fleet):
    yield fleet
    fleet("stop", "--all")


@pytest.fixture
def remember(shell):
    """Writes to carol's memory, which is empty at first."""
    with closing(Database(shell.env["MINEFLEET_REDIS_URL"], DEFAULT_FLEET)) as database:
        database.redis.delete(database.keys.memory("carol"))
        yield lambda kind, text: MemoryStore(database, Retention()).add("carol", kind, text, {})


def queued(shell):
    return {bot["name"]: bot["queued"] for bot in shell.json("status")["bots"] if bot["queued"]}


@pytest.mark.parametrize(
    ("command", "fix"),
    [
        ("do alcie observe", "Did you mean 'alice'?"),
        ("do zed observe", "Choose from: alice, bob, carol."),
        ("do alice mine_by_typo", "Did you mean 'mine_by_type'?"),
        ("do alice mine_by_type blokType=stone", "Did you mean 'blockType'?"),
        ("do alice mine_by_type", "block_type is missing"),
        ("do alice mine_by_type blockType=stone count=many", "count should be a valid integer"),
        ("do alice mine_by_type blockType=stone count=0", "greater than or equal to 1"),
        ("do alice observe --timeout 0", "timeout should be greater than 0"),
        ("do alice observe --timeout nan", "timeout should"),
        ("do alice observe --urgnet", "--urgent"),
        ("stauts", "Did you mean 'status'"),
        ("run missing.toml", "Cannot read missing.toml"),
        ("job 1234", "There is no job '1234'"),
        ("cancel 1234", "There is no job '1234'"),
        ("stop", "--all"),
        ("stop alice --all", "--all"),
        ("state bobb", "Did you mean 'bob'?"),
        ("state bob", "has not been in the game yet"),
        ("memory alice --kind events", "Did you mean 'event'?"),
        ("memory alice --limit -1", "0 or more"),
        ("memory alicia --follow", "Did you mean 'alice'?"),
        ("console list", "has no RCON"),
        ("actions mvoe", "Did you mean 'move'?"),
        ("up --bots 0", "from 1 to 256"),
        ("up --bots alice,Alice", "named twice"),
        ("up --bots a/b", "letters, digits or _"),
        ("up --world hill", "'hills' or 'wilds'"),
        ("up --server localhost:99999", "HOST:PORT"),
        ("up --server localhost --seed 1", "Remove them, or the server"),
        ("up --server localhost --rcon localhost", "MINEFLEET_RCON_PASSWORD"),
        ("world --world nether", "'hills' or 'wilds'"),
    ],
)
def test_bad_input_gets_the_fix_and_queues_nothing(shell, command, fix):
    reply = shell(*command.split(), "--json", status=2)
    assert fix in reply.err
    assert reply.out == ""
    assert queued(shell) == {}


def test_a_job_file_with_one_bad_entry_queues_nothing(shell, tmp_path):
    jobs = tmp_path / "jobs.jsonl"
    jobs.write_text('{"action_type": "observe"}\n\n{"action_type": "wait", "secnds": 1}\n')
    reply = shell("run", jobs, "--bot", "alice", status=2)
    assert "line 3" in reply.err and "Did you mean 'seconds'?" in reply.err
    assert queued(shell) == {}


def test_without_a_fleet_a_command_says_how_to_start_one(tmp_path):
    shell = Shell(tmp_path)
    assert "minefleet up" in shell("status", status=2).err
    assert shell.json("down")["stopped"] is False
    assert not shell.home.path.exists()


@pytest.mark.slow
def test_an_unreachable_redis_is_named_without_its_password(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    shell = Shell(tmp_path, MINEFLEET_REDIS_URL=f"redis://:hunter2@{address}/0")
    for command, status in [("status", 2), ("up", 2), ("worker alice", 2), ("doctor", 1)]:
        reply = shell.run(*command.split(), status=status)
        assert f"{address}/0 does not answer" in reply.out + reply.err
        assert "hunter2" not in reply.out + reply.err


def test_a_wrong_redis_password_is_named(shell, tmp_path):
    url = shell.env["MINEFLEET_REDIS_URL"].replace("redis-secret", "guess")
    assert (
        "refused the password" in Shell(tmp_path, MINEFLEET_REDIS_URL=url)("status", status=2).err
    )


def test_only_the_json_status_has_the_redis_password(shell):
    assert "redis-secret" not in shell("status").out
    assert shell.json("status")["redis_url"] == shell.env["MINEFLEET_REDIS_URL"]


def test_a_job_for_a_bot_without_a_worker_waits_and_the_command_says_so(shell):
    reply = shell("do", "ALICE", "observe", "--no-wait")
    assert "alice: Its worker is down, so its jobs wait" in reply.err
    assert shell.json("job", reply.out.strip())["status"] == "queued"
    assert queued(shell) == {"alice": 1}


def test_ctrl_c_cancels_the_job_that_do_waits_for(shell):
    process = shell.start("do", "alice", "observe")
    read_until(process.stderr, "worker is down")
    process.send_signal(signal.SIGINT)
    finish(process, 130)
    assert queued(shell) == {}


def test_run_fails_when_a_job_does_not_succeed(shell, tmp_path):
    jobs = tmp_path / "jobs.json"
    jobs.write_text('[{"bot": "bob", "action_type": "observe", "expires_in": 0.01}]')
    (result,) = shell.json("run", jobs, status=1)
    assert (result["status"], result["code"]) == ("timed_out", "EXPIRED")
    assert shell.json("job", result["job_id"]) == result
    assert shell.json("job", result["job_id"], "--wait", status=1) == result
    assert "already ended" in shell("cancel", result["job_id"]).err


def test_stop_clears_only_the_named_queues_and_none_if_a_name_is_wrong(shell):
    ids = [shell("do", bot, "wait", "--no-wait").out.strip() for bot in ("alice", "alice", "bob")]
    shell("stop", "alice", "nobody", status=2)
    assert queued(shell) == {"alice": 2, "bob": 1}
    assert [result["job_id"] for result in shell.json("stop", "alice")] == ids[:2]
    assert queued(shell) == {"bob": 1}


def test_memory_is_filtered_before_it_is_limited(shell, remember):
    for number in range(60):
        remember(Kind.THOUGHT if number < 3 else Kind.EVENT, f"entry {number}")
    thoughts = shell.json("memory", "carol", "--kind", "thought,decision", "--limit", 2)
    assert [entry["text"] for entry in thoughts] == ["entry 1", "entry 2"]
    assert set(thoughts[0]) == {"id", "time", "kind", "text", "data"}
    everything = shell.json("memory", "carol")
    assert len(everything) == 60
    assert [*map(json.loads, shell("memory", "carol", "--jsonl").out.splitlines())] == everything
    for_people = shell("memory", "carol")
    assert for_people.out.count("entry") == 50 and "--limit" in for_people.err


def test_following_prints_json_lines_until_ctrl_c(shell, remember):
    remember(Kind.EVENT, "before")
    process = shell.start("memory", "carol", "--follow", "--json", "--kind", "event")
    assert json.loads(process.stdout.readline())["text"] == "before"
    remember(Kind.THOUGHT, "filtered out")
    remember(Kind.EVENT, "after")
    assert json.loads(process.stdout.readline())["text"] == "after"
    process.send_signal(signal.SIGINT)
    assert finish(process, 130).out == ""


def test_what_a_player_wrote_stays_text(shell, remember):
    remember(Kind.CONVERSATION, HOSTILE)
    _day, entry = shell("memory", "carol").out.splitlines()
    assert entry.endswith(
        r"[bold red]hi[/] :smile: \x1b[2J\x9b2J\x07\u202e\n12:00:00  result  你好"
    )
    as_json = shell("memory", "carol", "--json")
    assert as_json.json[0]["text"] == HOSTILE
    assert as_json.out.replace("\n", "").isprintable()


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_a_command_quietly(shell, flags):
    reading, writing = os.pipe()
    os.close(reading)
    process = shell.start("actions", *flags, stdout=writing)
    os.close(writing)
    assert finish(process, None).err == ""


def test_the_list_of_actions_comes_from_their_definitions(shell):
    assert [entry["action_type"] for entry in shell.json("actions")] == list(definitions())
    assert "craft item [count=1]" in shell("actions").out
    assert "put_items, take_items" in shell("actions", "USE_CHEST").out


@pytest.mark.slow
@pytest.mark.long
def test_doctor_names_what_to_fix(shell, tmp_path):
    assert Shell(tmp_path).json("doctor")["ok"]
    (tmp_path / "file").touch()
    blocked = Shell(tmp_path, MINEFLEET_HOME=str(tmp_path / "file" / "home"))
    assert "Set MINEFLEET_HOME" in blocked("doctor", status=1).out
    assert "minefleet worker alice" in shell("doctor", status=1).out


def test_help_lists_the_commands(shell):
    assert {"demo", "up", "do", "memory", "doctor"} <= set(shell("--help").out.split())
    assert shell("--version").out.startswith("minefleet 0.")


def test_status_imports_only_what_it_uses(shell):
    command = [sys.executable, "-X", "importtime", "-m", "minefleet", "status"]
    done = subprocess.run(command, env=shell.env, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "redis" in imported
    assert not imported & {"celery", "psutil", "rattler", "pydantic_settings", "minefleet.game"}
