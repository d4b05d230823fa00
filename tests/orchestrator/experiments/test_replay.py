"""Trials that are played again from their records."""

import json
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import requests

from minefleet.local.launch import shut_down
from minefleet.local.world import start_world
from minefleet.models.results import Outcome
from minefleet.models.settings import WorldSettings
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from minefleet.orchestrator.experiments.records import Attempt, Detail, TrajectoryEntry
from minefleet.orchestrator.experiments.replay import replay_trial
from minefleet.orchestrator.experiments.replay.comparison import compare
from minefleet.orchestrator.experiments.replay.recording import find_recording
from minefleet.orchestrator.experiments.replay.steps import read_script
from minefleet.orchestrator.experiments.results_folder import ResultsFolder
from minefleet.orchestrator.experiments.results_reader import ResultsReader
from minefleet.orchestrator.experiments.spec.experiment import Experiment
from minefleet.rcon import Rcon
from support.experiments import end
from support.model_server import ModelServer, act, reply
from support.saves import contents, write_save
from support.shell import Shell
from support.stage import until

START = datetime(2026, 1, 1, tzinfo=UTC)
TASK = {"name": "t", "goal": "obtain 4 stick"}
STUDY = """
speed = "max"
conditions = ["m", {{ name = "pair", bots = 2 }}, {{ policy = "policy.py:Patient" }}]
models.m = {{ name = "scripted", base_url = "{url}", key_variable = "STUDY_KEY" }}

[[tasks]]
name = "coal"
goal = "store 2 coal in the chest at 0 64 6"
inventory = {{ stone_pickaxe = 1 }}
spread = 3
max_seconds = 20
setup = ["setblock 0 64 6 chest", "fill 5 64 0 5 64 3 coal_ore"]
"""
POLICY = """
from minefleet.thinking.policy import Decision, Policy

class Patient(Policy):
    turns = 0

    def main(self, situation):
        self.turns += 1
        return Decision("", [{"action_type": "wait", "seconds": 12}] * (self.turns != 2))
"""
PLUGIN = '''
from minefleet.plugins import Action, ActionContext, handler

class MakeSticks(Action):
    """Craft sticks."""

@handler(MakeSticks)
def make_sticks(context: ActionContext, action: MakeSticks) -> str:
    context.run({"action_type": "craft", "item": "stick", "count": 4})
    return "Made them."
'''


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Shell(tmp_path) as shell:
        yield shell
        shut_down(DaemonHome(shell.home.path))


def run_study(shell, text):
    Path("study.toml").write_text(text)
    shell.run("experiment", "run", "study.toml", "--no-flower")
    until(lambda: not DaemonHome(shell.home.path).is_running() and not shell.processes())


def keep(store, task=TASK, outcome="success", server=None, **settings):
    """A results folder in which the first of two trials has ended."""
    experiment = Experiment.read({"name": "study", "seeds": [1, 2], "tasks": task, **settings}, "x")
    own = {"task": experiment.tasks[0].model_dump(mode="json"), "condition": {"bots": None}}
    for plugin in experiment.plugins:
        plugin.touch()
    store.submit(experiment.outline())
    for plugin in experiment.plugins:
        plugin.unlink()
    detail = Detail(settings=own | {"server": server})
    end(store, ("t", "baseline", 1, 1), outcome, detail=detail, code="part_died")
    ResultsFolder("kept").write(store.get("study"), store.detail)


