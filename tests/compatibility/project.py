"""A user's project, as the imported minefleet writes it. `record` runs this with a release."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from pathlib import Path

from compatibility.interface import interface
from compatibility.promises import dumps
from compatibility.terrain import census, lone_world
from compatibility.tour import tour
from minefleet import Fleet, MinecraftEnv

BLOCKS = {
    "0 121 2": "chest[facing=north]",
    "-3 121 3": "oak_stairs[facing=east,half=top]",
    "-3 -40 3": "gold_block",
    "-3 60 3": "air",
}
"""Set by hand in both worlds."""

_FILES = {
    "fleet.toml": """\
bots = ["alice", "bob"]
flower = false
world = { generator = "hills", seed = 7, view_distance = 2 }
retention = { job_days = 3650 }
""",
    "jobs.json": '[{"bot": "alice", "action_type": "wait", "seconds": 0}]\n',
    "study.toml": """\
description = "One bot against two. 铁矿"
seeds = [1]

[vary]
bots = [1, 2]

[[tasks]]
name = "planks"
goal = "obtain 4 oak_planks"
inventory = { oak_log = 1 }
max_seconds = 60
""",
}
_PASSWORDS = {name: f"example-{name}-password" for name in ("redis", "rcon", "lease")}
_CHEST = [0, 121, 2]


def run(*words):
    command = [sys.executable, "-P", "-m", "minefleet", *words, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@contextmanager
def running(*file):
    run("up", *file, "--detach")
    try:
        with Fleet.connect() as fleet:
            yield fleet
    finally:
        run("down")


def write_project():
    """Fills the working folder. Returns what a later release should find in it."""
    for name, text in _FILES.items():
        Path(name).write_text(text, "utf-8")
    # A home keeps the passwords that it finds, so none that looks real is recorded.
    for home in (Path(".minefleet"), Path(".minefleet/experiments")):
        home.mkdir()
        (home / "fleet.json").write_text(json.dumps({"passwords": _PASSWORDS}))
    with running("fleet.toml") as fleet:
        facts = _work(fleet)
        _checkpoint(fleet)
        export = [sys.executable, "-P", "-m", "minefleet", "memory", "export", "-o", "memory.jsonl"]
        subprocess.run(export, check=True)
        facts["memory"] = {bot: run("memory", bot) for bot in ("alice", "bob")}
        facts |= _leave_jobs(fleet)
    world = os.environ | {"MINEFLEET_RCON_PASSWORD": _PASSWORDS["rcon"]}
    with lone_world(world, "--world", "flat") as console:
        _build(console)
    facts["report"] = run("experiment", "run", "study.toml", "--no-flower")
    del facts["report"]["files"]
    _await_lab()
    return facts


def _build(console):
    console("fill -5 120 -5 5 120 5 stone")
    for place, block in BLOCKS.items():
        console(f"setblock {place} {block}")
    console("item replace block 0 121 2 container.5 with diamond 3")


def _work(fleet):
    _build(fleet.console)
    for command in ("tp alice 0 121 0", "tp bob 3 121 3", "setblock 2 121 0 oak_log"):
        fleet.console(command)
    fleet.console("give alice iron_axe")
    actions = (
        {"action_type": "set_location", "name": "营地", "info": "home", "position": [1, 121, 1]},
        {"action_type": "use_chest", "position": _CHEST, "intention": "Count the diamonds"},
        {"action_type": "chat", "message": "你好, bob"},
        {"action_type": "craft", "item": "no_such_item"},
    )
    results = [fleet.submit("alice", action).wait(60) for action in actions]
    goal = fleet.await_goal(fleet.think("alice", "obtain 1 iron_axe"), 60)
    assert goal.ending.success and [one.success for one in results] == [True, True, True, False]
    return {
        "results": [one.model_dump(mode="json") for one in results],
        "goal": goal.model_dump(mode="json"),
        "locations": [one.model_dump(mode="json") for one in fleet.locations()],
    }


def _checkpoint(fleet):
    with MinecraftEnv(fleet=fleet, bot="alice", ckpt_dir="checkpoint") as env:
        env.reset(options={"mode": "soft"})
        env.step({"action_type": "use_chest", "position": _CHEST})
        env.save_skill("greet", "Says hello.", "bot.chat('你好')")
        env.complete_task("Mine 1 oak log")
        env.fail_task("Find a village")


def _leave_jobs(fleet):
    """Each of them needs what the one before it has done."""
    blockers = [
        fleet.submit(bot, {"action_type": "wait", "seconds": 600}) for bot in ("alice", "bob")
    ]
    while any(job.result().status != "running" for job in blockers):
        time.sleep(0.05)

    def chest(operation, count):
        moved = {"action_type": operation, "item": "oak_planks", "count": count}
        return {"action_type": "use_chest", "position": _CHEST, "operations": [moved]}

    placing = {"action_type": "place_block", "block": "oak_planks", "position": [-2, 121, 0]}
    work = fleet.submit_all(
        [
            {"bot": "alice", "action_type": "craft", "item": "oak_planks"},
            {"bot": "alice", **placing},
            {"bot": "alice", "id": "stored", **chest("put_items", 3)},
            {"bot": "bob", "after": "stored", **chest("take_items", 1)},
        ]
    )
    mining = {"action_type": "mine_at_position", "position": [2, 121, 0]}
    first = fleet.submit("alice", mining, urgent=True, timeout=120)
    return {
        "interrupted": [job.id for job in blockers],
        "queued": [job.id for job in (first, *work)],
    }


def _await_lab():
    while json.loads(Path(".minefleet/experiments/fleet.json").read_text())["processes"]:
        time.sleep(0.1)


def main(folder):
    """Writes `project/` and `interface.json` into the folder."""
    project, copy = folder / "project", folder / "copy"
    project.mkdir()
    with chdir(project):
        facts = write_project()
    shutil.copytree(project, copy)
    with chdir(copy):
        with lone_world(os.environ) as console:
            facts["flat"] = census(console)
        with running() as fleet:
            assert all(fleet.job(job).wait(120).success for job in facts["queued"])
            facts["hills"] = census(fleet.console)
            fleet.console("tick unfreeze")
            (folder / "output.json").write_text(dumps(tour(run)))
    (project / "expected.json").write_text(json.dumps(facts, indent=1))
    (folder / "interface.json").write_text(dumps(interface()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
