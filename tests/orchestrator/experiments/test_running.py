"""Whole experiments, with their labs, runners and fleets. Each trial here launches a fleet."""

import os
import signal

import pandas
import pytest
import requests

from chaos.kill_experiment import kill_and_resume
from minefleet.local.home import Home
from minefleet.local.launch import shut_down
from minefleet.local.world import start_world
from minefleet.models.settings import WorldSettings
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from minefleet.orchestrator.experiments.results_reader import ResultsReader
from minefleet.rcon import Rcon
from support.shell import Shell, finish, read_until
from support.stage import until

pytestmark = [pytest.mark.practice_world, pytest.mark.long]

STICKS = """
[[tasks]]
name = "sticks"
goal = "obtain 4 stick"
inventory = { oak_planks = 2 }
"""
HELD_UP = """
import os, time
from minefleet import Decision, Policy

class HeldUp(Policy):
    def main(self, situation):
        print("A policy may print.")
        while not os.path.exists("go"):
            time.sleep(0.05)
        return Decision(f"I remember {len(situation.memory)} things.", give_up=True)
"""


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "mine.py").write_text(HELD_UP)
    with Shell(tmp_path) as shell:
        yield shell
        shut_down(DaemonHome(shell.home.path))


def test_an_experiment_that_is_killed_resumes_and_repeats_no_finished_trial(shell):
    file = shell.folder / "study.toml"
    file.write_text(f'vary.policy = ["baseline", "mine.py:HeldUp"]\n{STICKS}')
    daemon_home = DaemonHome(shell.home.path)

    def see_it_in_flower():
        query = {"draw": 1, "start": 0, "length": 9, "search[value]": "", "order[0][column]": 0}
        query |= {"columns[0][data]": "name", "order[0][dir]": "asc"}
        assert (
            "sticks/HeldUp"
            in requests.get(f"{daemon_home.flower_url()}/tasks/datatable", query).text
        )

    trials, others = kill_and_resume(
        shell, file, "study", see_it_in_flower, (shell.folder / "go").touch
    )
    assert [(one["condition"], one["outcome"], one["code"]) for one in trials + others] == [
        ("baseline", "success", None),
        ("HeldUp", "failure", "gave_up"),
        ("HeldUp", "lost", "runner_died"),
    ]
    assert trials[0]["versions"]["minecraft"] and trials[0]["settings"]["task"]["name"] == "sticks"
    assert {"thought", "decision", "result"} <= {entry["kind"] for entry in trials[0]["trajectory"]}
    results = shell.folder / "results/study"
    assert list(pandas.read_csv(results / "trials.csv").lost_attempts) == [0, 1]
    assert "I remember" in (results / "report.html").read_text()

    assert "HeldUp against baseline" in shell("experiment", "report").out
    file.write_text(f"repeats = 2\n{file.read_text()}")
    assert shell.json("experiment", "run", file, "--dry-run")["to_run"] == 2
    (shell.folder / "mine.py").write_text(HELD_UP.replace("give_up", "done"))
    assert "'HeldUp' has changed" in shell("experiment", "run", file, "--dry-run", status=2).err


def test_it_outlives_its_terminal_and_a_dead_world_loses_the_trial(shell):
    (shell.folder / "study.toml").write_text(
        f'retries = 0\nvary.policy = "mine.py:HeldUp"\n{STICKS}'
    )
    reader = ResultsReader(shell.home.path)
    terminal = shell.start("experiment", "run", "study.toml", "--no-flower")
    read_until(terminal.stderr, "close this terminal")
    os.killpg(terminal.pid, signal.SIGHUP)
    until(lambda: any(one.paused_seconds for one in reader.standing("study").heartbeats.values()))
    os.kill(
        Home(reader.daemon_home.path / "scratch/1").read().processes["world"].pid, signal.SIGKILL
    )
    until(lambda: not shell.processes())
    (progress,) = shell.json("experiment", "status")["experiments"]
    assert (progress["state"], progress["lost"], progress["failed"]) == ("finished", 1, 0)
    assert reader.standing("study").attempts[0].code == "part_died"
    assert list(reader.daemon_home.path.glob("logs/lost-*/worker-alice.log"))


def test_a_runner_elsewhere_plays_on_an_outside_server(shell, store, tmp_path):
    world = start_world(WorldSettings(), None, tmp_path / "world.log", "rcon-secret")
    rcon = Rcon(world.rcon_address, "rcon-secret")
    shell.env |= {"MINEFLEET_REDIS_URL": store.database.url}
    shell.env |= {"MINEFLEET_NAME": store.database.keys.fleet}
    server = f'''
        [[servers]]
        address = "{world.address}"
        rcon = "{world.rcon_address}"
        reset = "setblock 5 64 5 gold_block"
    '''
    for name in ("dropped", "kept"):
        (shell.folder / f"{name}.toml").write_text(STICKS + server)
    (tmp_path / "far").mkdir()
    try:
        with Shell(tmp_path / "far", MINEFLEET_RCON_PASSWORD="rcon-secret") as far:
            far.env = shell.env | far.env
            dropped = shell.start("experiment", "run", "dropped.toml", "--parallel", 0)
            read_until(dropped.stderr, "close this terminal")
            kept = shell.start("experiment", "run", "kept.toml", "--parallel", 0, "--json")
            read_until(kept.stderr, "Also queued: dropped")
            shell("experiment", "cancel", "dropped")
            assert "Cancelled" in finish(dropped, 1).out
            far.start("experiment", "runner")
            assert finish(kept).json["scores"][0]["succeeded"] == 1
        assert "passed" in rcon.run("execute if block 5 64 5 gold_block")
    finally:
        rcon.close()
        world.stop()
    assert not store.get("dropped").attempts
    kept_data = b"".join(path.read_bytes() for path in (tmp_path / "results/kept").iterdir())
    assert b"rcon-secret" not in kept_data
    shell("experiment", "forget", "kept")
    assert store.names() == ["dropped"]