@pytest.mark.parametrize(
    ("kept", "words", "message"),
    [
        ({}, ["absent", "t/baseline/1/1"], "absent"),
        ({}, ["kept", "t/basline/2/1"], "The nearest is 't/baseline/2/1'."),
        ({}, ["kept", "T/Baseline/2/1"], "has not been played yet"),
        ({}, ["kept", "t/baseline/1/1", "--speed", "0"], "should be a positive number"),
        ({}, ["kept", "t/baseline/1/1", "--save", "."], "Remove --save"),
        ({"outcome": "lost"}, [], "was lost (part_died)"),
        ({"task": TASK | {"world": "./moved"}}, [], "name its new place with --save"),
        ({"plugins": ["moved.py"]}, [], "moved.py, which does not exist"),
        ({"server": {"address": "127.0.0.1:1", "rcon": "127.0.0.1:2", "reset": []}}, [], "--use-"),
    ],
)
def test_what_cannot_be_replayed_is_explained(shell, store, kept, words, message):
    keep(store, **kept)
    refused = shell("experiment", "replay", *(words or ["kept", "t/baseline/1/1"]), status=2)
    assert message in refused.err and not refused.out


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_start_keeps_the_keys_of_its_task_that_it_does_not_name(shell, store, is_removed):
    keep(store, TASK | {"spread": 3, "starts": [{"inventory": {"dirt": 1}}, {"spread": 5}]})
    if is_removed:
        other = Experiment.read({"name": "study", "tasks": TASK | {"name": "other"}}, "x")
        store.submit(other.outline())
    reader = ResultsReader(shell.home.path, store.database.url, store.database.keys.fleet)
    team = find_recording(reader, "study", "t/baseline/1/1", None, ()).spec.team
    assert [start.spread for start in team.values()] == [3, 5]


def entry(second, bot, kind, **data):
    if kind == "result":
        usual = {"action": "wait", "parameters": {}, "status": "succeeded", "message": ""}
        data = {"job_id": f"{bot}-{second}", **usual, **data}
    time = START + timedelta(seconds=second)
    return TrajectoryEntry(bot=bot, time=time, kind=kind, text="", data=data)


def script_of(*trajectory, **detail):
    return read_script(Attempt.model_construct(seconds=1), Detail(trajectory=trajectory, **detail))


def test_times_are_estimated_without_the_pauses_and_keep_the_order_of_the_bots():
    script = script_of(
        entry(0, "alice", "event"),
        entry(10, "alice", "decision"),
        entry(12, "alice", "result"),
        entry(13, "bob", "decision"),
        entry(14, "bob", "result"),
        entry(14, "bob", "result", status="cancelled", message="Cancelled before it started."),
        settings={"speed": 2, "pause": "world"},
        # The world runs during the part of a call in which a teammate works.
        calls=[
            {"time": (START + timedelta(seconds=at)).isoformat(), "seconds": seconds}
            for at, seconds in ((1, 9), (11, 2))
        ],
    )
    found = [(step.job.bot, step.start, step.ticks, step.after) for step in script.steps]
    assert found == [("alice", 40, 80, set()), ("bob", 120, 40, {1})]
    assert (script.end, script.is_timed) == (160, False)


@pytest.mark.parametrize(
    ("recorded", "replayed", "is_timed", "fields"),
    [
        ({}, {"ticks": 11}, True, ["ticks"]),
        ({}, {"ticks": 11}, False, []),
        ({}, {"status": "failed", "code": "NO_BLOCK"}, False, ["status", "code"]),
        ({"data": {"gained": {"stick": 4}}}, {"data": {"gained": {}}}, False, ["data.gained"]),
        ({"status": "cancelled"}, {"status": "cancelled", "ticks": 11}, True, []),
        ({"status": "cancelled"}, {"ticks": 9}, True, ["status", "ticks"]),
        ({"status": "cancelled"}, {"ticks": 9}, False, []),
        ({"status": "cancelled"}, {"status": "failed"}, False, ["status"]),
    ],
)
def test_what_counts_as_a_difference(recorded, replayed, is_timed, fields):
    (step,) = script_of(entry(0, "alice", "result", ticks=10, **recorded)).steps
    result = Outcome(**{"status": "succeeded", "ticks": 10} | replayed)
    assert [one.field for one in compare(step, result, is_timed=is_timed).differences] == fields


