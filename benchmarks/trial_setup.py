"""How long a trial with two bots takes to set up, against a bare launch of the same fleet."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from minefleet import Fleet
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome

SEEDS = [1, 2, 3, 4, 5]
WORLDS = ("flat", "hills")
TASK = """
[[tasks]]
name = "{world}"
world = "{world}"
goal = "obtain 4 stick"
bots = 2
inventory = {{ oak_planks = 2, stone_pickaxe = 1, bread = 4, torch = 8, dirt = 16 }}
setup = ["time set day", "setblock 0 100 6 chest"]
"""


def launch_seconds(world: str, seed: int) -> float:
    settings = {"bots": 2, "flower": False, "world": {"generator": world, "seed": seed}}
    with tempfile.TemporaryDirectory() as home:
        began = time.monotonic()
        with Fleet.launch(home=home, **settings):
            return time.monotonic() - began


def trials_in(folder: Path) -> list[dict]:
    tasks = "".join(TASK.format(world=world) for world in WORLDS)
    (folder / "setup.toml").write_text(f"seeds = {SEEDS}\n{tasks}")
    command = [sys.executable, "-m", "minefleet", "experiment", "run", "setup.toml", "--no-flower"]
    env = {name: value for name, value in os.environ.items() if name != "MINEFLEET_REDIS_URL"}
    env["MINEFLEET_HOME"] = str(folder / "home")
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    while DaemonHome(folder / "home").is_running():
        time.sleep(0.1)
    lines = (folder / "results/setup/trials.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        trials = trials_in(Path(folder))
    for world in WORLDS:
        times = [trial["setup_seconds"] for trial in trials if trial["task"] == world]
        median = statistics.median(times)
        bare = statistics.median(launch_seconds(world, seed) for seed in SEEDS)
        print(
            f"{world:>5}: median {median:.1f} s, slowest {max(times):.1f} s "
            f"({median / bare:.2f} of a bare launch, which takes {bare:.1f} s)"
        )


if __name__ == "__main__":
    main()
