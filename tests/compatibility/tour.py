"""Runs commands on a fleet, and notes the fields of their JSON, which no schema describes."""

import re

import requests

_OPEN_TABLES = {
    *("added", "brains", "collected", "contents", "counts", "entities", "equipment", "gained"),
    *("inventory", "left", "missing", "parameters", "put", "taken", "tool_uses", "turns"),
}
"""Their keys or members are the game's data, and no fields."""

_SCENE = (
    "tp alice 0 121 0",
    "tp bob 3 121 -3",
    "setblock 0 121 -2 furnace",
    "setblock 2 121 1 coal_ore",
    *(f"give alice {item}" for item in ("stone_pickaxe", "birch_log 2", "dirt 4")),
)
_ACTIONS = (
    "observe",
    "find_block block=coal_ore radius=4",
    "mine_by_type blockType=coal_ore radius=4",
    "move x=0 y=121 z=0",
    "craft item=birch_planks",
    "equip item=dirt",
    "place_block block=dirt position=-1,121,-1",
    "use_chest position=0,121,2",
    "use_furnace position=0,121,-2",
    "give_item to=bob item=dirt",
    "toss_item item=dirt",
    "chat message=hello",
    "set_location name=tour",
)
_COMMANDS = (
    "status",
    "state alice",
    "console list",
    "actions",
    "actions move",
    "prompt alice",
    "doctor",
    "run jobs.json",
    "memory import memory.jsonl",
    "experiment run study.toml --dry-run",
    "experiment report results/study",
    "experiment status",
    "remove bob",
    "add bob",
)


def tour(run):
    """`run(*words)` gives a command's JSON. It ends with the fleet stopped."""
    for command in _SCENE:
        run("console", command)
    outputs = {}
    for action in _ACTIONS:
        result = outputs[f"do {action.split()[0]}"] = run("do", "alice", *action.split())
        assert result["success"], result
    outputs["think"] = run("think", "alice", "--goal", "obtain 1 coal")
    waiting = [run("do", "bob", "wait", "seconds=600", "--no-wait") for _ in range(2)]
    outputs["do --no-wait"] = waiting[0]
    outputs["job"] = run("job", result["job_id"])
    outputs["cancel"] = run("cancel", waiting[1]["job_id"])
    outputs["stop"] = run("stop", "bob")
    outputs["memory"] = [entry | {"data": {}} for entry in run("memory", "alice")]
    outputs |= {command: run(*command.split()) for command in _COMMANDS}
    metrics = _metrics(outputs["status"]["urls"]["dashboard"])
    outputs["down"] = run("down")
    # What a job has done before it is cancelled is a matter of timing.
    for result in (outputs["do --no-wait"], outputs["cancel"], *outputs["stop"]):
        result["data"] = {}
    fields = (path for name, one in outputs.items() for path in _fields(f"json {name}: ", one))
    return {name: {} for name in (*fields, *metrics)}


def _fields(path, value):
    if isinstance(value, list):
        for member in value:
            yield from _fields(f"{path}[]", member)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            if key not in _OPEN_TABLES:
                yield from _fields(f"{path}.{key}", inner)


def _metrics(url):
    with requests.Session() as session:
        session.trust_env = False
        text = session.get(f"{url}/metrics", timeout=90).text
    return [f"metric {one}" for one in re.findall(r"^# TYPE (.*)$", text, re.MULTILINE)]
