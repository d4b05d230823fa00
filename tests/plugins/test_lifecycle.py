"""Plugins through restarts, in a fleet whose workers differ, and in an experiment."""

import json
import os
import signal
from pathlib import Path

import pytest
import requests

from minefleet import BadInput
from minefleet.local.launch import shut_down
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from support.model_server import act
from support.shell import Shell
from support.stage import until

pytestmark = [pytest.mark.practice_world, pytest.mark.long]

EXAMPLES = Path(__file__).with_name("examples.py").read_text()
POLICY = """
from minefleet import Decision, Policy

class Digger(Policy):
    def main(self, situation):
        offered = {action.action_type for action in situation.actions}
        assert "dig_pair" in offered and "echo" not in offered
        x, y, z = situation.state.position.block.xyz
        return Decision(actions=[{"action_type": "dig_pair", "position": [x + 1, y - 2, z]}])
"""
STUDY = """
plugins = ["mine.py"]
pause = "never"
conditions = [{ policy = "digger.py:Digger", blocked_actions = ["Echo"] }]
tasks = [{ name = "dirt", goal = "obtain 1 dirt", max_turns = 1 }]
"""


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "mine.py").write_text(EXAMPLES)
    with Shell(tmp_path) as shell:
        yield shell
        shut_down(DaemonHome(shell.home.path))


def test_a_plugin_outlasts_restarts_and_its_jobs_outlast_the_plugin(shell):
    plugin, file = shell.folder / "mine.py", shell.folder / "fleet.toml"
    file.write_text('plugins = ["mine.py", "gone.py"]\ndashboard = false')
    assert "gone.py was not loaded: No such file" in shell.run("up", file, "--detach").err
    done = shell.json("do", "alice", "echo", "count=2")
    checks = [one for one in shell.json("doctor", status=1)["checks"] if one["name"] == "plugin"]
    assert [one["state"] for one in checks] == ["ok", "problem"] and "echo" in checks[0]["detail"]
    with shell.connect() as fleet:
        flower = f"{fleet.status().urls['flower']}/task/{done['job_id']}"
        until(lambda: "Echoed." in requests.get(flower, timeout=60).text)
        assert str(plugin) not in fleet.database.redis.get(fleet.database.keys.settings)

        elsewhere = shell.start("worker", "bob")
        until(lambda: [bot.online for bot in fleet.status().bots] == [True, True])
        with pytest.raises(BadInput, match="The worker of bob lacks the plugin for echo"):
            fleet.submit("bob", act("echo"))
        with pytest.raises(BadInput, match=r"job 2: The worker of bob lacks .* Nothing was queued"):
            fleet.submit_all([act("echo", bot="alice"), act("echo", bot="bob")])
        fleet.remove_bot("bob")
        elsewhere.wait(60)

        plugin.write_text(EXAMPLES.replace("Echoed.", "Edited."))
        os.kill(fleet.bot("alice").worker_pid, signal.SIGKILL)
        assert fleet.submit("alice", act("echo")).wait(120).message == "Edited."
        waiting = fleet.submit("alice", act("wait", seconds=600))
        until(lambda: waiting.result().status == "running")
        queued = fleet.submit("alice", act("echo"))
    shell("down")
    assert "dig_pair" in shell("actions").out

    plugin.write_text("import sys\nsys.exit(1)")
    assert f"{plugin}, line 2: SystemExit: 1." in shell.run("up", "--detach").err
    with shell.connect() as fleet:
        result = fleet.job(queued.id).wait(120)
        assert result.code == "BAD_INPUT" and f"{plugin}, line 2" in result.message
    assert f"{plugin}, line 2" in shell("do", "alice", "echo", status=2).err
    assert shell.json("job", done["job_id"]) == done and "echo count=2" in shell("jobs").out
    assert "lacks that plugin" in shell("retry", done["job_id"], status=2).err
    assert shell.json("do", "alice", "observe")["success"]


def test_an_experiments_trials_get_its_plugins(shell):
    (shell.folder / "digger.py").write_text(POLICY)
    (file := shell.folder / "study.toml").write_text(STUDY)

    def outcomes():
        shell.run("experiment", "run", file)
        (scored,) = shell.folder.glob("**/trials.jsonl")
        return [json.loads(line) for line in scored.read_text().splitlines()]

    (first,) = outcomes()
    assert (first["outcome"], first["condition"]) == ("success", "Digger, without echo")
    file.write_text(f"repeats = 2\n{STUDY}")
    again, second = outcomes()
    assert (again, second["outcome"]) == (first, "success")
    (shell.folder / "mine.py").write_text(EXAMPLES.replace("Mined both.", "Done."))
    assert "has changed since" in shell.run("experiment", "run", file, status=2).err