@pytest.mark.long
def test_trials_of_a_model_a_team_and_a_policy_repeat_and_a_change_is_named(shell):
    Path("policy.py").write_text(POLICY)
    look_in = act("use_chest", position=[0, 64, 6])
    mine = act("mine_by_type", block_type="coal_ore", count=2)
    with ModelServer() as model:
        model.script(reply("Hm.", act("craft", item="stick")), reply("Coal first.", mine, look_in))
        model.script(reply("", act("put_items", item="coal", count=2)), purpose="chest")
        shell.env["STUDY_KEY"] = "key"
        run_study(shell, STUDY.format(url=model.url))
    del shell.env["STUDY_KEY"]
    Path("policy.py").unlink()
    before = contents(Path("results"))

    def replay(name, condition, *flags, status=0):
        return shell.run(
            "experiment", "replay", name, f"coal/{condition}/0/1", *flags, status=status
        )

    alone = replay("study", "m", "--json").json
    assert [step["replayed"]["code"] for step in alone["steps"]][:2] == ["MISSING_ITEMS", None]
    assert (alone["same"], alone["cautions"], alone["replayed"]["success"]) == (True, [], True)
    assert "several bots" in replay("study.toml", "pair").out
    waited = replay("results/study", "Patient", "--json").json
    assert [step["replayed"]["status"] for step in waited["steps"]] == ["succeeded", "cancelled"]
    assert len({step["recorded"]["ticks"] for step in waited["steps"]}) == 2

    seen = []

    def look(_):
        seen.append(requests.get(f"{seen[0]}/api/bots/alice/memory", timeout=60).text)

    watched = replay_trial("results/study", "coal/m/0/1", speed=20, watch=seen.append, on_end=look)
    assert watched.same and "Coal first." in seen[1]
    assert contents(Path("results")) == before and not shell.processes()

    changed = Path(shutil.copytree("results/study", "changed"), "experiment.json")
    changed.write_text(changed.read_text().replace("stone_pickaxe", "wooden_pickaxe"))
    told = replay("changed", "m", status=1).out
    assert "First difference: step 2, alice, mine_by_type" in told and "ticks: recorded" in told


@pytest.mark.long
def test_a_moved_save_and_plugin_are_named_and_the_users_fleet_is_left_alone(shell):
    write_save(Path("save"))
    Path("sticks.py").write_text(PLUGIN)
    with ModelServer() as model:
        model.script(reply("", act("make_sticks")))
        run_study(
            shell,
            f"""
            speed = "max"
            plugins = ["sticks.py"]
            conditions = ["m"]
            models.m = {{ name = "scripted", base_url = "{model.url}" }}
            [[tasks]]
            name = "t"
            goal = "obtain 4 stick"
            world = "./save"
            inventory = {{ oak_planks = 2 }}
            """,
        )
    Path("save").rename("moved")
    Path("sticks.py").rename("moved.py")
    shell.env["MINEFLEET_REDIS_URL"] = shell.run("up", "--detach", "--json").json["redis_url"]
    flags = ["--save", "moved", "--plugin", "moved.py", "--json"]
    found = shell.run("experiment", "replay", "study", "t/m/0/1", *flags).json
    assert [step["action"] for step in found["steps"]] == ["make_sticks"]
    with shell.connect() as fleet:
        assert (fleet.jobs(), fleet.bot("alice").online) == ([], True)


@pytest.mark.long
def test_a_trial_on_an_outside_server_is_replayed_there(shell, tmp_path):
    world = start_world(WorldSettings(), None, tmp_path / "world.log", "rcon-secret")
    shell.env["MINEFLEET_RCON_PASSWORD"] = "rcon-secret"
    study = f"""
        tasks = [{{ name = "t", goal = "obtain 2 dirt" }}]
        [[servers]]
        address = "{world.address}"
        rcon = "{world.rcon_address}"
        reset = ["fill -9 63 -9 9 63 9 dirt", "setblock 20 64 20 gold_block"]
    """
    try:
        with closing(Rcon(world.rcon_address, "rcon-secret")) as rcon:
            run_study(shell, study)
            rcon.run("setblock 20 64 20 air")
            words = ["experiment", "replay", "study", "t/baseline/0/1", "--use-server", "--json"]
            found = json.loads(shell.run(*words, status=None).out)
            assert "passed" in rcon.run("execute if block 20 64 20 gold_block")
    finally:
        world.stop()
    assert found["replayed"]["success"] and "outside server" in found["cautions"][0]
