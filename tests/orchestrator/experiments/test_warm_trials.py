"""Trials share processes, and nothing else."""

import json

import pytest

from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from support.shell import Shell
from support.stage import until

pytestmark = pytest.mark.slow

STUDY = """
speed = "max"
repeats = 2

[[tasks]]
name = "coal"
goal = "store 2 coal in the chest at 0 64 6"
inventory = { stone_pickaxe = 1 }
# With `keep`, a chest that the last trial had filled would solve the task at the start.
setup = ["setblock 0 64 6 chest keep", "fill 5 64 0 5 64 1 coal_ore"]
"""


@pytest.mark.long
def test_a_repeated_trial_has_a_fresh_world_and_memory_and_so_the_same_course(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    with Shell(tmp_path) as shell:
        shell.run("experiment", "run", "study.toml", "--no-flower")
        until(lambda: not DaemonHome(shell.home.path).is_running() and not shell.processes())
    lines = (tmp_path / "results/study/trials.jsonl").read_text().splitlines()
    first, second = trials = [json.loads(line) for line in lines]
    assert [trial["outcome"] for trial in trials] == ["success"] * 2
    assert (first["seconds"], first["curve"]) == (second["seconds"], second["curve"])
    thoughts = [[e["text"] for e in t["trajectory"] if e["kind"] == "decision"] for t in trials]
    assert thoughts[0] == thoughts[1] != []
